#pragma once

#include <array>
#include <span>
#include <vector>

#include "analysis/timelapse/pixel_fit/tile_fit.h"
#include "analysis/timelapse/preprocess/binned_sequence.h"
#include "analysis/timelapse/shadows/edge_codec.h"

namespace lume::timelapse {

/// The loss on linear residuals that approximates the error visible on an sRGB display.
struct DisplayLossOptions {
    /// Linear intensity added before inverting, which bounds the weight of black.
    float intensity_offset = 0.006F;
    /// Display-weighted squared residual, summed over the channels, that quarters a sample's weight.
    float outlier_threshold = 1;
};

/// Returns the weight of a squared residual at linear `intensity`: about the squared slope of the sRGB curve.
[[nodiscard]] inline glm::vec3 compute_display_weight(glm::vec3 intensity, const DisplayLossOptions& options = {}) {
    return 1.0F / (intensity + options.intensity_offset);
}

/// Returns the Geman-McClure weight, from 0 to 1, of `residual` under the display weight `weight`. It falls steeply so
/// that the extra terms do not fit transient occluders.
[[nodiscard]] inline float compute_inlier_weight(glm::vec3 weight, glm::vec3 residual,
                                                 const DisplayLossOptions& options = {}) {
    const float root = options.outlier_threshold / (options.outlier_threshold + glm::dot(weight, residual * residual));
    return root * root;
}

/// Refinement of the time and width of shadow edges.
struct EdgeRefinementOptions {
    /// Alternations between the edges and the weights.
    int pass_count = 2;
    /// Gauss-Newton steps on the edges in each pass.
    int iteration_count = 2;
    /// An edge moves only if the loss falls by this fraction of the pixel's loss, plus `min_absolute_gain`.
    float min_relative_gain = 0.002F;
    float min_absolute_gain = 1e-5F;
    /// Damping of the time and of the width, in multiples of that minimum gain per squared edge width.
    float time_damping = 8;
    float width_damping = 2;
    /// Bounds of one step, in edge widths.
    float max_time_change = 0.3F;
    float min_width_change = -0.4F;
    float max_width_change = 0.8F;
    /// Largest edge width, in shadow span steps.
    float max_width_steps = 840;
    /// A bin's weight is scaled by clamp(grazing_slope * shading - grazing_offset, 0, 1). Under grazing sunlight an
    /// edge would otherwise follow changes of interreflection, and cause speckle.
    float grazing_slope = 5;
    float grazing_offset = 0.4F;
};

/// Prior precisions are in multiples of the pixel's residual variance, which combines model error and noise.
struct WeightFitOptions {
    DisplayLossOptions loss;
    EdgeRefinementOptions edge_refinement;
    /// Contribution of sensor noise to that variance, in display-weighted loss per bin.
    float noise_loss_per_bin = 2e-6F;
    /// Toward the surface's sunlight-to-skylight ratio.
    float ratio_precision = 8;
    /// Toward the chromaticity of the skylight image, for the sunlight image.
    float tint_precision = 8;
    /// Toward the current skylight image.
    float skylight_damping = 0.1F;
    /// A further precision toward it, times the shade prior's weight, which rises where the separation is uncertain.
    float shade_prior_precision = 20;
    /// Toward the surface's sky term weights.
    float sky_term_precision = 5;
    /// Toward 0, for the sun and glow term weights, which have unit variance.
    float sun_term_precision = 2;
    float glow_term_precision = 0.4F;
    /// A further ridge on those weights, in display-weighted loss per bin.
    float extra_term_ridge_per_bin = 2e-5F;
    /// Bounds of the factor by which one step scales a channel of either image.
    float min_image_scale = 0.2F;
    float max_image_scale = 5;
};

/// The factors of one pixel in which the model is linear: the weights W of Sunkavalli et al. 2007, equation 4.
struct PixelWeights {
    glm::vec3 skylight{0};
    glm::vec3 sunlight{0};
    std::array<float, shared::kTermCount> terms{};
};

/// The per-pixel results of the surface fit, which initialise and regularise the weight fit.
struct SurfaceMaps {
    /// From the tile fit.
    Image<glm::vec3> skylight;
    /// The prior mean of the sunlight image, which determines it where the footage does not.
    Image<glm::vec3> sunlight;
    /// Smoothed over each surface. Shift and tilt are final; the others are prior means.
    Image<PixelParameters> parameters;
};

/// The inputs of the weight fit that all tiles share.
struct WeightFitProblem {
    const IlluminationCurves& curves;
    const SurfaceMaps& surfaces;
    std::span<const TimeBin> bins;
    const ObservationModelOptions& observation_model;
    const WeightFitOptions& options;
};

/// Returns the weights of each slot of `tile`. With the shadows exactly as `scene` stores them, it minimises
///   sum_t geman_mcclure(display weight(t) |F(t) - model(t)|^2) + the priors of WeightFitOptions
/// by reweighted Gauss-Newton steps. The priors let the extra terms correct the model without replacing it.
[[nodiscard]] std::vector<PixelWeights> fit_weights(const Tile& tile, const TileProfiles& profiles,
                                                    const WeightFitProblem& problem,
                                                    const scene::TimelapseScene& scene);

/// As fit_weights, and also refines the times and widths of the tile's shadow edges in `scene`.
[[nodiscard]] std::vector<PixelWeights> fit_weights_and_edges(const Tile& tile, const TileProfiles& profiles,
                                                              const WeightFitProblem& problem,
                                                              const EdgeCodecOptions& codec_options,
                                                              scene::TimelapseScene& scene);

}  // namespace lume::timelapse
