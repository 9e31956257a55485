#include "analysis/timelapse/sky/sky_extractor.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "analysis/common/opencv_view.h"
#include "analysis/timelapse/encode/srgb_codes.h"
#include "engine/math/statistics.h"
#include "shaders/shared/colour.h"

namespace lume::timelapse {
namespace {

/// Rounds up to an even count, which the video encoder requires.
int get_even_texel_count(int pixel_count, int pixels_per_texel) {
    const int texel_count = (pixel_count + pixels_per_texel - 1) / pixels_per_texel;
    return texel_count + texel_count % 2;
}

}  // namespace

SkyExtractor::SkyExtractor(const Image<std::uint8_t>& sky_mask, int expected_frame_count,
                           const SkyExtractionOptions& options)
    : frame_size_(sky_mask.size()) {
    // extract_sky sums this many 8-bit codes in 16 bits.
    constexpr int kMaxRowsPerTexel = 256;
    const cv::Rect bounds = cv::boundingRect(analysis::as_mat(sky_mask));
    if (bounds.empty()) return;
    const int width = frame_size_.width;
    const int sky_row_count = bounds.br().y;
    const double total_pixels = static_cast<double>(width) * sky_row_count * expected_frame_count;
    rows_per_texel_ = std::max((width + options.max_width_texels - 1) / options.max_width_texels,
                               static_cast<int>(std::ceil(std::sqrt(total_pixels / options.texel_budget))));
    rows_per_texel_ = std::min(rows_per_texel_, kMaxRowsPerTexel);
    const Size sky_size{get_even_texel_count(width, rows_per_texel_),
                        get_even_texel_count(sky_row_count, rows_per_texel_)};
    for (int x = 0; x <= sky_size.width; ++x)
        column_starts_.push_back((x * width + sky_size.width / 2) / sky_size.width);

    // The boundary of the sky contains ground colour and sharpening halos, so it is eroded unless nothing would remain.
    const auto max_coverage = *std::ranges::max_element(sky_mask.pixels());
    cv::Mat is_pure = analysis::as_mat(sky_mask) == max_coverage;
    cv::Mat interior;
    cv::erode(is_pure, interior, cv::Mat());
    if (cv::countNonZero(interior) > 0) is_pure = interior;

    pure_sky_mask_ = Image<Rgb8>(frame_size_);
    Image<float> pure_counts(sky_size);
    for (int y = 0; y < sky_row_count; ++y) {
        for (int column = 0; column < sky_size.width; ++column) {
            const int texel = y / rows_per_texel_ * sky_size.width + column;
            for (int x = column_starts_[column]; x < column_starts_[column + 1]; ++x) {
                const std::uint8_t coverage = sky_mask(x, y);
                pure_sky_mask_(x, y) = Rgb8(is_pure.at<std::uint8_t>(y, x));
                pure_counts[texel] += pure_sky_mask_(x, y).r != 0 ? 1.0F : 0.0F;
                if (coverage > 0 && coverage < 255)
                    skyline_.push_back({y * width + x, texel, static_cast<float>(coverage) / 255});
            }
        }
    }
    nearest_sky_texel_ = analysis::find_nearest_nonzero_pixels(
        map_pixels(pure_counts, [](float count) { return static_cast<std::uint8_t>(count > 0); }));
    texel_weights_ = map_pixels(pure_counts, [](float count) { return count > 0 ? 1 / count : 0; });
}

float SkyExtractor::get_height_fraction() const {
    if (!has_sky()) return 1;
    return static_cast<float>(texel_weights_.height() * rows_per_texel_) / static_cast<float>(frame_size_.height);
}

Image<Rgb8> SkyExtractor::extract_sky(const RegisteredFrame& frame) const {
    const int width = frame_size_.width;
    Image<Rgb8> sky(texel_weights_.size());
    std::vector<glm::u16vec3> column_sums(width);
    std::vector<Rgb8> shifted_row(width);
    for (int row = 0; row < sky.height(); ++row) {
        std::ranges::fill(column_sums, glm::u16vec3(0));
        for (int y = row * rows_per_texel_; y < std::min((row + 1) * rows_per_texel_, frame_size_.height); ++y) {
            // Integer-pixel registration is accurate enough for clouds.
            const glm::ivec2 offset(glm::round(frame.motion.compute_offset({width / 2, y}, frame_size_)));
            auto source = frame.image->row(std::clamp(y + offset.y, 0, frame_size_.height - 1));
            if (const int margin = std::min(std::abs(offset.x), width); margin > 0) {
                std::ranges::fill(
                    offset.x > 0 ? std::span(shifted_row).last(margin) : std::span(shifted_row).first(margin),
                    offset.x > 0 ? source.back() : source.front());
                std::copy_n(source.begin() + (offset.x > 0 ? margin : 0), width - margin,
                            shifted_row.begin() + (offset.x > 0 ? 0 : margin));
                source = shifted_row;
            }
            const std::uint8_t* __restrict codes = &source[0].r;
            const std::uint8_t* __restrict mask = &pure_sky_mask_(0, y).r;
            std::uint16_t* __restrict sums = &column_sums[0].r;
            for (int i = 0; i < 3 * width; ++i) sums[i] = static_cast<std::uint16_t>(sums[i] + (codes[i] & mask[i]));
        }
        for (int column = 0; column < sky.width(); ++column) {
            glm::ivec3 sum(0);
            for (int x = column_starts_[column]; x < column_starts_[column + 1]; ++x) sum += glm::ivec3(column_sums[x]);
            sky(column, row) = Rgb8(glm::vec3(sum) * texel_weights_(column, row) + 0.5F);
        }
    }
    for (std::size_t texel = 0; texel < sky.size().area(); ++texel) {
        if (texel_weights_[texel] == 0) sky[texel] = sky[nearest_sky_texel_[texel]];
    }
    return sky;
}

void SkyExtractor::subtract_from_skyline(Image<Rgb8>& mean, std::span<const Image<Rgb8>> sky_images) const {
    // The sRGB encoding table is indexed by the square root of linear light, which resolves the dark codes.
    constexpr int kMaxIndex = 1023;
    static const auto srgb_table = [] {
        std::array<std::uint8_t, kMaxIndex + 1> table{};
        for (int i = 0; i <= kMaxIndex; ++i) {
            const glm::vec3 linear(static_cast<float>(i * i) / (kMaxIndex * kMaxIndex));
            table[i] = quantise_to_rgb8(shared::srgb_from_linear(linear)).r;
        }
        return table;
    }();
    for (const auto& [pixel, texel, sky_coverage] : skyline_) {
        math::WeightedMean<glm::vec3> sky;
        for (const Image<Rgb8>& image : sky_images) sky.add(to_linear(image[texel]));
        const glm::vec3 ground = glm::max(to_linear(mean[pixel]) - sky_coverage * sky.get_mean(), 0.0F);
        const glm::ivec3 index(glm::sqrt(ground) * float{kMaxIndex} + 0.5F);
        mean[pixel] = {srgb_table[index.r], srgb_table[index.g], srgb_table[index.b]};
    }
}

}  // namespace lume::timelapse
