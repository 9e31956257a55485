#pragma once

#include <array>
#include <map>

#include "engine/settings/setting.h"

namespace lume::settings {

/// The timing curve of the interpolation between two keyframes.
enum class Easing { kSmooth, kLinear, kIn, kOut, kHold };
/// The name of each Easing in project files and in the viewer.
inline constexpr std::array<std::string_view, 5> kEasingNames{"smooth", "linear", "in", "out", "hold"};

inline constexpr double kMaxAnimationSeconds = 86400;

struct Keyframe {
    SettingValue value;
    /// Applies to the interval from this keyframe to the next.
    Easing easing = Easing::kSmooth;

    friend bool operator==(const Keyframe&, const Keyframe&) = default;
};

/// The keyframes of one setting, by time in seconds.
using KeyframeTrack = std::map<double, Keyframe>;

/// An animation of settings. A setting is constant before its first keyframe and after its last.
struct Keyframes {
    /// Indexed by Setting::key. No track is empty.
    std::map<std::string, KeyframeTrack> tracks;

    [[nodiscard]] bool empty() const { return tracks.empty(); }
    /// Returns the distinct keyframe times of all tracks, in seconds and in ascending order.
    [[nodiscard]] std::vector<double> get_key_times() const;
    [[nodiscard]] double get_duration_seconds() const { return empty() ? 0 : get_key_times().back(); }

    /// Evaluates each track at `seconds` and stores the result in `settings`. Settings without a track are unchanged.
    void apply_tracks(double seconds, Settings& settings) const;

    /// Adds keyframes at `seconds` with the values in `current`, for the playback position, every setting that has a
    /// track, and every setting that differs from `baseline`. A new track also gets the value in `baseline` at the
    /// preceding keyframe time, so that the animation is unchanged up to that time.
    void record_keys(double seconds, const Settings& baseline, const Settings& current);
    void remove_keys(double seconds);
    /// Moves the keyframes at `from_seconds` to `to_seconds`. Returns false, and changes nothing, if that time is
    /// occupied.
    bool move_keys(double from_seconds, double to_seconds);
    void set_easing(double seconds, Easing easing);

    friend bool operator==(const Keyframes&, const Keyframes&) = default;
};

}  // namespace lume::settings
