#include "analysis/synthetic/timelapse.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <glm/exponential.hpp>

#include "analysis/synthetic/ephemeris.h"
#include "analysis/synthetic/noise.h"
#include "analysis/synthetic/render/camera_effects.h"
#include "analysis/synthetic/render/shading.h"
#include "analysis/synthetic/town/town_square.h"
#include "engine/core/error.h"
#include "engine/core/parallel.h"
#include "engine/media/image/image_io.h"
#include "engine/media/metadata/exif.h"

namespace lume::synthetic {
namespace {

constexpr double kStartOf2025Seconds = 1735689600;

/// Returns each frame's time on the camera's clock, rounded to whole seconds as in EXIF.
std::vector<double> compute_capture_times(const SyntheticTimelapseOptions& options) {
    if (options.frames_per_day < 1 || options.days_of_year.empty()) {
        throw Error("a synthetic time-lapse needs at least one frame: frames_per_day is {} and there are {} days",
                    options.frames_per_day, options.days_of_year.size());
    }
    std::vector<double> clock_seconds;
    for (const int day : options.days_of_year) {
        std::vector<double> positions{0};
        for (int i = 1; i < options.frames_per_day; ++i) {
            const bool is_gap = i == options.frames_per_day / 4 || i == 2 * options.frames_per_day / 3;
            const double uneven_interval = is_gap ? 5 : 1 + (hash_uniform(i, day, options.seed) - 0.5) * 2 / 3;
            positions.push_back(positions.back() + (options.degradations.uneven_spacing ? uneven_interval : 1));
        }
        for (const double position : positions) {
            const double hour =
                std::lerp(options.first_hour, options.last_hour, position / std::max(positions.back(), 1.0));
            clock_seconds.push_back(kStartOf2025Seconds + (day - 1) * 86400.0 + std::round(hour * 3600));
        }
    }
    return clock_seconds;
}

ShiftLensCamera make_camera(const SyntheticTimelapseOptions& options, int margin_px) {
    const glm::vec2 size(options.size.width, options.size.height);
    const float focal_px = (options.degradations.no_sky ? 1.15F : 0.82F) * size.x;
    const float horizon_y = options.degradations.no_sky ? -0.04F * focal_px : 0.43F * size.y;
    return {{0, -37, 10.5F}, focal_px, glm::vec2(size.x / 2, horizon_y) + static_cast<float>(margin_px)};
}

}  // namespace

struct SyntheticTimelapse::State {
    explicit State(const SyntheticTimelapseOptions& timelapse_options)
        : options(timelapse_options),
          clock_seconds(compute_capture_times(timelapse_options)),
          margin_px(static_cast<int>(
              std::ceil(5 * timelapse_options.degradations.shake_px + timelapse_options.degradations.drift_px))),
          camera(make_camera(timelapse_options, margin_px)),
          fragment_buffer(solids, camera,
                          {timelapse_options.size.width + 2 * margin_px, timelapse_options.size.height + 2 * margin_px},
                          timelapse_options.degradations.night_lights) {}

    [[nodiscard]] TracedScene get_scene() const { return {solids, camera, fragment_buffer}; }
    [[nodiscard]] double get_utc_offset_seconds() const {
        return 3600 *
               options.utc_offset_hours.value_or(compute_nautical_zone_hours(options.location.longitude_degrees));
    }

    [[nodiscard]] double interpolate_clock(double frame) const {
        const auto index = static_cast<std::size_t>(frame);
        const double next_seconds = clock_seconds[std::min(index + 1, clock_seconds.size() - 1)];
        return std::lerp(clock_seconds.at(index), next_seconds, frame - static_cast<double>(index));
    }

    [[nodiscard]] FrameConditions compute_conditions(double frame) const {
        const Degradations& degradations = options.degradations;
        const double hours = (interpolate_clock(frame) - kStartOf2025Seconds) / 3600;
        const auto sample_weather = [&](double cycles_per_hour, int channel) {
            return sample_value_noise(glm::vec2(hours * cycles_per_hour, channel), options.seed);
        };
        const float cloud_opacity =
            0.9F * glm::smoothstep(0.0F, 0.15F, degradations.cloudy_fraction - sample_weather(2.5, 0));
        const glm::vec3 sun_direction =
            compute_ephemeris_sun_direction(interpolate_clock(frame) - get_utc_offset_seconds(),
                                            options.location.latitude_degrees, options.location.longitude_degrees);
        FrameConditions conditions{compute_daylight(sun_direction, degradations.overcast ? 1 : 0.15F * cloud_opacity,
                                                    options.cloud_speed * hours),
                                   degradations.haze * sample_weather(0.4, 1) / 400, degradations.gloss};
        conditions.light.sunlight *= 1 - cloud_opacity;
        return conditions;
    }

    [[nodiscard]] CameraEffects compute_camera_effects(int index) const {
        const Degradations& degradations = options.degradations;
        const auto sample_normal = [&](int channel) { return hash_normal(index, channel, options.seed); };
        const float time_fraction =
            static_cast<float>(index) / std::max(static_cast<float>(clock_seconds.size()) - 1, 1.0F);
        const glm::vec3 tint_stops =
            degradations.white_balance_flicker_stops * glm::vec3(sample_normal(0), 0, sample_normal(1));
        const Daylight light = compute_conditions(index).light;
        const float brightness = light.ambient.g + light.sunlight.g * std::max(light.sun_direction.z, 0.0F);
        const float auto_gain = degradations.auto_exposure ? std::min(std::pow(0.7F / brightness, 0.7F), 16.0F) : 1;
        return {.shift_px = degradations.shake_px * glm::vec2(sample_normal(2), sample_normal(3)) +
                            degradations.drift_px * (time_fraction - 0.5F) * glm::vec2(0.8F, 0.6F),
                .rotation_radians = degradations.shake_px * sample_normal(4) / static_cast<float>(options.size.width),
                .gain = auto_gain * glm::exp2(degradations.exposure_flicker_stops * sample_normal(5) + tint_stops),
                .tone_curve = degradations.tone_curve,
                .noise_sigma = degradations.noise_sigma,
                .seed = 7919 * options.seed + index};
    }

