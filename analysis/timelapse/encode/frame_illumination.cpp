#include "analysis/timelapse/encode/frame_illumination.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "analysis/timelapse/illumination/temporal_smoothing.h"
#include "analysis/timelapse/pixel_fit/weight_fit.h"
#include "engine/core/parallel.h"
#include "engine/math/least_squares.h"
#include "engine/math/statistics.h"
#include "engine/scene/timelapse/sampling.h"

namespace lume::timelapse {
namespace {

/// The glow terms are fitted as part of the ambient light, so they take `sky_gain`.
void apply_frame_gains(scene::FrameLight& light, glm::vec3 sky_gain, glm::vec3 sun_gain) {
    light.sky *= sky_gain;
    light.sun *= sun_gain;
    for (int term = 0; term < shared::kTermCount; ++term)
        light.term_colours[term] *= scene::select_by_term_kind(term, sky_gain, sun_gain, sky_gain);
}

/// Interpolates `curves` linearly between bin centres, at `frame`, which is in `bin`.
scene::FrameLight interpolate_bin_curves(const IlluminationCurves& curves, std::span<const TimeBin> bins, int bin,
                                         int frame) {
    const float offset_frames = static_cast<float>(frame) - bins[bin].get_centre_frame();
    const int neighbour = std::clamp(bin + (offset_frames < 0 ? -1 : 1), 0, static_cast<int>(bins.size()) - 1);
    const float t =
        neighbour == bin ? 0 : offset_frames / (bins[neighbour].get_centre_frame() - bins[bin].get_centre_frame());
    const BinIllumination& a = curves.bins[bin];
    const BinIllumination& b = curves.bins[neighbour];
    scene::FrameLight light{.sky = glm::mix(a.sky, b.sky, t), .sun = glm::mix(a.sun, b.sun, t)};
    for (int term = 0; term < shared::kTermCount; ++term)
        light.term_colours[term] = glm::mix(a.terms[term], b.terms[term], t);
    return light;
}

/// Fits and applies the gains of `frame`. `surfaces` holds every `options.sample_stride`-th sample pixel.
void fit_frame_gains(scene::TimelapseScene& scene, int frame, std::span<const shared::SurfaceFactors> surfaces,
                     const BinnedSequence& sequence, const FrameLightOptions& options) {
    scene::FrameLight& light = scene.frames[frame];
    const shared::Illumination daylight = scene::make_illumination(light);
    const scene::ShadowTime time = scene::compute_shadow_time(scene, frame);
    // The unknowns are sky_gain - 1 and sun_gain - sky_gain.
    std::array<math::LeastSquares<2>, 3> systems;
    for (std::size_t i = 0; i < surfaces.size(); ++i) {
        const shared::SurfaceFactors& surface = surfaces[i];
        const std::size_t sample_index = i * options.sample_stride;
        const int pixel = sequence.sample_tiles[sample_index / kTilePixels].pixels[sample_index % kTilePixels];
        const float shading = shared::compute_sun_shading(
            scene::sample_lobe(scene, light.sun_position.hour_angle, surface.shift), surface.tilt, daylight);
        const glm::vec3 ambient = shared::compute_pixel_radiance(surface, daylight, 0, 0, glm::vec3(0));
        const glm::vec3 direct =
            shared::compute_reflected_sunlight(surface, daylight, shading) *
            shared::compute_sun_visibility(scene.shadow_spans[time.span_index].intervals[pixel], time.step, 0);
        const glm::vec3 observed = to_linear(sequence.frame_samples[frame][sample_index]);
        const glm::vec3 residual = observed - ambient - direct;
        glm::vec3 weight = compute_display_weight((observed + ambient + direct) / 2.0F) *
                           glm::step(observed, glm::vec3(kClippingThreshold));
        weight *= compute_inlier_weight(weight, residual);
        for (int c = 0; c < 3; ++c) systems[c].add({ambient[c] + direct[c], direct[c]}, residual[c], weight[c]);
    }
    glm::vec3 sky_gain;
    glm::vec3 sun_gain;
    for (int c = 0; c < 3; ++c) {
        systems[c].add_prior(1, 0, options.equal_gain_precision * systems[c].get_precision(0));
        const auto [common_delta, sun_delta] = systems[c].solve();
        sky_gain[c] = std::max(1 + common_delta, options.min_sky_gain);
        sun_gain[c] = std::max(1 + common_delta + sun_delta, 0.0F);
    }
    apply_frame_gains(light, sky_gain, sun_gain);
}

/// Skylight varies slowly, so the high frequencies of its curve are attributed to the camera's exposure.
void separate_exposure_flicker(scene::TimelapseScene& scene, std::span<const TimeBin> bins,
                               const FrameLightOptions& options) {
    constexpr float kLogEpsilon = 1e-5F;
    const int frame_count = scene.frame_count();
    const auto log_sky = math::transform_to_vector(
        scene.frames, [&](const scene::FrameLight& light) { return glm::log(light.sky + kLogEpsilon); });
    const float frames_per_bin = static_cast<float>(frame_count) / static_cast<float>(bins.size());
    const float sigma_frames = std::clamp(glm::radians(options.flicker_sigma_degrees) / scene.radians_per_frame, 1.0F,
                                          options.max_flicker_sigma_bins * frames_per_bin);
    std::vector<float> weights(frame_count, 1.0F);
    std::vector<glm::vec3> trend = log_sky;
    for (int iteration = 0; iteration < options.flicker_iteration_count; ++iteration) {
        trend = log_sky;
        smooth_over_time(trend, weights, sigma_frames);
        for (int frame = 0; frame < frame_count; ++frame) {
            const float deviation = glm::length(log_sky[frame] - trend[frame]) / options.flicker_cauchy_scale;
            weights[frame] = 1 / (1 + deviation * deviation);
        }
    }
    for (int frame = 0; frame < frame_count; ++frame) {
        scene::FrameLight& light = scene.frames[frame];
        light.exposure =
            glm::exp(glm::clamp(log_sky[frame] - trend[frame], -options.max_log_exposure, options.max_log_exposure));
        apply_frame_gains(light, 1.0F / light.exposure, 1.0F / light.exposure);
    }
}

/// Rounds to 11 significant bits, which exceeds display precision. The trailing zero bits compress to almost nothing.
void round_mantissas(glm::vec3& colour) {
    constexpr std::uint32_t kLowestKeptBit = 1U << 13;
    for (int c = 0; c < 3; ++c) {
        const auto bits = std::bit_cast<std::uint32_t>(colour[c]);
        colour[c] = std::bit_cast<float>((bits + kLowestKeptBit / 2) & ~(kLowestKeptBit - 1));
    }
}

}  // namespace

void fit_frame_illumination(const BinnedSequence& sequence, const IlluminationCurves& curves, const SunPath& path,
                            scene::TimelapseScene& scene, const FrameLightOptions& options) {
    const int width = scene.size().width;
    std::vector<shared::SurfaceFactors> surfaces;
    for (const Tile& tile : sequence.sample_tiles) {
        for (int slot = 0; slot < kTilePixels; slot += options.sample_stride)
            surfaces.push_back(
                scene::decode_surface_factors(scene, tile.pixels[slot] % width, tile.pixels[slot] / width));
    }
    parallel_for(static_cast<int>(sequence.bins.size()), [&](int bin) {
        const auto [first_frame, frame_count] = sequence.bins[bin];
        for (int frame = first_frame; frame < first_frame + frame_count; ++frame) {
            scene::FrameLight& light = scene.frames[frame] = interpolate_bin_curves(curves, sequence.bins, bin, frame);
            light.sun_position = path.positions[frame];
            light.clock_seconds = path.has_clock ? *sequence.captures[frame].clock_seconds : 0;
            if (frame_count > 1) fit_frame_gains(scene, frame, surfaces, sequence, options);
        }
    });
    separate_exposure_flicker(scene, sequence.bins, options);
    for (scene::FrameLight& light : scene.frames) {
        for (glm::vec3* colour : {&light.sky, &light.sun, &light.exposure}) round_mantissas(*colour);
        std::ranges::for_each(light.term_colours, round_mantissas);
    }
}

}  // namespace lume::timelapse
