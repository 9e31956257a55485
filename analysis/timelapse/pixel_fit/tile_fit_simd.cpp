#include "analysis/timelapse/pixel_fit/simd_targets.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "analysis/timelapse/pixel_fit/threshold_shadows.h"
#include "analysis/timelapse/pixel_fit/tile_fit.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/timelapse/pixel_fit/tile_fit_simd.cpp"
#include <hwy/foreach_target.h>

#include "analysis/timelapse/pixel_fit/pixel_labels-inl.h"
#include "analysis/timelapse/pixel_fit/pixel_regression-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lume::timelapse::HWY_NAMESPACE {
namespace {

/// The evidence of every slot of a tile in every bin, padded with a one-pixel border of zeros.
class EvidenceVolume {
public:
    explicit EvidenceVolume(int bin_count) : values_(static_cast<std::size_t>(bin_count) * kStride * kStride) {}

    HWY_INLINE float* get_address(int bin, int slot) {
        return &values_[(bin * kStride + slot / kTileSide + 1) * kStride + slot % kTileSide + 1];
    }

    /// Returns the 3x3-filtered evidence of the pixels from `first_slot` on.
    HWY_INLINE V load_filtered(int bin, int first_slot, const UnaryCostOptions& options) {
        const float* centre = get_address(bin, first_slot);
        const V sides = load(centre - 1) + load(centre + 1) + load(centre - kStride) + load(centre + kStride);
        const V corners = load(centre - kStride - 1) + load(centre - kStride + 1) + load(centre + kStride - 1) +
                          load(centre + kStride + 1);
        return broadcast(options.centre_weight) * load(centre) + broadcast(options.side_weight) * sides +
               broadcast(options.corner_weight) * corners;
    }

private:
    static constexpr int kStride = kTileSide + 2;
    std::vector<float> values_;
};

/// Copies `candidate` and its `energy` into the lanes where that energy is lower than `best_energy`.
void keep_lower_energy(PixelFactors& best, V& best_energy, const PixelFactors& candidate, V energy) {
    const auto is_lower = energy < best_energy;
    const auto select = [&](V& destination, V source) { destination = hn::IfThenElse(is_lower, source, destination); };
    for (int c = 0; c < 3; ++c) {
        select(best.skylight[c], candidate.skylight[c]);
        select(best.sun_tint[c], candidate.sun_tint[c]);
    }
    for (int k = 0; k < shared::kSkyTermCount; ++k) select(best.sky_terms[k], candidate.sky_terms[k]);
    select(best.ratio, candidate.ratio);
    select(best.cos_shift, candidate.cos_shift);
    select(best.sin_shift, candidate.sin_shift);
    select(best.tan_tilt, candidate.tan_tilt);
    select(best_energy, energy);
}

/// Runs the alternation from each initial labelling, and returns the factors with the lowest energy.
PixelFactors run_multistart(PixelProfile& profile, TileFitMode mode) {
    using enum InitialLabels;
    constexpr float kMaxEnergy = 1e30F;
    const PixelFitOptions& options = profile.options;
    const int bright_iteration_count =
        mode == TileFitMode::kWarmStart ? options.warm_start_iteration_count : options.cold_start_iteration_count;
    PixelFactors best = profile.prior_mean;
    V best_energy = broadcast(kMaxEnergy);
    for (const auto& [labels, iteration_count] :
         {std::pair(kLitWhereBright, bright_iteration_count), std::pair(kAlwaysLit, options.always_lit_iteration_count),
          std::pair(kNeverLit, options.never_lit_iteration_count)}) {
        initialise_labels(profile, labels);
        PixelFactors factors = profile.prior_mean;
        for (int iteration = 0; iteration < iteration_count; ++iteration) {
            factors = update_factors(
                profile, factors, select_bin_stride(iteration, profile.daylight_bin_count, options.observation_model));
            compute_unary_costs(profile, factors);
            if (labels != kNeverLit) run_viterbi(profile, compute_transition_cost(profile));
        }
        keep_lower_energy(best, best_energy, factors, compute_energy(profile, factors).total);
    }
    return best;
}

/// Takes the final Gauss-Newton step from `initial`, on all bins, and writes `pixels` from `first_slot` on.
void finalise_pixels(PixelProfile& profile, const PixelFactors& initial, int first_slot,
                     std::vector<PixelFit>& pixels) {
    ParameterVectors precision{};
    const PixelFactors factors = update_factors(profile, initial, {}, &precision);
    compute_unary_costs(profile, factors);
    const PixelEnergy pixel_energy = compute_energy(profile, factors);
    const ParameterVectors values = convert_to_parameters(factors, profile.curves);
    for (int k = 0; k < kParameterCount; ++k) {
        scatter(values[k], first_slot, [&](int slot) -> float& { return pixels[slot].parameters[k]; });
        scatter(precision[k], first_slot, [&](int slot) -> float& { return pixels[slot].precision[k]; });
    }
    for (int c = 0; c < 3; ++c) {
        scatter(factors.skylight[c], first_slot, [&](int slot) -> float& { return pixels[slot].skylight[c]; });
        scatter(factors.sun_tint[c], first_slot, [&](int slot) -> float& { return pixels[slot].sun_tint[c]; });
    }
    scatter(pixel_energy.total, first_slot, [&](int slot) -> float& { return pixels[slot].energy; });
    scatter(pixel_energy.mean_squared_residual, first_slot,
            [&](int slot) -> float& { return pixels[slot].mean_squared_residual; });
}

}  // namespace

