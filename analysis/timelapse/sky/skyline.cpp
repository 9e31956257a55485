#include "analysis/timelapse/sky/skyline.h"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <opencv2/imgproc.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "analysis/common/opencv_view.h"
#include "analysis/timelapse/encode/srgb_codes.h"

namespace lume::timelapse {
namespace {

constexpr int kHalfCoverage = 127;

/// One pixel's sRGB codes, with a column for each period mean.
using PeriodColours = glm::mat3;

float compute_rms_code_distance(const PeriodColours& a, const PeriodColours& b) {
    const PeriodColours delta = a - b;
    return std::sqrt(average_channels(delta[0] * delta[0] + delta[1] * delta[1] + delta[2] * delta[2]) / 3);
}

/// A pixel on the boundary of the sky region, with the sky colour expected next to it.
struct FrontierPixel {
    glm::ivec2 position;
    PeriodColours sky_colours;
};

/// The pixels of `coarse_mask` that touch neither the ground nor one of `thin_structures`.
Image<std::uint8_t> find_pure_sky(const Image<std::uint8_t>& coarse_mask, const Image<std::uint8_t>& thin_structures) {
    Image<std::uint8_t> pure_sky(coarse_mask.size());
    cv::erode(analysis::as_mat(coarse_mask) & ~analysis::as_mat(thin_structures), analysis::as_mat(pure_sky),
              cv::Mat());
    return pure_sky;
}

class SkylineTracer {
public:
    SkylineTracer(const Image<std::uint8_t>& coarse_mask, const Image<std::uint8_t>& thin_structures,
                  const std::array<Image<Rgb8>, 3>& period_means, const SkylineOptions& options)
        : options_(options),
          period_means_(period_means),
          coarse_coverage_(analysis::resize_image(coarse_mask, period_means[0].size(), cv::INTER_LINEAR)),
          mask_(analysis::resize_image(find_pure_sky(coarse_mask, thin_structures), period_means[0].size(),
                                       cv::INTER_NEAREST_EXACT)),
          scale_(static_cast<float>(mask_.width()) / static_cast<float>(coarse_mask.width())) {}

    Image<std::uint8_t> trace_mask() {
        std::vector<FrontierPixel> frontier;
        cv::Mat interior;
        cv::erode(analysis::as_mat(mask_), interior, cv::Mat());
        for (int y = 0; y < mask_.height(); ++y) {
            for (int x = 0; x < mask_.width(); ++x) {
                if (mask_(x, y) != interior.at<std::uint8_t>(y, x)) frontier.push_back({{x, y}, get_colours({x, y})});
            }
        }
        const int step_count = static_cast<int>(options_.gap_growth_radius_coarse_pixels * scale_);
        for (int step = 0; step < step_count; ++step)
            frontier = grow_region(frontier, static_cast<float>(step) >= options_.growth_radius_coarse_pixels * scale_);
        fill_islands();
        frontier = std::move(blocked_pixels_);
        const int matte_width = options_.min_matte_width_pixels + static_cast<int>(scale_ / 2);
        for (int step = 0; step < matte_width; ++step) frontier = extend_matte(frontier);
        // The matte can detach a protrusion from the ground.
        fill_islands();
        return std::move(mask_);
    }

private:
    [[nodiscard]] PeriodColours get_colours(glm::ivec2 position) const {
        return {glm::vec3(period_means_[0](position.x, position.y)),
                glm::vec3(period_means_[1](position.x, position.y)),
                glm::vec3(period_means_[2](position.x, position.y))};
    }

    template <typename Visit>
    void for_each_ground_neighbour(glm::ivec2 position, Visit visit) {
        for (const glm::ivec2 step : {glm::ivec2(0, 1), glm::ivec2(1, 0), glm::ivec2(-1, 0), glm::ivec2(0, -1)}) {
            const glm::ivec2 neighbour = position + step;
            const bool is_inside =
                neighbour.x >= 0 && neighbour.y >= 0 && neighbour.x < mask_.width() && neighbour.y < mask_.height();
            if (is_inside && mask_(neighbour.x, neighbour.y) == 0) visit(neighbour);
        }
    }

    [[nodiscard]] bool is_inside_coarse_mask(glm::ivec2 position) const {
        return coarse_coverage_(position.x, position.y) > kHalfCoverage;
    }

    /// The RMS difference from `sky_colours` at `step` probe distances from `position`, clamped to the image.
    [[nodiscard]] float probe_contrast(glm::ivec2 position, glm::ivec2 step, const PeriodColours& sky_colours) const {
        const int probe_distance = 1 + static_cast<int>(scale_ / 2);
        const glm::ivec2 last_pixel(mask_.width() - 1, mask_.height() - 1);
        const glm::ivec2 probe = glm::clamp(position + probe_distance * step, glm::ivec2(0), last_pixel);
        return compute_rms_code_distance(get_colours(probe), sky_colours);
    }

    /// The largest contrast of `position` and eight probes around it, and at least one code.
    [[nodiscard]] float measure_local_contrast(glm::ivec2 position, const PeriodColours& sky_colours) const {
        float contrast = 1;
        for (int i = 0; i < 3 * 3; ++i)
            contrast = std::max(contrast, probe_contrast(position, {i % 3 - 1, i / 3 - 1}, sky_colours));
        return contrast;
    }

