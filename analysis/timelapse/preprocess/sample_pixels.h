#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "analysis/timelapse/pixel_fit/tile_fit.h"
#include "analysis/timelapse/preprocess/binned_sequence.h"

namespace lume::timelapse {

/// Unknowns of the sky in one bin and channel: the skylight curve and the extra sky terms.
inline constexpr int kSkyUnknownCount = 1 + shared::kSkyTermCount;

struct SamplePixelOptions {
    /// A pixel's confidence rises from 0 to 1 between these precisions of its log sun-to-sky ratio.
    float zero_confidence_precision = 5;
    float full_confidence_precision = 40;
    /// The sun-to-sky ratio at which a pixel's contrast weight saturates.
    float max_weighted_ratio = 3;
    /// Weight in the sky fit of a lit observation, per unit of confidence.
    float lit_weight = 0.02F;
    /// Weight in the sky fit of an observation of a pixel that is never lit.
    float never_lit_weight = 0.05F;
    /// Weight in the sky fit of any other shadowed observation, to which the confidence is added.
    float shadow_base_weight = 0.1F;
    /// A shadow interval's weight rises from `gradual_shadow_weight` to 1 as the brightness ratio across its sharper
    /// transition rises from `min_step_ratio` to `full_step_ratio`.
    float gradual_shadow_weight = 0.03F;
    float min_step_ratio = 1.25F;
    float full_step_ratio = 1.8F;
    /// Linear light added to both sides of that ratio, to limit noise in dark pixels.
    float brightness_offset = 0.002F;
    /// A transition's radius, in bins, is 1 + min(daylight bins, `max_daylight_bins`) / `daylight_bins_per_radius`.
    float max_daylight_bins = 160;
    float daylight_bins_per_radius = 50;
    /// An observation at a transition is penumbra if its visibility is within this distance of 0.5.
    float penumbra_half_width = 0.3F;
};

/// One sample pixel's factors, in the form that the curve update of ACLS reads.
struct SamplePixel {
    /// Wsky and Wsun, in linear light.
    glm::vec3 skylight{0};
    glm::vec3 sunlight{0};
    /// Ratio of sunlight to skylight, and the same limited to SamplePixelOptions::max_weighted_ratio.
    float sun_to_sky_ratio = 1;
    float clamped_ratio = 1;
    /// cos(shift), sin(shift) and tan(tilt).
    glm::vec3 normal{0};
    /// Coefficient of each sky unknown, the first of which is 1, and its posterior variance.
    std::array<float, kSkyUnknownCount> sky_weights{1};
    std::array<float, kSkyUnknownCount> sky_variances{};
    /// Near 1 for a pixel observed both lit and shadowed, which determines its sun-to-sky ratio; otherwise near 0.
    float confidence = 0;
    /// Twice the negative log probability of the pixel's fit, up to a constant.
    float cost = 0;

    /// Favours deep shadows: sunlight that is mislabelled as shadow biases a shallow shadow far more than a deep one.
    [[nodiscard]] float get_contrast_weight() const { return clamped_ratio * clamped_ratio; }
};

/// One sample pixel in one bin.
struct Observation {
    /// Weight in the fit of the sky curves: an entry of the confidence matrix C (Sunkavalli et al. 2007, section 5).
    float sky_fit_weight = 0;
    Rgb8 colour;
    enum class State : std::uint8_t { kShadow, kLit, kPenumbra } state = State::kShadow;
};

struct SolvedSamples {
    std::vector<SamplePixel> pixels;
    /// One column per sample pixel, and one row per bin.
    Image<Observation> observations;
};

/// The per-pixel step of ACLS: runs `solve_tile` on the first `tile_count` sample tiles with `curves` fixed, and
/// weights the observations for the next curve update.
[[nodiscard]] SolvedSamples solve_sample_pixels(const BinnedSequence& sequence, const IlluminationCurves& curves,
                                                const TileSolver& solve_tile, int tile_count,
                                                const SamplePixelOptions& options = {});

}  // namespace lume::timelapse
