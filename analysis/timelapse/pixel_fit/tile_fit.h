#pragma once

#include <array>
#include <vector>

#include "analysis/timelapse/illumination/curves.h"
#include "analysis/timelapse/pixel_fit/pixel_fit_options.h"
#include "analysis/timelapse/preprocess/tile.h"
#include "analysis/timelapse/shadows/tile_visibility.h"

namespace lume::timelapse {

/// Indices of the per-pixel unknowns that vary smoothly over a surface.
enum PixelParameter : int {
    /// Log of the sunlight-to-skylight ratio.
    kLogRatio,
    /// Hour angle of the normal, in radians.
    kShift,
    /// Tangent of the declination of the normal.
    kTanTilt,
    /// Log of the skylight intensity. It varies with the albedo, so its prior only ranks candidate solutions and does
    /// not enter the regression.
    kLogSkylight,
    /// Weights of the sky terms, less the part that the shift predicts.
    kFirstSkyTerm,
    kParameterCount = kFirstSkyTerm + shared::kSkyTermCount
};
/// kParameterCount, rounded up to a whole SIMD vector.
inline constexpr int kPaddedParameterCount = 8;
using PixelParameters = std::array<float, kPaddedParameterCount>;

/// Independent Gaussian priors on the parameters of each pixel of a tile.
struct ParameterPrior {
    PerSlot<PixelParameters> mean{};
    PixelParameters precision{};
};

/// The solution for one pixel. Its sunlight is skylight * exp(parameters[kLogRatio]) * sun_tint.
struct PixelFit {
    glm::vec3 skylight{0};
    PixelParameters parameters{};
    /// Chromaticity of the sunlight relative to the skylight; near 1.
    glm::vec3 sun_tint{1};
    /// Inverse variance of each parameter from the profile alone, without the prior.
    PixelParameters precision{};
    /// The energy E of fit_tile: -2 log probability, up to a constant.
    float energy = 0;
    /// Mean over the bins of the normalised squared residual, truncated at the outlier threshold.
    float mean_squared_residual = 0;
};

struct TileFit {
    std::vector<PixelFit> pixels = std::vector<PixelFit>(kTilePixels);
    TileVisibility visibility;
};

/// Selects how much work a tile fit does.
enum class TileFitMode {
    /// The prior mean may be far from the solution.
    kColdStart,
    /// As kColdStart, but the returned visibility may have no bins.
    kParametersOnly,
    /// The prior mean is near the solution, so fewer iterations run.
    kWarmStart
};

/// The per-pixel half of alternating constrained least squares (Sunkavalli et al. 2007, section 5), with the shadow
/// function as a further unknown. For fixed `curves` each pixel's factors and binary labels S(t) minimise
///   E = sum_t huber(|F(t) - Wsky sky(t) - S(t) Wsun G(t) shading(t)|^2 / variance(t))
///       + transition energy(S) + shadow energy(S) + sum_k precision_k (parameter_k - mean_k)^2.
/// It alternates a reweighted Gauss-Newton step on all factors, shift included, with a two-state Viterbi labelling.
/// Both work on surrogates of E. The paper's threshold cannot distinguish a pixel that is always lit from one that is
/// never lit, so the alternation runs from three labellings (lit where bright, always, never) and E selects the result.
[[nodiscard]] TileFit fit_tile(const Tile& tile, const TileProfiles& profiles, const IlluminationCurves& curves,
                               const ParameterPrior& prior, const PixelFitOptions& options, TileFitMode mode);

/// Fits the same factors with the labels fixed to those of `visibility`.
[[nodiscard]] TileFit fit_tile_with_visibility(const Tile& tile, const TileProfiles& profiles,
                                               const IlluminationCurves& curves, const ParameterPrior& prior,
                                               TileVisibility visibility, const PixelFitOptions& options);

/// Returns the prior for pixels whose neighbours are unknown, centred on the statistics in `curves`.
[[nodiscard]] ParameterPrior make_global_prior(const IlluminationCurves& curves, const GlobalPriorOptions& options);

enum class ShadowEstimator {
    /// Viterbi labelling, scored by the fitted model.
    kModel,
    /// The intensity threshold of Sunkavalli et al. 2007, section 4.
    kPaper
};

/// Solves one tile's shadows and factors for fixed curves, with the selected estimator.
struct TileSolver {
    ShadowEstimator estimator = ShadowEstimator::kModel;
    PixelFitOptions options;

    [[nodiscard]] TileFit operator()(const Tile& tile, const TileProfiles& profiles, const IlluminationCurves& curves,
                                     const ParameterPrior& prior, TileFitMode mode = TileFitMode::kColdStart) const;
};

}  // namespace lume::timelapse
