#pragma once

#include "analysis/timelapse/shade_prior/profile_summary.h"

namespace lume::timelapse {

struct AirlightOptions {
    /// The grid on which the dark channel is measured. Each cell also includes its left and right neighbours.
    Size grid_size{8, 48};
    /// The quantile of a cell's dim colours that counts as its darkest.
    double dark_quantile = 0.02;
    /// A cell is measured if it has at least this many valid pixels, as a fraction of one cell's area.
    float min_coverage = 0.5F;
    /// The part of the darkest colour that is airlight. The rest is the surface's own light.
    float dark_fraction = 0.7F;
    /// Upper bound of a pixel's airlight, as a fraction of its own darkest colour.
    float max_pixel_fraction = 0.8F;
    /// Upper bound of the factor by which removing the airlight is taken to increase a pixel's log contrast.
    float max_contrast_gain = 3;
};

/// Estimates the light that haze and veiling glare add to each pixel, in the units of the skylight image. It uses the
/// dark channel prior: any large region contains a surface that is nearly black. Distance grows toward the horizon, so
/// the airlight is constrained not to increase downward; a bright, uniform foreground is then not taken for haze.
/// `skylight_offset` is ProfileSummariser::get_skylight_offset().
[[nodiscard]] Image<glm::vec3> estimate_airlight(const Image<ProfileSummary>& summaries, glm::vec3 skylight_offset,
                                                 const AirlightOptions& options);

/// Subtracts `airlight`, from estimate_airlight, from the colours of `summary`, and deepens its jump accordingly.
void remove_airlight(ProfileSummary& summary, glm::vec3 airlight, const AirlightOptions& options);

}  // namespace lume::timelapse