    [[nodiscard]] bool is_in_gap(glm::ivec2 position, const PeriodColours& sky_colours) const {
        const auto has_object = [&](glm::ivec2 direction) {
            return std::ranges::any_of(std::array{1, 2, 3}, [&](int distance) {
                return probe_contrast(position, distance * direction, sky_colours) > options_.min_gap_contrast_codes;
            });
        };
        return (has_object({-1, 0}) && has_object({1, 0})) || (has_object({0, -1}) && has_object({0, 1}));
    }

    [[nodiscard]] bool matches_sky(glm::ivec2 position, const PeriodColours& sky_colours, bool requires_gap) const {
        const float distance = compute_rms_code_distance(get_colours(position), sky_colours);
        const float tolerance = options_.contrast_fraction * measure_local_contrast(position, sky_colours);
        if (is_inside_coarse_mask(position)) return distance <= std::max(tolerance, options_.min_inner_tolerance_codes);
        return distance <=
                   std::clamp(tolerance, options_.min_outer_tolerance_codes, options_.max_outer_tolerance_codes) &&
               (!requires_gap || is_in_gap(position, sky_colours));
    }

    /// Sets to sky the small, faint connected components of the pixels that are mostly ground.
    void fill_islands() {
        struct Island {
            /// The colours just above its first pixel.
            std::optional<PeriodColours> sky_colours;
            float outer_area_pixels = 0;
            bool is_kept = false;
        };
        Image<int> labels(mask_.size());
        std::vector<Island> islands(
            cv::connectedComponents(analysis::as_mat(mask_) <= kHalfCoverage, analysis::as_mat(labels), 4));
        islands[0].is_kept = true;
        const float max_area_pixels = options_.max_island_area_coarse_pixels * scale_ * scale_;
        for (int y = 0; y < mask_.height(); ++y) {
            for (int x = 0; x < mask_.width(); ++x) {
                Island& island = islands[labels(x, y)];
                if (island.is_kept) continue;
                if (!island.sky_colours) island.sky_colours = get_colours({x, std::max(y - 1, 0)});
                if (!is_inside_coarse_mask({x, y})) ++island.outer_area_pixels;
                // At the top of the image there is no sky above to compare with.
                island.is_kept =
                    (y == 0 && !is_inside_coarse_mask({x, y})) || island.outer_area_pixels > max_area_pixels ||
                    probe_contrast({x, y}, {0, 0}, *island.sky_colours) > options_.max_island_contrast_codes;
            }
        }
        for (std::size_t pixel = 0; pixel < mask_.size().area(); ++pixel) {
            if (!islands[labels[pixel]].is_kept) mask_[pixel] = 255;
        }
    }

    /// Adds the neighbours of `frontier` that match its sky colours to the mask, and returns them.
    std::vector<FrontierPixel> grow_region(const std::vector<FrontierPixel>& frontier, bool requires_gap) {
        std::vector<FrontierPixel> next_frontier;
        for (const FrontierPixel& source : frontier) {
            bool is_blocked = false;
            for_each_ground_neighbour(source.position, [&](glm::ivec2 neighbour) {
                if (!matches_sky(neighbour, source.sky_colours, requires_gap)) {
                    is_blocked = true;
                    return;
                }
                mask_(neighbour.x, neighbour.y) = 255;
                const PeriodColours observed = get_colours(neighbour);
                next_frontier.push_back({neighbour, source.sky_colours + (observed - source.sky_colours) *
                                                                             (options_.adaptation_rate / scale_)});
            });
            if (is_blocked) blocked_pixels_.push_back(source);
        }
        return next_frontier;
    }

    /// Sets the sky coverage of the neighbours of `frontier`, and returns those with any. Coverage is the pixel's
    /// position on the line from the nearby ground colour of highest contrast (0) to the sky colour (1).
    std::vector<FrontierPixel> extend_matte(const std::vector<FrontierPixel>& frontier) {
        std::vector<FrontierPixel> next_frontier;
        for (const FrontierPixel& source : frontier) {
            for_each_ground_neighbour(source.position, [&](glm::ivec2 neighbour) {
                const float contrast = measure_local_contrast(neighbour, source.sky_colours);
                const float srgb_coverage =
                    1 - compute_rms_code_distance(get_colours(neighbour), source.sky_colours) / contrast;
                const float coverage =
                    std::pow(glm::clamp((srgb_coverage - options_.matte_low) / options_.matte_range, 0.0F, 1.0F),
                             options_.matte_gamma);
                std::uint8_t& code = mask_(neighbour.x, neighbour.y);
                code = std::min(quantise_to_rgb8(glm::vec3(coverage)).r, mask_(source.position.x, source.position.y));
                if (code > 0) next_frontier.push_back({neighbour, source.sky_colours});
            });
        }
        return next_frontier;
    }

    const SkylineOptions& options_;
    const std::array<Image<Rgb8>, 3>& period_means_;
    /// The coarse mask, interpolated bilinearly.
    Image<std::uint8_t> coarse_coverage_;
    Image<std::uint8_t> mask_;
    /// Pixels per coarse pixel.
    float scale_;
    /// Frontier pixels at which region growing met an edge.
    std::vector<FrontierPixel> blocked_pixels_;
};

}  // namespace

Image<std::uint8_t> trace_skyline(const Image<std::uint8_t>& coarse_mask, const Image<std::uint8_t>& thin_structures,
                                  const std::array<Image<Rgb8>, 3>& period_means, const SkylineOptions& options) {
    return SkylineTracer(coarse_mask, thin_structures, period_means, options).trace_mask();
}

}  // namespace lume::timelapse
