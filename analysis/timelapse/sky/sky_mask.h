#pragma once

#include <cstddef>
#include <cstdint>

#include "analysis/timelapse/preprocess/reference_frames.h"
#include "analysis/timelapse/sky/sky_cut.h"
#include "analysis/timelapse/sky/skyline.h"
#include "analysis/timelapse/sky/static_edges.h"

namespace lume::timelapse {

/// Colours are log(sRGB + `log_offset`), with sRGB from 0 to 1. Edge strengths are that unit per thumbnail pixel.
struct SkyMaskOptions {
    /// Limits the amplification of noise in dark pixels.
    float log_offset = 0.06F;
    /// Pixels at or below this sRGB value, such as letterbox bars, are excluded from region statistics.
    float black_level = 0.05F;
    /// The band-pass filter is a 3x3 Gaussian of this sigma minus its box mean of this width, in pixels.
    double band_pass_sigma_pixels = 0.7;
    int band_pass_box_pixels = 7;

    /// A pixel is smooth below `smoothness_gain` times the `smoothness_quantile` of the persistent edge strength in
    /// the upper half of the image. That threshold is clamped to the range below.
    float smoothness_gain = 2.5F;
    double smoothness_quantile = 0.15;
    float min_smoothness_threshold = 0.007F;
    float max_smoothness_threshold = 0.014F;

    /// A seed region is larger than the image area over this, and starts within the image height over this of the top.
    std::size_t seed_area_divisor = 250;
    int seed_top_divisor = 4;
    /// A region's score is its blue-minus-red excess over the ground plus its brightness excess. A positive brightness
    /// excess has this weight.
    float brightness_weight = 0.5F;
    /// A seed's score exceeds both this value and this fraction of the best score.
    float min_seed_score = 0.12F;
    float min_relative_seed_score = 0.65F;
    /// A seed starts no more than the image height over this below the highest seed. A lower region may be a blue roof
    /// or a lake, so it must pass the similarity test instead.
    int seed_top_spread_divisor = 16;

    /// A region joins the sky below this RMS colour difference, over time, from the nearest sky.
    float max_similar_difference = 0.085F;
    /// Something between the two must also differ from that sky by this multiple of that difference. A hazy hill or a
    /// white roof adjoins the sky directly, and a gap between buildings does not.
    float min_occluder_contrast_ratio = 5;
    int similarity_iteration_count = 2;

    /// An edge above this consistency and this strength is traced at full resolution even if the cut includes it in the
    /// sky, as it does a mast or a wire.
    float min_thin_structure_consistency = 0.6F;
    float min_thin_structure_strength = 0.02F;
    /// So is any pixel above this strength. A pale wall's outline is inconsistent if it changes sign during the day.
    float max_cloud_strength = 0.04F;

    /// Sensors and codecs often corrupt the outermost columns. The sky is extended over a left and right margin of the
    /// longer image side over this.
    int border_divisor = 150;

    /// Codes of a user's mask that mean ground and sky. JPEG compression moves them away from 0 and 255.
    float user_mask_black_code = 16;
    float user_mask_white_code = 239;

    StaticEdgeOptions static_edges;
    SkyCutOptions cut;
    SkylineOptions skyline;
};

/// Returns each pixel's sky coverage: 255 for sky, 0 for ground, and intermediate on the skyline. All 0 if no sky is
/// visible. Sunkavalli et al. 2007 (section 4) select the mask manually. Here the seeds are regions that have no
/// persistent edges, start near the top, and are brighter or bluer than the ground. Gaps between buildings are added
/// if their colour follows the adjacent sky's over time. cut_sky_region extends and trims the seeds at thumbnail
/// resolution, and trace_skyline refines that boundary at full resolution.
[[nodiscard]] Image<std::uint8_t> detect_sky_mask(const ReferenceFrames& reference, const SkyMaskOptions& options);

/// Converts `user_mask`, white for sky, to sky coverage at `frame_size`. Throws if the aspect ratios differ.
[[nodiscard]] Image<std::uint8_t> convert_user_sky_mask(const Image<Rgb8>& user_mask, Size frame_size,
                                                        const SkyMaskOptions& options);

}  // namespace lume::timelapse
