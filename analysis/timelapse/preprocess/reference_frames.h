#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "analysis/timelapse/preprocess/frame_registrar.h"
#include "engine/media/sequence/frame_source.h"

namespace lume::timelapse {

struct ReferenceFrameOptions {
    /// Total pixels of the sampled frames, which sets their count within the two limits below.
    std::size_t sample_pixel_budget = 200'000'000;
    std::size_t min_sample_count = 16;
    std::size_t max_sample_count = 32;
    /// Approximate number of pixels that measure a frame's brightness. A prime avoids aliasing with the rows.
    std::size_t brightness_sample_count = 1009;
    /// A frame's brightness is the sum of these two quantiles of r + g + b.
    std::array<double, 2> brightness_quantiles{0.5, 0.75};
    /// A daylight frame has at least `daylight_fraction` of the `daylight_quantile` of all frames' brightness.
    float daylight_fraction = 0.65F;
    double daylight_quantile = 0.85;
    /// A daylight frame later than this after the start of the current day starts a new day.
    double max_day_seconds = 16 * 3600;
    /// Limits on the number of thumbnails, and on the area of each.
    std::size_t max_thumbnail_count = 12;
    float max_thumbnail_pixels = 400 * 250;
    RegistrationOptions registration;
};

/// Statistics of a sparse sample of the frames, computed before the whole sequence is decoded.
struct ReferenceFrames {
    /// Registered means of the first, middle and last third of the daylight frames.
    std::array<Image<Rgb8>, 3> period_means;
    /// Mean of `period_means`, at the median camera pose.
    Image<Rgb8> mean;
    /// A subset of the daylight frames, registered and downsampled.
    std::vector<Image<Rgb8>> thumbnails;
    /// Registers frames to `mean`.
    FrameRegistrar registrar;
    /// Motion of the first daylight frame.
    FrameMotion first_motion;
    /// Estimated number of separate daylight intervals.
    int day_count = 1;
};

/// Number of frames of `size` to sample for build_reference_frames.
[[nodiscard]] int get_reference_sample_count(Size size, const ReferenceFrameOptions& options);

/// `frames` must be non-empty, in time order, and spread over the whole sequence.
[[nodiscard]] ReferenceFrames build_reference_frames(std::span<const media::Frame> frames,
                                                     const ReferenceFrameOptions& options = {});

}  // namespace lume::timelapse
