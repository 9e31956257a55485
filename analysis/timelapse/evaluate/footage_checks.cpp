#include "analysis/timelapse/evaluate/footage_checks.h"

#include <algorithm>
#include <ranges>

#include "engine/math/statistics.h"

namespace lume::timelapse {
namespace {

constexpr int kWholePercent = 100;

struct FrameCounts {
    int total = 0;
    int daylight = 0;
    int sunny = 0;
    /// Daylight frames with no direct sun, although the sun is high enough to give it.
    int cloudy = 0;
};

FrameCounts count_frames_by_illumination(const BinnedSequence& sequence, const IlluminationCurves& curves,
                                         const SunPath& path, const FootageCheckOptions& options) {
    FrameCounts counts{.total = static_cast<int>(sequence.captures.size())};
    const float min_cloudy_elevation_degrees =
        path.location ? options.min_cloudy_elevation_degrees : options.min_nominal_cloudy_elevation_degrees;
    for (const auto& [bin, light] : std::views::zip(sequence.bins, curves.bins)) {
        if (light.daylight_weight <= options.min_daylight_weight) continue;
        counts.daylight += bin.frame_count;
        if (light.get_sun_to_sky_ratio() > options.min_sunny_ratio) {
            counts.sunny += bin.frame_count;
        } else if (math::to_horizontal(light.sun_position, path.latitude_degrees).elevation_degrees >
                   min_cloudy_elevation_degrees) {
            counts.cloudy += bin.frame_count;
        }
    }
    return counts;
}

void check_illumination(const FrameCounts& counts, const FootageCheckOptions& options,
                        std::vector<Diagnostic>& diagnostics) {
    using enum Diagnostic::Code;
    const int sunny_percent = kWholePercent * counts.sunny / std::max(counts.sunny + counts.cloudy, 1);
    if (sunny_percent < options.overcast_sunny_percent) {
        diagnostics.push_back({.code = kOvercast});
    } else if (sunny_percent < options.intermittent_sunny_percent) {
        diagnostics.push_back({.code = kIntermittentSun, .values = {.percent = static_cast<float>(sunny_percent)}});
    }
    if (kWholePercent * counts.daylight < options.min_daylight_percent * counts.total) {
        const int dark_percent = kWholePercent - kWholePercent * counts.daylight / counts.total;
        diagnostics.push_back({.code = kManyDarkFrames, .values = {.percent = static_cast<float>(dark_percent)}});
    }
}

void check_clock(const SunPath& path, std::vector<Diagnostic>& diagnostics) {
    using enum Diagnostic::Code;
    const ClockCheck& check = path.clock_check;
    const Diagnostic::Values values{.utc_offset_hours = {check.min_utc_offset_hours, check.max_utc_offset_hours}};
    switch (check.status) {
        case ClockCheck::Status::kStated:
        case ClockCheck::Status::kConfirmed:
            break;
        case ClockCheck::Status::kContradicted:
            diagnostics.push_back({.code = kClockContradicted, .values = values});
            break;
        case ClockCheck::Status::kUnverified:
            if (path.spans_seasons) diagnostics.push_back({.code = kClockUnverified, .values = values});
            break;
        case ClockCheck::Status::kCorrected:
            diagnostics.push_back({.code = kClockCorrected, .values = values});
            break;
        case ClockCheck::Status::kApproximatelyCorrected:
            diagnostics.push_back({.code = kClockApproximatelyCorrected, .values = values});
            break;
    }
}

void check_temporal_sampling(const BinnedSequence& sequence, const SunPath& path, const FrameCounts& counts,
                             const FootageCheckOptions& options, const SunPathOptions& sun_path_options,
                             std::vector<Diagnostic>& diagnostics) {
    using enum Diagnostic::Code;
    constexpr float kMinutesPerHour = 60;
    constexpr double kSecondsPerMinute = 60;
    constexpr float kHourAngleDegreesPerHour = 15;
    const float span_hours = compute_hour_angle_span_hours(path.positions);
    if (path.has_true_velocity && span_hours < sun_path_options.min_hour_angle_span_hours)
        diagnostics.push_back({.code = kShortHourAngleSpan, .values = {.minutes = span_hours * kMinutesPerHour}});
    if (!path.has_true_velocity && sequence.captures.front().get_real_time_seconds()) {
        diagnostics.push_back({.code = kImplausibleTimestamps,
                               .values = {.minutes = sun_path_options.min_timestamp_span_seconds / kSecondsPerMinute}});
    }
    if (counts.daylight < options.min_daylight_frame_count)
        diagnostics.push_back({.code = kFewDaylightFrames, .values = {.frame_count = counts.daylight}});
    const int frames_per_bin = std::ranges::max(sequence.bins, {}, &TimeBin::frame_count).frame_count;
    const float bin_hours =
        glm::degrees(path.radians_per_frame) / kHourAngleDegreesPerHour * static_cast<float>(frames_per_bin);
    if (frames_per_bin > 1 && bin_hours > options.max_bin_hours)
        diagnostics.push_back({.code = kLongBins, .values = {.hours = bin_hours}});
}

void check_split_evidence(const BinnedSequence& sequence, const ShadePrior& prior, const FootageCheckOptions& options,
                          std::vector<Diagnostic>& diagnostics) {
    if (prior.weight <= options.max_shade_prior_weight) return;
    math::WeightedMean<float> crossed_fraction;
    for (const Tile& tile : sequence.sample_tiles)
        tile.for_each_pixel(
            [&](int /*slot*/, int pixel) { crossed_fraction.add(prior.pixels[pixel].crossing_probability); });
    diagnostics.push_back(
        {.code = Diagnostic::Code::kInferredSplit, .values = {.percent = kWholePercent * crossed_fraction.get_mean()}});
}

void check_camera_motion(const BinnedSequence& sequence, const FrameCounts& counts, const FootageCheckOptions& options,
                         std::vector<Diagnostic>& diagnostics) {
    using enum Diagnostic::Code;
    const Size size = sequence.sky_mask.size();
    const auto magnitudes = math::transform_to_vector(
        sequence.motions, [&](const FrameMotion& motion) { return motion.compute_magnitude(size); });
    const float motion_pixels = math::compute_quantile(magnitudes, options.motion_quantile);
    // Registration is expected to fail in dark frames.
    const int daylight_failure_count = sequence.unregistered_frame_count - (counts.total - counts.daylight);
    if (kWholePercent * daylight_failure_count > options.max_unregistered_percent * counts.daylight) {
        diagnostics.push_back({.code = kRegistrationFailed});
    } else if (motion_pixels > std::max(options.max_motion_width_fraction * static_cast<float>(size.width),
                                        options.max_motion_pixels)) {
        diagnostics.push_back({.code = kLargeCameraMotion, .values = {.pixels = motion_pixels}});
    }
}

}  // namespace

std::vector<Diagnostic> check_footage(const BinnedSequence& sequence, const IlluminationCurves& curves,
                                      const SunPath& path, const CaptureSite& site, const FootageCheckOptions& options,
                                      const SunPathOptions& sun_path_options) {
    const FrameCounts counts = count_frames_by_illumination(sequence, curves, path, options);
    std::vector<Diagnostic> diagnostics;
    if (site.location && !path.location)
        diagnostics.push_back({.code = Diagnostic::Code::kLocationIgnored, .severity = Diagnostic::Severity::kInfo});
    check_clock(path, diagnostics);
    check_illumination(counts, options, diagnostics);
    check_split_evidence(sequence, *curves.shade_prior, options, diagnostics);
    check_temporal_sampling(sequence, path, counts, options, sun_path_options, diagnostics);
    check_camera_motion(sequence, counts, options, diagnostics);
    return diagnostics;
}

std::optional<Diagnostic> check_fit_error(float error, const FootageCheckOptions& options) {
    if (error < options.high_fit_error) return {};
    return Diagnostic{.code = Diagnostic::Code::kHighFitError, .values = {.percent = kWholePercent * error}};
}

}  // namespace lume::timelapse
