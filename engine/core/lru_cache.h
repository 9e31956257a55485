#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <utility>

namespace lume {

/// A least-recently-used cache for a few entries. Lookup is a linear search, so Key needs only operator==.
template <typename Key, typename Value>
class LruCache {
public:
    using Entry = std::pair<Key, Value>;

    /// `capacity` counts entries and must be at least 1.
    explicit LruCache(std::size_t capacity) : capacity_(capacity) {}

    /// Returns the value for `key`, calling `create_value()` on a miss. The reference is valid until eviction.
    template <typename Factory>
    Value& get_or_create(const Key& key, Factory create_value) {
        const auto found = std::ranges::find(entries_, key, &Entry::first);
        if (found != entries_.end()) {
            entries_.splice(entries_.begin(), entries_, found);
        } else {
            while (entries_.size() >= capacity_) entries_.pop_back();
            entries_.emplace_front(key, create_value());
        }
        return entries_.front().second;
    }

    /// Evicts every entry for which `predicate(entry)` is true.
    template <typename Predicate>
    void erase_if(Predicate predicate) {
        entries_.remove_if(predicate);
    }
    /// Excess entries are evicted at the next miss.
    void set_capacity(std::size_t capacity) { capacity_ = capacity; }
    /// Ordered from most to least recently used.
    [[nodiscard]] const std::list<Entry>& entries() const { return entries_; }

private:
    std::size_t capacity_;
    std::list<Entry> entries_;
};

}  // namespace lume