/// Implements fit_tile. The visibility is computed only if `fit.visibility` has bins.
void solve_factors_and_labels(const Tile& tile, const TileProfiles& profiles, const IlluminationCurves& curves,
                              const ParameterPrior& prior, const PixelFitOptions& options, TileFitMode mode,
                              TileFit& fit) {
    const int output_bin_count = fit.visibility.bin_count();
    PixelProfile profile(curves, prior, options);
    EvidenceVolume evidence(output_bin_count);
    // Indexed by bin and slot, with 255 for a confidence of 1.
    std::vector<PerSlot<std::uint8_t>> confidence_codes(output_bin_count);
    PerSlot<float> transition_costs{};
    for (int first_slot = 0; first_slot < kTilePixels; first_slot += kLanes) {
        if (!tile.has_any_pixel(first_slot, kLanes)) continue;
        load_profile(profile, tile, profiles, first_slot);
        store(compute_transition_cost(profile), &transition_costs[first_slot]);
        const PixelFactors best = run_multistart(profile, mode);
        compute_unary_costs(profile, best);
        run_viterbi(profile, compute_transition_cost(profile));
        finalise_pixels(profile, best, first_slot, fit.pixels);
        const V has_pixel =
            gather(first_slot, [&](int slot) { return tile.pixels[slot] != Tile::kNoPixel ? 1.0F : 0.0F; });
        for (int bin = 0; bin < output_bin_count; ++bin) {
            store(profile[bin].evidence * has_pixel, evidence.get_address(bin, first_slot));
            // The visibility holds only the measured sun fraction until the labels are final.
            store_bytes(clamp(profile[bin].sun_fraction, 0, 1) * broadcast(TileVisibility::kFullSunCode),
                        fit.visibility.get_codes(bin) + first_slot);
            store_bytes(profile[bin].confidence * broadcast(255), &confidence_codes[bin][first_slot]);
        }
    }
    if (output_bin_count == 0) return;

    // Label again with spatially filtered evidence, and blend each label with the measured sun fraction.
    const UnaryCostOptions unary_options = options.unary_cost;
    const V blend_per_code = broadcast(unary_options.sun_fraction_gain / 255);
    for (int first_slot = 0; first_slot < kTilePixels; first_slot += kLanes) {
        if (!tile.has_any_pixel(first_slot, kLanes)) continue;
        for (int bin = 0; bin < output_bin_count; ++bin) {
            profile[bin].evidence = tile.is_square ? evidence.load_filtered(bin, first_slot, unary_options)
                                                   : load(evidence.get_address(bin, first_slot));
        }
        run_viterbi(profile, load(&transition_costs[first_slot]));
        for (int bin = 0; bin < output_bin_count; ++bin) {
            std::uint8_t* codes = fit.visibility.get_codes(bin) + first_slot;
            const V label_code = profile[bin].lit * broadcast(TileVisibility::kFullSunCode);
            const V blend = clamp(load_bytes(&confidence_codes[bin][first_slot]) * blend_per_code, 0, 1);
            store_bytes(label_code + blend * (load_bytes(codes) - label_code) +
                            profile[bin].lit * broadcast(TileVisibility::kLitBit),
                        codes);
        }
    }
}

