#pragma once

#include <string>
#include <utility>

namespace lume::timelapse {

/// A property of the footage that degrades the factorisation.
struct Diagnostic {
    /// Each comment names the member of Values that the code sets.
    enum class Code {
        /// The user gave a location, but the frames have no usable time of day.
        kLocationIgnored,
        /// The clock's offset was not stated, and the footage shows it to be `utc_offset_hours`.
        kClockCorrected,
        /// The same, but the footage only bounds the offset.
        kClockApproximatelyCorrected,
        /// The footage spans seasons, but does not confirm the assumed `utc_offset_hours`.
        kClockUnverified,
        /// The stated offset was used, but `utc_offset_hours` fits the footage better.
        kClockContradicted,
        /// Almost no daylight frame has direct sun.
        kOvercast,
        /// `percent` of the daylight frames, not counting twilight, have direct sun.
        kIntermittentSun,
        /// `percent` of the frames are dark.
        kManyDarkFrames,
        /// The hour angles span only `minutes`.
        kShortHourAngleSpan,
        /// The timestamps span less than `minutes`, and were ignored.
        kImplausibleTimestamps,
        /// Only `frame_count` frames are daylight.
        kFewDaylightFrames,
        /// The footage has no twilight, and a shadow edge crosses only `percent` of the ground.
        kInferredSplit,
        /// One bin averages frames over `hours`.
        kLongBins,
        /// Registration failed in many daylight frames.
        kRegistrationFailed,
        /// Registration compensated a motion of `pixels`.
        kLargeCameraMotion,
        /// The reconstruction error is `percent`.
        kHighFitError,
    };
    /// Both severities are shown during the analysis. The scene stores only warnings.
    enum class Severity { kInfo, kWarning };
    struct Values {
        float percent = 0;
        double minutes = 0;
        float hours = 0;
        float pixels = 0;
        int frame_count = 0;
        /// Minimum and maximum over the frames.
        std::pair<float, float> utc_offset_hours;
    };

    Code code;
    Severity severity = Severity::kWarning;
    Values values;
};

/// Returns the message for the user: the cause, its effect on the scene and, where there is one, the remedy.
[[nodiscard]] std::string format_diagnostic(const Diagnostic& diagnostic);

}  // namespace lume::timelapse
