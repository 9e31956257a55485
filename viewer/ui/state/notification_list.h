#pragma once

#include <span>
#include <string>
#include <vector>

namespace lume::ui {

enum class NotificationSeverity { kInfo, kError };

struct Notification {
    std::string text;
    NotificationSeverity severity = NotificationSeverity::kInfo;
    double remaining_seconds = 0;
};

/// The transient messages shown over the viewport, oldest first.
class NotificationList {
public:
    /// Appends a message whose lifetime depends on `severity` and on the length of `text`. It replaces any message with
    /// the same text or, if the list is full, the oldest one.
    void add_message(std::string text, NotificationSeverity severity = NotificationSeverity::kInfo);
    /// Removes the messages that expire within `elapsed_seconds`.
    void advance_time(double elapsed_seconds);

    [[nodiscard]] bool empty() const { return messages_.empty(); }
    [[nodiscard]] std::span<const Notification> get_messages() const { return messages_; }

private:
    std::vector<Notification> messages_;
};

}  // namespace lume::ui
