#include "analysis/timelapse/preprocess/sample_pixels.h"

#include <algorithm>
#include <cmath>

#include "engine/core/parallel.h"

namespace lume::timelapse {
namespace {

SamplePixel to_sample_pixel(const PixelFit& fit, const IlluminationCurves& curves, const ParameterPrior& prior,
                            const SamplePixelOptions& options) {
    const float ratio = std::exp(fit.parameters[kLogRatio]);
    const float shift = fit.parameters[kShift];
    SamplePixel pixel{.skylight = fit.skylight,
                      .sunlight = fit.skylight * fit.sun_tint * ratio,
                      .sun_to_sky_ratio = ratio,
                      .clamped_ratio = std::min(ratio, options.max_weighted_ratio),
                      .normal = {std::cos(shift), std::sin(shift), fit.parameters[kTanTilt]},
                      .confidence = glm::smoothstep(options.zero_confidence_precision,
                                                    options.full_confidence_precision, fit.precision[kLogRatio]),
                      .cost = fit.energy};
    for (int term = 0; term < shared::kSkyTermCount; ++term) {
        const int parameter = kFirstSkyTerm + term;
        pixel.sky_weights[1 + term] =
            fit.parameters[parameter] + curves.orientation_weights[term] * std::sin(shift - curves.centre_hour_angle);
        pixel.sky_variances[1 + term] = 1 / (fit.precision[parameter] + prior.precision[parameter]);
    }
    return pixel;
}

/// One sample pixel's appearance profile and shadow labels. Bin indices are clamped to the sequence.
struct LabelledSample {
    const TileProfiles& profiles;
    const TileVisibility& visibility;
    int slot;

    [[nodiscard]] int clamp_bin(int bin) const { return std::clamp(bin, 0, visibility.bin_count() - 1); }
    [[nodiscard]] bool is_lit(int bin) const { return visibility.is_lit(clamp_bin(bin), slot); }
};

/// Weight of the shadow interval [begin_bin, end_bin). One that begins or ends with a brightness step is a true shadow.
/// A gradual one may be sunlight that the sky curve has absorbed, and fitting the sky to it would reinforce that error.
float compute_shadow_interval_weight(const LabelledSample& sample, int begin_bin, int end_bin, int transition_radius,
                                     const IlluminationCurves& curves, const SamplePixelOptions& options) {
    const auto get_brightness_over_sky = [&](int unclamped_bin) {
        const int bin = sample.clamp_bin(unclamped_bin);
        return (average_channels(to_linear(sample.profiles.get_colour(bin, sample.slot))) + options.brightness_offset) /
               average_channels(curves.bins[bin].sky);
    };
    const auto get_step_ratio = [&](int lit_bin, int shadowed_bin) {
        return get_brightness_over_sky(lit_bin) / get_brightness_over_sky(shadowed_bin);
    };
    const float entry_ratio =
        begin_bin > 0 ? get_step_ratio(begin_bin - 1 - transition_radius, begin_bin + transition_radius) : 1;
    const float exit_ratio = end_bin < sample.visibility.bin_count()
                                 ? get_step_ratio(end_bin + transition_radius, end_bin - 1 - transition_radius)
                                 : 1;
    return std::lerp(
        options.gradual_shadow_weight, 1.0F,
        glm::smoothstep(options.min_step_ratio, options.full_step_ratio, std::max(entry_ratio, exit_ratio)));
}

/// Fills column `sample_index` of the observations, one interval of constant label at a time.
void record_sample_observations(const LabelledSample& sample, const IlluminationCurves& curves, int transition_radius,
                                int sample_index, const SamplePixelOptions& options, SolvedSamples& samples) {
    const SamplePixel& pixel = samples.pixels[sample_index];
    const float contrast_weight = pixel.get_contrast_weight();
    const int bin_count = sample.visibility.bin_count();
    for (int begin_bin = 0, end_bin = 0; begin_bin < bin_count; begin_bin = end_bin) {
        const bool is_lit = sample.is_lit(begin_bin);
        while (end_bin < bin_count && sample.is_lit(end_bin) == is_lit) ++end_bin;
        const bool is_never_lit = !is_lit && end_bin - begin_bin == bin_count;
        const float label_weight = is_lit         ? options.lit_weight * pixel.confidence
                                   : is_never_lit ? options.never_lit_weight
                                                  : options.shadow_base_weight + pixel.confidence;
        // Applies only in bins with direct sun, since in the others no sunlight can be mistaken for skylight.
        const float interval_weight =
            is_lit || is_never_lit
                ? 1
                : compute_shadow_interval_weight(sample, begin_bin, end_bin, transition_radius, curves, options);
        for (int bin = begin_bin; bin < end_bin; ++bin) {
            const bool is_penumbra =
                sample.is_lit(bin - 1) != sample.is_lit(bin + 1) &&
                std::abs(sample.visibility.get_sun_fraction(bin, sample.slot) - 0.5F) < options.penumbra_half_width;
            samples.observations(sample_index, bin) = {
                contrast_weight * label_weight * (curves.bins[bin].is_sunny ? interval_weight : 1),
                sample.profiles.get_colour(bin, sample.slot),
                is_penumbra ? Observation::State::kPenumbra
                : is_lit    ? Observation::State::kLit
                            : Observation::State::kShadow};
        }
    }
}

}  // namespace

SolvedSamples solve_sample_pixels(const BinnedSequence& sequence, const IlluminationCurves& curves,
                                  const TileSolver& solve_tile, int tile_count, const SamplePixelOptions& options) {
    const ParameterPrior prior = make_global_prior(curves, solve_tile.options.global_prior);
    const int transition_radius =
        1 + static_cast<int>(std::min(curves.count_daylight_bins(), options.max_daylight_bins) /
                             options.daylight_bins_per_radius);
    SolvedSamples samples{std::vector<SamplePixel>(static_cast<std::size_t>(tile_count) * kTilePixels),
                          Image<Observation>({tile_count * kTilePixels, static_cast<int>(curves.bins.size())})};
    parallel_for(tile_count, [&](int tile_index) {
        const TileProfiles& profiles = sequence.sample_profiles[tile_index];
        const TileFit fit = solve_tile(sequence.sample_tiles[tile_index], profiles, curves, prior);
        for (int slot = 0; slot < kTilePixels; ++slot) {
            const int sample_index = tile_index * kTilePixels + slot;
            samples.pixels[sample_index] = to_sample_pixel(fit.pixels[slot], curves, prior, options);
            record_sample_observations({profiles, fit.visibility, slot}, curves, transition_radius, sample_index,
                                       options, samples);
        }
    });
    return samples;
}

}  // namespace lume::timelapse
