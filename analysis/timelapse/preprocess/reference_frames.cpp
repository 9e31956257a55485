#include "analysis/timelapse/preprocess/reference_frames.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/timelapse/preprocess/frame_averager.h"
#include "engine/core/parallel.h"
#include "engine/math/statistics.h"
#include "engine/media/image/image_io.h"

namespace lume::timelapse {
namespace {

float measure_frame_brightness(const Image<Rgb8>& image, const ReferenceFrameOptions& options) {
    std::vector<float> code_sums;
    const std::size_t stride = image.size().area() / options.brightness_sample_count + 1;
    for (std::size_t pixel = 0; pixel < image.size().area(); pixel += stride)
        code_sums.push_back(static_cast<float>(image[pixel].r + image[pixel].g + image[pixel].b));
    return math::compute_quantile(code_sums, options.brightness_quantiles[0]) +
           math::compute_quantile(code_sums, options.brightness_quantiles[1]);
}

std::vector<bool> classify_daylight_frames(std::span<const media::Frame> frames, const ReferenceFrameOptions& options) {
    const auto brightness = math::transform_to_vector(
        frames, [&](const media::Frame& frame) { return measure_frame_brightness(frame.image, options); });
    const float threshold = options.daylight_fraction * math::compute_quantile(brightness, options.daylight_quantile);
    return math::transform_to_vector(brightness, [&](float value) { return value >= threshold; });
}

/// Separates days by timestamps where the frames have them, and otherwise by dark frames.
int count_sampled_days(std::span<const media::Frame> frames, const std::vector<bool>& is_daylight,
                       double max_day_seconds) {
    int day_count = 0;
    double day_start_seconds = 0;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const auto seconds = frames[i].capture.get_real_time_seconds();
        const bool is_new_day =
            day_count == 0 || (seconds ? *seconds - day_start_seconds > max_day_seconds : !is_daylight[i - 1]);
        if (!is_daylight[i] || !is_new_day) continue;
        ++day_count;
        day_start_seconds = seconds.value_or(0);
    }
    return day_count;
}

FrameMotion compute_median_motion(std::span<const RegisteredFrame> frames) {
    const auto compute_median = [&](auto get_component) {
        return math::compute_quantile(
            math::transform_to_vector(frames,
                                      [&](const RegisteredFrame& frame) { return get_component(frame.motion); }),
            0.5);
    };
    return {{compute_median([](const FrameMotion& motion) { return motion.translation_pixels.x; }),
             compute_median([](const FrameMotion& motion) { return motion.translation_pixels.y; })},
            compute_median([](const FrameMotion& motion) { return motion.rotation_radians; })};
}

/// Sets each frame's motion relative to the median pose. Works outward from the middle frame and initialises each
/// estimate from its neighbour's, since the total drift can exceed the registrar's search range.
void register_sampled_frames(std::span<RegisteredFrame> frames, const Image<Rgb8>& reference,
                             const RegistrationOptions& options) {
    const FrameRegistrar registrar(reference, options);
    const int middle = static_cast<int>(frames.size() / 2);
    parallel_for(2, [&](int side) {
        FrameMotion previous;
        for (int i = middle - side; i >= 0 && i < std::ssize(frames); i += 1 - 2 * side)
            previous = frames[i].motion = registrar.estimate_motion(*frames[i].image, previous).value_or(previous);
    });
    const FrameMotion median = compute_median_motion(frames);
    for (RegisteredFrame& frame : frames) frame.motion = frame.motion - median;
}

Image<Rgb8> average_frames(std::span<const RegisteredFrame> frames) {
    return FrameAverager(frames.front().image->size()).finish_mean(frames);
}

std::vector<Image<Rgb8>> make_registered_thumbnails(std::span<const RegisteredFrame> frames,
                                                    const ReferenceFrameOptions& options) {
    const Size size = frames.front().image->size();
    const float scale = std::min(1.0F, std::sqrt(options.max_thumbnail_pixels / static_cast<float>(size.area())));
    const Size thumbnail_size = scale_size(size, scale);
    std::vector<Image<Rgb8>> thumbnails(std::min(frames.size(), options.max_thumbnail_count));
    parallel_for(static_cast<int>(thumbnails.size()), [&](int i) {
        const RegisteredFrame& frame = frames[(2 * i + 1) * frames.size() / (2 * thumbnails.size())];
        const Image<Rgb8> image = media::resample_image(*frame.image, thumbnail_size);
        const RegisteredFrame thumbnail{&image,
                                        {frame.motion.translation_pixels * scale, frame.motion.rotation_radians}};
        thumbnails[i] = average_frames({&thumbnail, 1});
    });
    return thumbnails;
}

}  // namespace

int get_reference_sample_count(Size size, const ReferenceFrameOptions& options) {
    return static_cast<int>(
        std::clamp(options.sample_pixel_budget / size.area(), options.min_sample_count, options.max_sample_count));
}

ReferenceFrames build_reference_frames(std::span<const media::Frame> frames, const ReferenceFrameOptions& options) {
    const std::vector<bool> is_daylight = classify_daylight_frames(frames, options);
    std::vector<RegisteredFrame> daylight;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        if (is_daylight[i]) daylight.push_back({&frames[i].image, {}});
    }
    // A single frame is a sharp first reference. The mean is the second, since it has no one frame's shadows.
    register_sampled_frames(daylight, *daylight[daylight.size() / 2].image, options.registration);
    register_sampled_frames(daylight, average_frames(daylight), options.registration);

    std::array<Image<Rgb8>, 3> period_means;
    std::array<RegisteredFrame, 3> periods;
    for (std::size_t period = 0; period < 3; ++period) {
        const std::size_t first = period * daylight.size() / 3;
        const std::size_t count = std::max<std::size_t>((period + 1) * daylight.size() / 3 - first, 1);
        period_means[period] = average_frames(std::span(daylight).subspan(first, count));
        periods[period].image = &period_means[period];
    }
    Image<Rgb8> mean = average_frames(periods);
    FrameRegistrar registrar(mean, options.registration);
    return {.period_means = std::move(period_means),
            .mean = std::move(mean),
            .thumbnails = make_registered_thumbnails(daylight, options),
            .registrar = std::move(registrar),
            .first_motion = daylight.front().motion,
            .day_count = count_sampled_days(frames, is_daylight, options.max_day_seconds)};
}

}  // namespace lume::timelapse