/// Implements fit_tile_with_visibility, for the labels in `fit.visibility`.
void solve_factors(const Tile& tile, const TileProfiles& profiles, const IlluminationCurves& curves,
                   const ParameterPrior& prior, const PixelFitOptions& options, TileFit& fit) {
    PixelProfile profile(curves, prior, options);
    for (int first_slot = 0; first_slot < kTilePixels; first_slot += kLanes) {
        if (!tile.has_any_pixel(first_slot, kLanes)) continue;
        load_profile(profile, tile, profiles, first_slot);
        initialise_labels(profile, InitialLabels::kNeverLit);
        for (int bin = 0; bin < profile.bin_count; ++bin) {
            profile[bin].lit = is_greater(load_bytes(fit.visibility.get_codes(bin) + first_slot),
                                          broadcast(TileVisibility::kFullSunCode));
        }
        PixelFactors factors = profile.prior_mean;
        for (int iteration = 0; iteration < options.fixed_label_iteration_count; ++iteration) {
            factors = update_factors(profile, factors);
            compute_unary_costs(profile, factors);
        }
        finalise_pixels(profile, factors, first_slot, fit.pixels);
    }
}

}  // namespace lume::timelapse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lume::timelapse {

HWY_EXPORT(solve_factors_and_labels);
HWY_EXPORT(solve_factors);

TileFit fit_tile(const Tile& tile, const TileProfiles& profiles, const IlluminationCurves& curves,
                 const ParameterPrior& prior, const PixelFitOptions& options, TileFitMode mode) {
    TileFit fit{.visibility = TileVisibility(mode == TileFitMode::kParametersOnly ? 0 : profiles.bin_count())};
    HWY_DYNAMIC_DISPATCH(solve_factors_and_labels)(tile, profiles, curves, prior, options, mode, fit);
    return fit;
}

TileFit fit_tile_with_visibility(const Tile& tile, const TileProfiles& profiles, const IlluminationCurves& curves,
                                 const ParameterPrior& prior, TileVisibility visibility,
                                 const PixelFitOptions& options) {
    TileFit fit{.visibility = std::move(visibility)};
    HWY_DYNAMIC_DISPATCH(solve_factors)(tile, profiles, curves, prior, options, fit);
    return fit;
}

TileFit TileSolver::operator()(const Tile& tile, const TileProfiles& profiles, const IlluminationCurves& curves,
                               const ParameterPrior& prior, TileFitMode mode) const {
    if (estimator == ShadowEstimator::kModel) return fit_tile(tile, profiles, curves, prior, options, mode);
    return fit_tile_with_visibility(tile, profiles, curves, prior,
                                    threshold_shadows(tile, profiles, options.shadow_threshold), options);
}

ParameterPrior make_global_prior(const IlluminationCurves& curves, const GlobalPriorOptions& options) {
    ParameterPrior prior;
    prior.precision[kLogRatio] = 1 / (curves.log_ratio_sigma * curves.log_ratio_sigma);
    prior.precision[kShift] = options.shift_precision;
    prior.precision[kTanTilt] = options.tan_tilt_precision;
    prior.precision[kLogSkylight] = options.log_skylight_precision;
    std::fill_n(&prior.precision[kFirstSkyTerm], shared::kSkyTermCount, options.sky_term_precision);
    for (PixelParameters& mean : prior.mean) {
        mean[kShift] = curves.centre_hour_angle;
        mean[kLogSkylight] = curves.median_log_skylight;
    }
    return prior;
}

}  // namespace lume::timelapse
#endif
