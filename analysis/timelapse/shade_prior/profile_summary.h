#pragma once

#include <array>
#include <span>
#include <vector>

#include "analysis/timelapse/illumination/curves.h"
#include "analysis/timelapse/preprocess/tile.h"

namespace lume::timelapse {

struct ProfileSummaryOptions {
    /// The sunny bins are averaged into at most this many slices.
    int max_slice_count = 20;
    /// A bin is used if its daylight weight exceeds `min_daylight_weight`, and its sun-to-sky ratio exceeds
    /// `min_sun_fraction` of the `typical_sun_quantile` of that ratio. A cloud over the sun is then no shadow crossing.
    float min_daylight_weight = 0.5F;
    float min_sun_fraction = 0.3F;
    double typical_sun_quantile = 0.6;
    /// Linear intensity added before taking logs, which bounds the noise of dark pixels.
    float intensity_offset = 0.004F;
    /// The interval over which a jump is measured, as a fraction of the slices.
    float jump_interval_fraction = 0.15F;
    /// The bright and the dim state consist of the slices within this fraction of the pixel's range from its extremes.
    float state_range_fraction = 0.3F;
    /// A pixel's weight rises from 0 to 1 between these linear intensities, which excludes letterbox bars.
    float black_intensity = 0.002F;
    float valid_intensity = 0.005F;
};

/// Model-free statistics of one appearance profile. Colours are natural logs of (linear RGB + offset) / sky curve, so
/// that the colour of a shadowed pixel is the log of its skylight image.
struct ProfileSummary {
    glm::vec3 log_bright{0};
    glm::vec3 log_dim{0};
    glm::vec3 log_mean{0};
    /// The largest change of log intensity that neither the sky curve nor the sun curve explains.
    float log_jump = 0;
    /// Mean position between the dim and the bright extreme, from 0 to 1.
    float bright_fraction = 0;
    /// Number of slices in the dim state.
    float dim_slice_count = 0;
    /// Near 0 for black pixels and 1 for the rest. Exactly 0 where there is no profile, as in the sky.
    float weight = 0;
    /// The mean colour as shot.
    Rgb8 mean_codes{0};
};

/// Reduces appearance profiles to a ProfileSummary each, over the bins in which the sun shines.
class ProfileSummariser {
public:
    /// `curves` must have their sunny flags set.
    ProfileSummariser(const IlluminationCurves& curves, const ProfileSummaryOptions& options);

    [[nodiscard]] int slice_count() const { return static_cast<int>(slices_.size()); }
    /// ProfileSummaryOptions::intensity_offset in the units of the skylight image.
    [[nodiscard]] glm::vec3 get_skylight_offset() const { return options_.intensity_offset / glm::exp(mean_log_sky_); }

    /// Returns one summary per slot. There must be at least one slice.
    [[nodiscard]] std::vector<ProfileSummary> summarise_tile(const Tile& tile, const TileProfiles& profiles) const;

private:
    struct TimeSlice {
        std::vector<int> bins;
        /// Means over the bins of log(sky) and of log(1 + sun / sky).
        glm::vec3 log_sky{0};
        glm::vec3 log_sun_gain{0};
    };

    /// `log_colours` has one entry per slice; `intensities` is scratch memory of the same length.
    [[nodiscard]] ProfileSummary summarise_pixel(std::span<const glm::vec3> log_colours,
                                                 std::span<float> intensities) const;

    ProfileSummaryOptions options_;
    std::vector<TimeSlice> slices_;
    glm::vec3 mean_log_sky_{0};
    glm::vec3 mean_log_sun_gain_{0};
    std::array<float, kSrgbCodeCount> log_table_{};
};

}  // namespace lume::timelapse