    [[nodiscard]] Image<Rgb8> render_undegraded(const FrameConditions& conditions) const {
        return simulate_camera(render_radiance(get_scene(), conditions), options.size, {});
    }

    /// Returns an image of `get_value(x, y)` without the margin. x and y are fragment buffer coordinates.
    template <typename GetValue>
    [[nodiscard]] auto crop_margin(GetValue get_value) const {
        Image<decltype(get_value(0, 0))> image(options.size);
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x) image(x, y) = get_value(x + margin_px, y + margin_px);
        }
        return image;
    }

    SyntheticTimelapseOptions options;
    std::vector<double> clock_seconds;
    /// The border that is rendered around the frame, so that camera motion exposes no empty pixels.
    int margin_px;
    std::vector<Solid> solids = build_town_square();
    ShiftLensCamera camera;
    FragmentBuffer fragment_buffer;
};

SyntheticTimelapse::SyntheticTimelapse(const SyntheticTimelapseOptions& options)
    : state_(std::make_unique<State>(options)) {}

SyntheticTimelapse::~SyntheticTimelapse() = default;

int SyntheticTimelapse::frame_count() const {
    return static_cast<int>(state_->clock_seconds.size());
}

media::Frame SyntheticTimelapse::render_frame(int index) const {
    const SyntheticTimelapseOptions& options = state_->options;
    const CameraEffects effects = state_->compute_camera_effects(index);
    FrameConditions conditions = state_->compute_conditions(index);
    conditions.pedestrians = build_pedestrians(options.degradations.pedestrian_count, effects.seed);
    media::Frame frame{simulate_camera(render_radiance(state_->get_scene(), conditions), options.size, effects),
                       {.name = std::format("IMG_{:04}.jpg", index),
                        .clock_seconds = state_->clock_seconds[index],
                        .utc_offset_seconds = state_->get_utc_offset_seconds(),
                        .location = options.location}};
    draw_black_bars(frame.image, options.degradations.black_bars_px);
    if (options.degradations.burned_in_clock) draw_clock(frame.image, state_->clock_seconds[index]);
    return frame;
}

std::vector<media::Frame> SyntheticTimelapse::render_frames() const {
    std::vector<media::Frame> result(frame_count());
    parallel_for(frame_count(), [&](int index) { result[index] = render_frame(index); });
    return result;
}

void SyntheticTimelapse::write_jpegs(const std::filesystem::path& directory, Progress& progress) const {
    parallel_for(frame_count(), [&](int index) {
        const auto [image, capture] = render_frame(index);
        const Bytes exif = media::encode_exif({1, capture.clock_seconds, capture.utc_offset_seconds, capture.location});
        write_file(directory / capture.name, media::encode_jpeg(image, 96, exif));
        progress.advance();
    });
}

void SyntheticTimelapse::write_jpegs(const std::filesystem::path& directory) const {
    Progress progress;
    write_jpegs(directory, progress);
}

Image<std::uint8_t> SyntheticTimelapse::compute_sky_mask() const {
    return state_->crop_margin([&](int x, int y) {
        return static_cast<std::uint8_t>(std::lround(255 * state_->fragment_buffer.compute_sky_coverage(x, y)));
    });
}

Image<glm::vec3> SyntheticTimelapse::compute_normals() const {
    return state_->crop_margin([&](int x, int y) {
        return state_->fragment_buffer.compute_sky_coverage(x, y) > 0.5F
                   ? glm::vec3(0)
                   : state_->fragment_buffer.get_fragments(x, y)[0].normal;
    });
}

glm::vec3 SyntheticTimelapse::get_sun_direction(double frame) const {
    return state_->compute_conditions(frame).light.sun_direction;
}

Image<float> SyntheticTimelapse::compute_sun_visibility(double frame) const {
    const Image<float> visibility = render_sun_visibility(state_->get_scene(), get_sun_direction(frame));
    return state_->crop_margin([&](int x, int y) { return visibility(x, y); });
}

Image<Rgb8> SyntheticTimelapse::render_ground_truth(double frame) const {
    return state_->render_undegraded(state_->compute_conditions(frame));
}

Image<Rgb8> SyntheticTimelapse::render_without_sun(double frame) const {
    FrameConditions conditions = state_->compute_conditions(frame);
    conditions.light.sunlight = glm::vec3(0);
    return state_->render_undegraded(conditions);
}

Image<Rgb8> SyntheticTimelapse::render_without_shadows(double frame) const {
    FrameConditions conditions = state_->compute_conditions(frame);
    conditions.cast_shadows = false;
    return state_->render_undegraded(conditions);
}

glm::vec2 SyntheticTimelapse::get_displacement_px(int index) const {
    return state_->compute_camera_effects(index).shift_px;
}

glm::vec3 SyntheticTimelapse::get_camera_gain(int index) const {
    return state_->compute_camera_effects(index).gain;
}

}  // namespace lume::synthetic
