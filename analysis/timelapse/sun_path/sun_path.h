#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/timelapse/illumination/curves.h"
#include "analysis/timelapse/preprocess/binned_sequence.h"
#include "analysis/timelapse/sun_path/capture_site.h"
#include "analysis/timelapse/sun_path/clock_estimation.h"
#include "analysis/timelapse/sun_path/nominal_path_options.h"

namespace lume::timelapse {

struct SunPathOptions {
    TimeZoneOptions time_zone;
    ClockEstimationOptions clock;
    NominalPathOptions nominal;
    /// Timestamps that span less are ignored: frames exported from a video carry the times of the export.
    double min_timestamp_span_seconds = 600;
    /// Over a smaller range of hour angles, in hours, the sun's motion does not constrain the normals.
    float min_hour_angle_span_hours = 2;
    /// A larger range of declinations constrains the tilt of the normals.
    float min_declination_span_degrees = 10;
    /// Angular velocity reported when the hour angle never advances between frames.
    float default_radians_per_frame = 0.01F;
    /// In the mean hour angle, a bin's weight is its sun-to-sky ratio, up to 1, plus this times its daylight weight.
    /// The second term defines the mean for overcast footage.
    float overcast_bin_weight = 1e-3F;
};

/// How the clock's offset from UTC compares with the footage.
struct ClockCheck {
    enum class Status {
        /// The user or the files state the offset, and the footage does not contradict it.
        kStated,
        /// The footage contradicts the stated offset, which is used nonetheless.
        kContradicted,
        /// The footage confirms the offset of the longitude's nautical time zone.
        kConfirmed,
        /// The footage neither confirms nor contradicts that offset.
        kUnverified,
        /// The footage contradicts that offset, and determines the true one.
        kCorrected,
        /// The footage contradicts that offset, but only bounds the true one.
        kApproximatelyCorrected,
    };

    Status status = Status::kUnverified;
    /// Range over the frames of the offsets that fit the footage best, in hours ahead of UTC.
    float min_utc_offset_hours = 0;
    float max_utc_offset_hours = 0;

    [[nodiscard]] bool is_trusted() const {
        return status == Status::kStated || status == Status::kConfirmed || status == Status::kCorrected;
    }
};

/// The sun's position in each frame.
struct SunPath {
    std::vector<math::EquatorialDirection> positions;
    /// Set only when the positions are astronomical ones.
    std::optional<math::GeoCoordinate> location;
    /// The first frame after each night that was cut out of footage with no timestamps, in ascending order.
    std::vector<int> cut_frames;
    /// The latitude of `location`, or else the nominal one.
    float latitude_degrees = 0;
    /// Set by verify_clock.
    ClockCheck clock_check;
    /// Whether the frames have a time of day.
    bool has_clock = false;
    /// Whether the hour angle advances by the frames' true intervals, even if their time of day is unknown.
    bool has_true_velocity = false;
    /// Whether declination and hour angle both vary enough to determine both angles of a normal.
    bool spans_seasons = false;
    /// Whether the path depends on the `daylight_radians` of estimate_nominal_sun_path.
    bool has_assumed_velocity = false;
    /// Whether the footage starts before a dawn and ends after the following dusk, or joins several days.
    bool spans_dawn_to_dusk = false;
    /// Median advance of the hour angle between consecutive frames.
    float radians_per_frame = 0;

    /// An error of the clock rotates every normal by the same angle, so measuring them needs a trusted clock.
    [[nodiscard]] bool determines_normals() const { return spans_seasons && clock_check.is_trusted(); }
};

/// Length in hours of the shortest arc that contains all hour angles of `positions`, whatever their dates.
[[nodiscard]] float compute_hour_angle_span_hours(std::span<const math::EquatorialDirection> positions);

/// Whether the frames' timestamps span enough time to be those of a time-lapse.
[[nodiscard]] bool has_plausible_timestamps(std::span<const media::CaptureMetadata> captures,
                                            const SunPathOptions& options);

/// Median of the positive steps of the hour angle between consecutive `positions`.
[[nodiscard]] float compute_radians_per_frame(std::span<const math::EquatorialDirection> positions,
                                              const SunPathOptions& options);

/// Circular mean of the hour angles of `path` at the centres of `bins`, in radians, with one of `weights` per bin.
[[nodiscard]] float compute_mean_hour_angle(const SunPath& path, std::span<const TimeBin> bins,
                                            std::span<const float> weights);

/// Returns the astronomical path, or none unless the location and the frames' times of day are known. With no stated
/// UTC offset it assumes the nautical time zone of the longitude.
[[nodiscard]] std::optional<SunPath> compute_astronomical_sun_path(std::span<const media::CaptureMetadata> captures,
                                                                   const CaptureSite& site,
                                                                   const SunPathOptions& options = {});

/// Checks the clock of the astronomical `path` against the footage with estimate_clock_errors, and sets
/// `path.clock_check`. Only an offset that neither `site` nor the files state is corrected. Returns whether the
/// positions changed. `curves` need no sun positions.
bool verify_clock(SunPath& path, const BinnedSequence& sequence, const IlluminationCurves& curves,
                  const CaptureSite& site, const SunPathOptions& options = {});

/// Sets the sun position at the centre of each bin of `curves`, and their mean hour angle weighted by direct sun.
void assign_sun_positions(IlluminationCurves& curves, std::span<const TimeBin> bins, const SunPath& path,
                          const SunPathOptions& options = {});

}  // namespace lume::timelapse
