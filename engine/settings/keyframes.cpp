#include "engine/settings/keyframes.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <set>

namespace lume::settings {
namespace {

/// Maps the elapsed fraction `t` of an interval to an interpolation weight. Both are in [0, 1].
double apply_easing(Easing easing, double t) {
    switch (easing) {
        case Easing::kSmooth:
            return t * t * (3 - 2 * t);
        case Easing::kIn:
            return t * t;
        case Easing::kOut:
            return t * (2 - t);
        case Easing::kHold:
            return 0;
        default:
            return t;
    }
}

SettingValue interpolate_value(const Setting& setting, const SettingValue& from, const SettingValue& to,
                               double weight) {
    if (setting.type == SettingType::kToggle || setting.type == SettingType::kChoice) return from;
    if (setting.type == SettingType::kColour) {
        return glm::mix(std::get<glm::vec3>(from), std::get<glm::vec3>(to), static_cast<float>(weight));
    }
    const double from_number = std::get<double>(from);
    const double to_number = std::get<double>(to);
    if (setting.type == SettingType::kInteger) return std::round(std::lerp(from_number, to_number, weight));
    return setting.interpolation == Interpolation::kGeometric ? from_number * std::pow(to_number / from_number, weight)
                                                              : std::lerp(from_number, to_number, weight);
}

SettingValue evaluate_track(const Setting& setting, const KeyframeTrack& track, double seconds) {
    const auto next = track.upper_bound(seconds);
    if (next == track.begin()) return next->second.value;
    const auto& [start_seconds, keyframe] = *std::prev(next);
    if (next == track.end()) return keyframe.value;
    return interpolate_value(setting, keyframe.value, next->second.value,
                             apply_easing(keyframe.easing, (seconds - start_seconds) / (next->first - start_seconds)));
}

}  // namespace

std::vector<double> Keyframes::get_key_times() const {
    std::set<double> times;
    for (const auto& [setting_key, track] : tracks) {
        for (const auto& [seconds, keyframe] : track) times.insert(seconds);
    }
    return {times.begin(), times.end()};
}

void Keyframes::apply_tracks(double seconds, Settings& settings) const {
    for (const auto& [setting_key, track] : tracks) {
        const Setting& setting = find_setting(setting_key);
        setting.set_value(settings, evaluate_track(setting, track, seconds));
    }
}

void Keyframes::record_keys(double seconds, const Settings& baseline, const Settings& current) {
    const std::vector<double> key_times = get_key_times();
    const auto next = std::ranges::lower_bound(key_times, seconds);
    const double previous_seconds = next == key_times.begin() ? 0 : *std::prev(next);
    for (const Setting& setting : get_settings_registry()) {
        if (!tracks.contains(setting.key)) {
            if (!setting.is_always_keyed && setting.get_value(baseline) == setting.get_value(current)) continue;
            tracks[setting.key][previous_seconds].value = setting.get_value(baseline);
        }
        tracks[setting.key][seconds].value = setting.get_value(current);
    }
}

void Keyframes::remove_keys(double seconds) {
    for (auto& [setting_key, track] : tracks) track.erase(seconds);
    std::erase_if(tracks, [](const auto& entry) { return entry.second.empty(); });
}

bool Keyframes::move_keys(double from_seconds, double to_seconds) {
    if (std::ranges::binary_search(get_key_times(), to_seconds)) return false;
    for (auto& [setting_key, track] : tracks) {
        if (const auto node = track.extract(from_seconds)) track[to_seconds] = node.mapped();
    }
    return true;
}

void Keyframes::set_easing(double seconds, Easing easing) {
    for (auto& [setting_key, track] : tracks) {
        if (track.contains(seconds)) track[seconds].easing = easing;
    }
}

}  // namespace lume::settings
