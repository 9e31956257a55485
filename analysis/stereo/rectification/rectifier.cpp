#include "analysis/stereo/rectification/rectifier.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <glm/common.hpp>
#include <vector>

#include "analysis/common/opencv_view.h"
#include "engine/core/parallel.h"
#include "engine/core/vectorised.h"

namespace lume::stereo {
namespace {

struct PlaneBounds {
    glm::vec2 min{FLT_MAX};
    glm::vec2 max{-FLT_MAX};
};

/// Returns the bounding box of the warped image's corners and edge midpoints, cropped to `max_extent_ratio`.
PlaneBounds compute_plane_bounds(const RectifyingWarp& warp, float max_extent_ratio) {
    PlaneBounds bounds;
    for (const float v : {0.0F, 1.0F, 2.0F}) {
        for (const float u : {0.0F, 1.0F, 2.0F}) {
            const glm::vec2 point = warp.to_plane(warp.centre * glm::vec2(u, v));
            bounds = {glm::min(bounds.min, point), glm::max(bounds.max, point)};
        }
    }
    const glm::vec2 centre = warp.to_plane(warp.centre);
    const glm::vec2 max_half_extent = max_extent_ratio * warp.centre;
    return {glm::max(bounds.min, centre - max_half_extent), glm::min(bounds.max, centre + max_half_extent)};
}

bool is_identity_warp(const RectifyingWarp& warp, float tolerance_px) {
    return std::ranges::all_of(std::array{glm::vec2(0), warp.centre, 2.0F * warp.centre}, [&](glm::vec2 pixel) {
        return glm::distance(warp.to_plane(pixel), pixel - warp.centre) < tolerance_px;
    });
}

}  // namespace

Rectifier::Rectifier(const analysis::Stereo<RectifyingWarp>& warps, Size source_size, float scale,
                     const RectifierOptions& options)
    : warps_(warps),
      alignment_shift_(warps[analysis::kRight].to_plane(warps[analysis::kRight].centre).x -
                       warps[analysis::kLeft].to_plane(warps[analysis::kLeft].centre).x),
      source_size_(source_size),
      scale_(scale),
      options_(options),
      size_(source_size) {
    if (scale == 1 && is_identity_warp(warps[analysis::kLeft], options.identity_tolerance_px) &&
        is_identity_warp(warps[analysis::kRight], options.identity_tolerance_px)) {
        valid_masks_.fill(Image<std::uint8_t>(source_size, 255));
        return;
    }
    const analysis::Stereo<PlaneBounds> bounds{compute_plane_bounds(warps[analysis::kLeft], options.max_extent_ratio),
                                               compute_plane_bounds(warps[analysis::kRight], options.max_extent_ratio)};
    // Rows that only one eye covers cannot be matched, so they are cropped.
    const float top = std::max(bounds[analysis::kLeft].min.y, bounds[analysis::kRight].min.y);
    const float height = std::max(std::min(bounds[analysis::kLeft].max.y, bounds[analysis::kRight].max.y) - top, 0.0F);
    const float width = std::max(bounds[analysis::kLeft].max.x - bounds[analysis::kLeft].min.x,
                                 bounds[analysis::kRight].max.x - bounds[analysis::kRight].min.x);
    size_ = {cvRound(width * scale) + 1, cvRound(height * scale) + 1};

    // The tables address the downsampled source, since bilinear remapping alone would alias.
    const Size downsampled_size = scale_size(source_size, scale);
    const glm::vec2 downsampled_from_source =
        glm::vec2(downsampled_size.width, downsampled_size.height) / glm::vec2(source_size.width, source_size.height);
    parallel_for(2, [&](int eye) {
        origins_[eye] = {bounds[eye].min.x, top};
        Image<glm::vec2> positions(size_);
        for (int y = 0; y < size_.height; ++y) {
            for (int x = 0; x < size_.width; ++x) {
                const glm::vec2 pixel = warps[eye].to_pixel(origins_[eye] + glm::vec2(x, y) / scale);
                positions(x, y) = (pixel + 0.5F) * downsampled_from_source - 0.5F;
            }
        }
        valid_masks_[eye] = Image<std::uint8_t>(size_);
        cv::inRange(analysis::as_mat(positions), cv::Scalar(-0.5, -0.5),
                    cv::Scalar(downsampled_size.width - 0.5, downsampled_size.height - 0.5),
                    analysis::as_mat(valid_masks_[eye]));
        RemapTable& table = remap_tables_[eye];
        table = {Image<glm::i16vec2>(size_), Image<std::uint16_t>(size_)};
        cv::convertMaps(analysis::as_mat(positions), cv::noArray(), analysis::as_mat(table.integer_part),
                        analysis::as_mat(table.fraction_index), CV_16SC2);
    });
}

RectifiedPair Rectifier::rectify_pair(const StereoPair& pair) const {
    if (is_identity()) return {pair, valid_masks_};
    RectifiedPair result{.valid_masks = valid_masks_};
    parallel_for(2, [&](int eye) {
        const Image<Rgb8> downsampled =
            scale_ < 1 ? analysis::downsample_image(pair[eye], scale_size(source_size_, scale_)) : Image<Rgb8>();
        result.images[eye] = Image<Rgb8>(size_);
        const RemapTable& table = remap_tables_[eye];
        cv::remap(analysis::as_mat(scale_ < 1 ? downsampled : pair[eye]), analysis::as_mat(result.images[eye]),
                  analysis::as_mat(table.integer_part), analysis::as_mat(table.fraction_index), cv::INTER_LINEAR,
                  cv::BORDER_REPLICATE);
    });
    return result;
}

float Rectifier::to_rectified_disparity(float plane_disparity) const {
    return (plane_disparity - origins_[analysis::kLeft].x + origins_[analysis::kRight].x) * scale_;
}

float Rectifier::to_plane_disparity(float rectified_disparity) const {
    return rectified_disparity / scale_ + origins_[analysis::kLeft].x - origins_[analysis::kRight].x;
}

Image<Rgb8> Rectifier::align_right_image(const Image<Rgb8>& right) const {
    Image<glm::vec2> positions(source_size_);
    for (int y = 0; y < source_size_.height; ++y) {
        for (int x = 0; x < source_size_.width; ++x) {
            positions(x, y) = warps_[analysis::kRight].to_pixel(warps_[analysis::kLeft].to_plane(glm::vec2(x, y)) +
                                                                glm::vec2(alignment_shift_, 0));
        }
    }
    Image<Rgb8> result(source_size_);
    cv::remap(analysis::as_mat(right), analysis::as_mat(result), analysis::as_mat(positions), cv::noArray(),
              cv::INTER_CUBIC, cv::BORDER_REFLECT);
    return result;
}

LUME_VECTORISED void Rectifier::unrectify_row(const analysis::DisparityMap& map, analysis::Eye eye, int y,
                                              analysis::DisparityMap& result) const {
    const auto sign = static_cast<float>(analysis::get_disparity_sign(eye));
    const float shift = eye == analysis::kRight ? alignment_shift_ : 0;
    const float discontinuity_px = options_.discontinuity_px;
    const glm::vec2 last_pixel(size_.width - 1, size_.height - 1);
    const int width = source_size_.width;
    // The aligned right image has the left eye's warp.
    const RectifyingWarp reference_warp = warps_[analysis::kLeft];
    const RectifyingWarp other_warp = warps_[analysis::get_other_eye(eye)];
    // The three loops are separate so that the first and the last vectorise.
    std::vector<float> plane_x(width);
    std::vector<float> plane_y(width);
    for (int x = 0; x < width; ++x) {
        const glm::vec2 point = reference_warp.to_plane(glm::vec2(x, y));
        plane_x[x] = point.x + shift;
        plane_y[x] = point.y;
    }
    for (int x = 0; x < width; ++x) {
        const glm::vec2 position =
            glm::clamp((glm::vec2(plane_x[x], plane_y[x]) - origins_[eye]) * scale_, glm::vec2(0), last_pixel);
        const glm::ivec2 low(position);
        const glm::ivec2 high = glm::min(low + 1, glm::ivec2(last_pixel));
        const glm::ivec2 nearest(position + 0.5F);
        const glm::vec2 fraction = position - glm::vec2(low);
        const Image<float>& source = map.disparity;
        const float bilinear_value =
            glm::mix(glm::mix(source(low.x, low.y), source(high.x, low.y), fraction.x),
                     glm::mix(source(low.x, high.y), source(high.x, high.y), fraction.x), fraction.y);
        const float nearest_value = source(nearest.x, nearest.y);
        const bool is_continuous = std::abs(bilinear_value - nearest_value) < discontinuity_px;
        plane_x[x] += sign * to_plane_disparity(is_continuous ? bilinear_value : nearest_value);
        result.sigma(x, y) = map.sigma(nearest.x, nearest.y) / scale_;
    }
    float* disparity = &result.disparity(0, y);
    for (int x = 0; x < width; ++x) {
        disparity[x] = sign * (other_warp.to_pixel({plane_x[x], plane_y[x]}).x - static_cast<float>(x));
    }
}

analysis::DisparityMap Rectifier::unrectify_disparity(analysis::DisparityMap map, analysis::Eye eye) const {
    if (is_identity()) return map;
    analysis::DisparityMap result{Image<float>(source_size_), Image<float>(source_size_)};
    parallel_for(source_size_.height, [&](int y) { unrectify_row(map, eye, y, result); });
    return result;
}

}  // namespace lume::stereo
