#include "analysis/stereo/rectification/corner_matches.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <opencv2/features2d.hpp>
#include <optional>
#include <ranges>
#include <tuple>

#include "analysis/common/opencv_view.h"
#include "engine/core/parallel.h"
#include "engine/core/vectorised.h"
#include "engine/math/least_squares.h"

namespace lume::stereo {
namespace {

/// ORB's sampling pattern is defined for this patch, so corners keep half of it away from the image's border.
constexpr float kOrbPatchSidePx = 31;
constexpr int kOrbBorderPx = 16;
/// OpenCV's default. It has no effect with one pyramid level.
constexpr float kOrbPyramidScale = 1.2F;
using OrbDescriptor = std::array<std::uint64_t, 4>;

/// The side of the Lucas-Kanade window. A patch adds a border of one pixel for central differences.
constexpr int kAlignmentWindowPx = 13;
constexpr int kAlignmentPatchPx = kAlignmentWindowPx + 2;
using AlignmentPatch = cv::Matx<float, kAlignmentPatchPx, kAlignmentPatchPx>;

struct Corners {
    std::vector<cv::KeyPoint> points;
    /// One OrbDescriptor per row.
    cv::Mat descriptors;
};

/// Returns the strongest corner in each of about `cell_count` grid cells, so that weakly textured regions contribute.
Corners detect_corners(const Image<std::uint8_t>& grey, int cell_count, const CornerMatchOptions& options) {
    const int side =
        std::max(options.min_cell_side_px, cvRound(std::sqrt(static_cast<double>(grey.size().area()) / cell_count)));
    cv::Mat response;
    cv::cornerMinEigenVal(analysis::as_mat(grey), response, options.corner_window_px);
    cv::Mat local_max;
    cv::dilate(response, local_max, cv::Mat());
    Corners corners;
    for (int top = kOrbBorderPx; top + side <= grey.height() - kOrbBorderPx; top += side) {
        for (int left = kOrbBorderPx; left + side <= grey.width() - kOrbBorderPx; left += side) {
            cv::KeyPoint best({}, kOrbPatchSidePx, 0, options.min_corner_response);
            for (int y = top; y < top + side; ++y) {
                for (int x = left; x < left + side; ++x) {
                    const float value = response.at<float>(y, x);
                    if (value <= best.response || value < local_max.at<float>(y, x)) continue;
                    best.pt = cv::Point(x, y);
                    best.response = value;
                }
            }
            if (best.pt.x > 0) corners.points.push_back(best);
        }
    }
    // Descriptors are upright: the cameras are nearly parallel, so rotation invariance would only add ambiguity.
    cv::ORB::create(0, kOrbPyramidScale, 1, kOrbBorderPx)
        ->compute(analysis::as_mat(grey), corners.points, corners.descriptors);
    return corners;
}

/// Returns the row of `candidates` that is nearest to `query` in Hamming distance, if it passes the ratio test.
/// cv::BFMatcher takes five times as long.
LUME_VECTORISED std::optional<int> match_descriptor(const cv::Mat& query, const cv::Mat& candidates,
                                                    int max_distance_percent) {
    constexpr int kPercent = 100;
    const OrbDescriptor query_bits = *query.ptr<OrbDescriptor>();
    const auto* candidate_bits = candidates.ptr<OrbDescriptor>();
    int best_index = 0;
    int best_distance = INT16_MAX;
    int second_distance = INT16_MAX;
    for (int i = 0; i < candidates.rows; ++i) {
        int distance = 0;
#pragma GCC unroll 4
        for (std::size_t word = 0; word < query_bits.size(); ++word)
            distance += std::popcount(query_bits[word] ^ candidate_bits[i][word]);
        if (distance >= second_distance) continue;
        second_distance = std::max(distance, best_distance);
        if (distance < best_distance) std::tie(best_index, best_distance) = std::pair(i, distance);
    }
    if (kPercent * best_distance > max_distance_percent * second_distance) return std::nullopt;
    return best_index;
}

/// Returns the patch around `centre` with zero mean and unit norm, which removes brightness and contrast.
AlignmentPatch extract_normalised_patch(const Image<std::uint8_t>& grey, glm::vec2 centre) {
    AlignmentPatch patch;
    cv::getRectSubPix(analysis::as_mat(grey), {kAlignmentPatchPx, kAlignmentPatchPx}, {centre.x, centre.y}, patch,
                      CV_32F);
    patch -= AlignmentPatch::all(patch.dot(AlignmentPatch::ones()) / (kAlignmentPatchPx * kAlignmentPatchPx));
    return patch * (1 / std::sqrt(patch.dot(patch) + 1));
}

/// Moves the right point of `match` to minimise the squared difference of the normalised patches, or rejects it.
std::optional<PointMatch> refine_match(const analysis::Stereo<Image<std::uint8_t>>& grey, PointMatch match,
                                       const PatchAlignmentOptions& options) {
    const AlignmentPatch left = extract_normalised_patch(grey[analysis::kLeft], match[analysis::kLeft]);
    const glm::vec2 start = match[analysis::kRight];
    for (int iteration = 0; iteration < options.max_iteration_count; ++iteration) {
        const AlignmentPatch right = extract_normalised_patch(grey[analysis::kRight], match[analysis::kRight]);
        math::LeastSquares<2> fit;
        for (const int axis : {0, 1}) fit.add_prior(axis, 0, options.damping);
        for (int y = 1; y <= kAlignmentWindowPx; ++y) {
            for (int x = 1; x <= kAlignmentWindowPx; ++x) {
                fit.add({(right(y, x + 1) - right(y, x - 1)) / 2, (right(y + 1, x) - right(y - 1, x)) / 2},
                        left(y, x) - right(y, x), 1);
            }
        }
        const auto [step_x, step_y] = fit.solve();
        match[analysis::kRight] += glm::vec2(step_x, step_y);
        if (std::hypot(match[analysis::kRight].x - start.x, match[analysis::kRight].y - start.y) >
            options.max_displacement_px)
            break;
        if (step_x * step_x + step_y * step_y < options.convergence_px2)
            return left.dot(right) > options.min_correlation ? std::optional(match) : std::nullopt;
    }
    return std::nullopt;
}

std::vector<PointMatch> match_pair_corners(const StereoPair& pair, int cell_count, const CornerMatchOptions& options) {
    const Size size = pair[analysis::kLeft].size();
    const double scale =
        std::min(1.0, static_cast<double>(options.detection_side_px) / std::max(size.width, size.height));
    analysis::Stereo<Image<std::uint8_t>> grey;
    analysis::Stereo<Corners> corners;
    parallel_for(2, [&](int eye) {
        grey[eye] = analysis::downsample_image(analysis::to_grey(pair[eye]), scale_size(size, scale));
        corners[eye] = detect_corners(
            grey[eye], eye == analysis::kLeft ? cell_count : options.right_cell_factor * cell_count, options);
    });
    if (corners[analysis::kRight].points.size() < 2) return {};

    const glm::vec2 source_from_detection =
        glm::vec2(size.width, size.height) / glm::vec2(grey[analysis::kLeft].width(), grey[analysis::kLeft].height());
    std::vector<PointMatch> matches;
    for (int left_index = 0; left_index < corners[analysis::kLeft].descriptors.rows; ++left_index) {
        const std::optional<int> right_index =
            match_descriptor(corners[analysis::kLeft].descriptors.row(left_index),
                             corners[analysis::kRight].descriptors, options.max_distance_percent);
        if (!right_index) continue;
        const cv::Point2f left = corners[analysis::kLeft].points[left_index].pt;
        const cv::Point2f right = corners[analysis::kRight].points[*right_index].pt;
        const PointMatch initial{glm::vec2(left.x, left.y), glm::vec2(right.x, right.y)};
        if (auto match = refine_match(grey, initial, options.alignment)) {
            for (glm::vec2& point : *match) point = (point + 0.5F) * source_from_detection - 0.5F;
            matches.push_back(*match);
        }
    }
    return matches;
}

}  // namespace

std::vector<PointMatch> match_corners(std::span<const StereoPair> pairs, const CornerMatchOptions& options) {
    const int pair_count = std::min(static_cast<int>(pairs.size()), options.max_pair_count);
    std::vector<std::vector<PointMatch>> matches_by_pair(pair_count);
    parallel_for(pair_count, [&](int i) {
        const int cell_count = std::min(options.total_cell_count / pair_count, options.max_cells_per_image);
        matches_by_pair[i] = match_pair_corners(pairs[i * pairs.size() / pair_count], cell_count, options);
    });
    return matches_by_pair | std::views::join | std::ranges::to<std::vector>();
}

}  // namespace lume::stereo
