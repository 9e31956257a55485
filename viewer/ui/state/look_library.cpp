#include "viewer/ui/state/look_library.h"

#include <algorithm>
#include <format>
#include <glm/common.hpp>
#include <iterator>
#include <utility>

#include "engine/settings/setting.h"

namespace lume::ui {
namespace {

constexpr double kLookFadeSeconds = 0.5;

}  // namespace

LookLibrary::LookLibrary(NotificationList& notifications)
    : notifications_(notifications), looks_(project::load_built_in_looks()) {}

void LookLibrary::reload_looks() {
    std::vector<std::string> errors;
    looks_ = project::load_built_in_looks();
    std::ranges::move(project::load_user_looks(errors), std::back_inserter(looks_));
    for (std::string& error : errors) notifications_.add_message(std::move(error), NotificationSeverity::kError);
}

void LookLibrary::save_look(const std::string& name, const settings::Settings& settings) {
    project::save_user_look({name, settings});
    reload_looks();
    notifications_.add_message(std::format("Saved the look \"{}\"", name));
}

void LookLibrary::apply_look(std::size_t index, settings::Settings& settings) {
    fade_source_settings_ = settings;
    fade_remaining_fraction_ = 1;
    settings::copy_settings(looks_[index].settings, settings::SettingScope::kLook, settings);
}

void LookLibrary::advance_fade(double elapsed_seconds) {
    fade_remaining_fraction_ =
        std::max(fade_remaining_fraction_ - static_cast<float>(elapsed_seconds / kLookFadeSeconds), 0.0F);
    if (fade_remaining_fraction_ == 0) fade_source_settings_.reset();
}

float LookLibrary::get_fade_source_weight() const {
    return glm::smoothstep(0.0F, 1.0F, fade_remaining_fraction_);
}

}  // namespace lume::ui
