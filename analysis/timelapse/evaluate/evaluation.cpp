#include "analysis/timelapse/evaluate/evaluation.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/timelapse/encode/srgb_codes.h"
#include "analysis/timelapse/evaluate/fit_error.h"
#include "engine/scene/timelapse/sampling.h"

namespace lume::timelapse {
namespace {

/// Inverts the model at `slot` of the first sample tile, in those `frames` where its sunlight exceeds its ambient
/// light.
AlignedProfile align_sample_profile(const BinnedSequence& sequence, const scene::TimelapseScene& scene,
                                    std::span<const int> frames, int slot, float min_visibility) {
    const int pixel = sequence.sample_tiles.front().pixels[slot];
    const int x = pixel % scene.size().width;
    const int y = pixel / scene.size().width;
    const shared::SurfaceFactors surface = scene::decode_surface_factors(scene, x, y);
    AlignedProfile profile;
    for (const int frame : frames) {
        const scene::FrameLight& light = scene.frames[frame];
        const scene::TimelapseEvaluator sampler(scene, frame);
        const glm::vec3 ambient = sampler.compute_colour(x, y, 0);
        const float peak_sunlight = average_channels(surface.sunlight * light.sun);
        if (sampler.compute_visibility(x, y) < min_visibility || peak_sunlight <= average_channels(ambient)) continue;
        const float shading =
            average_channels(to_linear(sequence.frame_samples[frame][slot]) / light.exposure - ambient) / peak_sunlight;
        const float declination = light.sun_position.declination;
        profile.emplace_back(
            glm::degrees(std::remainder(light.sun_position.hour_angle - surface.shift, 2 * shared::kPi)),
            (shading - std::tan(surface.tilt) * std::sin(declination)) / std::cos(declination));
    }
    return profile;
}

/// Of the half of the candidates that is lit longest, returns three that sample the start, the middle and the end of
/// the sunlight basis curve.
std::vector<AlignedProfile> select_example_profiles(const BinnedSequence& sequence, const scene::TimelapseScene& scene,
                                                    std::span<const int> frames, const EvaluationOptions& options) {
    std::vector<AlignedProfile> candidates;
    for (int slot = 0; slot < kTilePixels; slot += options.profile_slot_stride)
        candidates.push_back(align_sample_profile(sequence, scene, frames, slot, options.min_profile_visibility));
    std::ranges::stable_sort(candidates, std::greater(), &AlignedProfile::size);
    candidates.resize(candidates.size() / 2);
    std::erase_if(candidates, [](const AlignedProfile& profile) { return profile.empty(); });
    if (candidates.empty()) return {};
    std::ranges::stable_sort(candidates, {},
                             [](const AlignedProfile& profile) { return profile[profile.size() / 2].x; });
    const std::size_t count = candidates.size();
    const std::size_t divisor = options.profile_quantile_divisor;
    return {candidates[count / divisor], candidates[count / 2], candidates[count * (divisor - 1) / divisor]};
}

}  // namespace

FitEvaluation evaluate_fit(const BinnedSequence& sequence, const scene::TimelapseScene& scene,
                           const EvaluationOptions& options) {
    const FitError error = measure_fit_error(sequence, scene, options.report_frame_count);
    return {.error = error,
            .error_map = compute_error_map(sequence, scene, options.error_map_bin_count),
            .pca_errors = compute_pca_errors(sequence, error.frames, options.max_pca_component_count),
            .profiles = select_example_profiles(sequence, scene, error.frames, options)};
}

}  // namespace lume::timelapse
