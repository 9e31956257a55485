#pragma once

#include <cstdint>
#include <glm/ext/vector_int2_sized.hpp>
#include <glm/vec2.hpp>

#include "analysis/stereo/rectification/stereo_rig.h"
#include "analysis/stereo/stereo_types.h"

namespace lume::stereo {

struct RectifierOptions {
    /// Strong distortion moves the corners far out, so the rectified image is cropped to this multiple of the source's
    /// extent.
    float max_extent_ratio = 1.3F;
    /// A warp that moves no pixel this far is treated as the identity, and the images are not resampled.
    float identity_tolerance_px = 0.01F;
    /// Where bilinear and nearest-neighbour disparity differ by this many rectified pixels, the nearest is used:
    /// interpolating across a discontinuity would invent a surface.
    float discontinuity_px = 0.5F;
};

/// Resamples images onto a rig's rectified plane, and maps disparities back to the source images.
class Rectifier {
public:
    /// `scale` is in rectified pixels per plane unit, and at most 1.
    Rectifier(const analysis::Stereo<RectifyingWarp>& warps, Size source_size, float scale,
              const RectifierOptions& options);

    /// The size of the rectified images.
    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] RectifiedPair rectify_pair(const StereoPair& pair) const;

    /// Convert between x_left - x_right on the plane and disparity in the rectified images.
    [[nodiscard]] float to_rectified_disparity(float plane_disparity) const;
    [[nodiscard]] float to_plane_disparity(float rectified_disparity) const;

    /// Warps `right` to the left camera's distortion and orientation, so that the pair can be viewed stereoscopically.
    [[nodiscard]] Image<Rgb8> align_right_image(const Image<Rgb8>& right) const;

    /// Resamples `map` at the source pixels of `eye`, with disparity as the difference in x between the source images.
    /// For the right eye, the pixels are those of align_right_image().
    [[nodiscard]] analysis::DisparityMap unrectify_disparity(analysis::DisparityMap map, analysis::Eye eye) const;

private:
    /// The source position of each rectified pixel, in cv::remap()'s fixed-point format.
    struct RemapTable {
        Image<glm::i16vec2> integer_part;
        Image<std::uint16_t> fraction_index;
    };

    [[nodiscard]] bool is_identity() const { return remap_tables_[analysis::kLeft].integer_part.empty(); }
    void unrectify_row(const analysis::DisparityMap& map, analysis::Eye eye, int y,
                       analysis::DisparityMap& result) const;

    analysis::Stereo<RectifyingWarp> warps_;
    /// The shift in x on the plane from the aligned right image to the source one. It keeps the image centre fixed.
    float alignment_shift_;
    Size source_size_;
    float scale_;
    RectifierOptions options_;
    Size size_;
    /// The plane coordinates of each eye's rectified pixel (0, 0).
    analysis::Stereo<glm::vec2> origins_{};
    /// Empty if rectification is the identity.
    analysis::Stereo<RemapTable> remap_tables_;
    analysis::Stereo<Image<std::uint8_t>> valid_masks_;
};

}  // namespace lume::stereo
