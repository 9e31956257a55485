#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "viewer/project/user_data/looks.h"
#include "viewer/ui/state/notification_list.h"

namespace lume::ui {

/// The built-in and user-defined looks, and the cross-fade that runs after one is applied.
class LookLibrary {
public:
    /// Loads only the built-in looks. `notifications` receives confirmations and errors, and must outlive the library.
    explicit LookLibrary(NotificationList& notifications);

    /// The built-in looks, followed by the user's.
    [[nodiscard]] std::span<const project::Look> get_looks() const { return looks_; }
    /// Reads all looks again, and reports each invalid file.
    void reload_looks();
    /// Saves `settings` as the user-defined look `name`.
    void save_look(const std::string& name, const settings::Settings& settings);
    /// Copies look `index`, which must be valid, into `settings`, and starts a cross-fade from the previous values.
    void apply_look(std::size_t index, settings::Settings& settings);

    void advance_fade(double elapsed_seconds);
    [[nodiscard]] bool is_fading() const { return fade_source_settings_.has_value(); }
    /// The settings before the last apply_look(), or nullopt once the cross-fade has ended.
    [[nodiscard]] const std::optional<settings::Settings>& get_fade_source_settings() const {
        return fade_source_settings_;
    }
    /// The blend weight of those settings, which eases from 1 to 0.
    [[nodiscard]] float get_fade_source_weight() const;

private:
    NotificationList& notifications_;
    std::vector<project::Look> looks_;
    std::optional<settings::Settings> fade_source_settings_;
    float fade_remaining_fraction_ = 0;
};

}  // namespace lume::ui
