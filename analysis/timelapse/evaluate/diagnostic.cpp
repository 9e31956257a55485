#include "analysis/timelapse/evaluate/diagnostic.h"

#include <format>
#include <utility>

namespace lume::timelapse {
namespace {

std::string format_utc_offsets(const Diagnostic::Values& values) {
    const auto [min_hours, max_hours] = values.utc_offset_hours;
    return min_hours == max_hours ? std::format("UTC{:+}", min_hours)
                                  : std::format("UTC{:+} to UTC{:+}, depending on the day", min_hours, max_hours);
}

}  // namespace

std::string format_diagnostic(const Diagnostic& diagnostic) {
    using enum Diagnostic::Code;
    const Diagnostic::Values& values = diagnostic.values;
    switch (diagnostic.code) {
        case kLocationIgnored:
            return "The location was not used, since the frames have no usable times of day.";
        case kClockCorrected:
            return std::format(
                "The frames state no time zone. The daylight and shadows show that the clock is at {}, so the sun's "
                "path was corrected. --timezone overrides this.",
                format_utc_offsets(values));
        case kClockApproximatelyCorrected:
            return std::format(
                "The frames state no time zone, and their daylight does not fit the local one. The clock was estimated "
                "at {}, but the sun's direction may be wrong by hours. Use --timezone.",
                format_utc_offsets(values));
        case kClockUnverified:
            return std::format(
                "The frames state no time zone, and their daylight does not confirm the assumed {}, so the surface "
                "normals do not count as measured. Use --timezone.",
                format_utc_offsets(values));
        case kClockContradicted:
            return std::format(
                "The daylight does not fit the stated time zone, which was used; it suggests {}. The sun's direction "
                "and the surface normals are unreliable. Check the clock, --timezone and --location.",
                format_utc_offsets(values));
        case kOvercast:
            return "There is little or no direct sun, as on an overcast day. The scene will play, but it has few "
                   "shadows, and its surface normals are unreliable.";
        case kIntermittentSun:
            return std::format(
                "Only {:.0f}% of the daylight frames have direct sun. Shadows in the other frames are unreliable.",
                values.percent);
        case kManyDarkFrames:
            return std::format(
                "{:.0f}% of the frames are dark. Artificial light is only approximated, and cannot be relit.",
                values.percent);
        case kShortHourAngleSpan:
            return std::format(
                "The footage is short: {:.0f} minutes of the day. The sun hardly moves, so surface normals are "
                "unreliable. Use four hours or more.",
                values.minutes);
        case kImplausibleTimestamps:
            return std::format(
                "The timestamps span under {} minutes, which is typical of exported frames, so they were ignored. "
                "If they are correct, the sun hardly moves. Use four hours or more.",
                values.minutes);
        case kFewDaylightFrames:
            return std::format(
                "The footage is short: {} frames in daylight. Shadows will move in visible steps. Use 60 or more.",
                values.frame_count);
        case kInferredSplit:
            return std::format(
                "The footage never shows the scene without sun. Sun and shade are measured on the {:.0f}% of the "
                "ground that shadows cross, and inferred from colour on the rest. Include twilight to measure all of "
                "it.",
                values.percent);
        case kLongBins:
            return std::format(
                "The footage has too many days, so its shadows are averaged over {:.1f} hours. "
                "Use a few clear days from each season.",
                values.hours);
        case kRegistrationFailed:
            return "The camera moved, or the view changed, by more than stabilisation can correct. Use a part of the "
                   "footage with one fixed view.";
        case kLargeCameraMotion:
            return std::format(
                "The camera moved by {:.0f} pixels. The frames were stabilised, but their borders will smear.",
                values.pixels);
        case kHighFitError:
            return std::format(
                "The scene differs from the footage by {:.0f}%: the model does not represent changes such as weather, "
                "traffic or artificial light. --detail stores them for playback, but they cannot be relit.",
                values.percent);
    }
    std::unreachable();
}

}  // namespace lume::timelapse
