#include <algorithm>
#include <cmath>
#include <vector>

#include "engine/media/image/image_io.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/media/image/resample_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lume::media::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// A 1D filter. Target pixel i has `tap_count` weights, for the source pixels from `first_indices[i]`.
struct FilterTaps {
    int tap_count = 0;
    std::vector<int> first_indices;
    std::vector<float> weights;
};

/// The cubic convolution kernel of Keys 1981, with a = -0.5.
double compute_cubic_weight(double distance) {
    const double x = std::abs(distance);
    return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? ((2.5 - 0.5 * x) * x - 4) * x + 2 : 0;
}

FilterTaps compute_filter_taps(int source_length, int target_length) {
    const double scale = static_cast<double>(source_length) / target_length;
    const int support = source_length < target_length
                            ? 4
                            : static_cast<int>(std::ceil(scale)) + (source_length % target_length == 0 ? 0 : 1);
    FilterTaps taps{.tap_count = std::min(support, source_length)};
    taps.weights.resize(static_cast<std::size_t>(target_length) * taps.tap_count);
    for (int i = 0; i < target_length; ++i) {
        const double centre = (i + 0.5) * scale - 0.5;
        const auto first_index = static_cast<int>(std::floor(source_length < target_length ? centre - 1 : i * scale));
        taps.first_indices.push_back(std::clamp(first_index, 0, source_length - taps.tap_count));
        for (int j = first_index; j < first_index + support; ++j) {
            const double overlap = std::min<double>(j + 1, (i + 1) * scale) - std::max<double>(j, i * scale);
            const double weight =
                source_length < target_length ? compute_cubic_weight(j - centre) : std::max(overlap, 0.0) / scale;
            taps.weights[i * taps.tap_count + std::clamp(j, 0, source_length - 1) - taps.first_indices[i]] +=
                static_cast<float>(weight);
        }
    }
    return taps;
}

void accumulate_scaled_row(const std::uint8_t* row, float weight, std::size_t sample_count, float* sums) {
    const hn::ScalableTag<float> float_tag;
    const hn::Rebind<std::int32_t, decltype(float_tag)> int_tag;
    const hn::Rebind<std::uint8_t, decltype(float_tag)> byte_tag;
    std::size_t i = 0;
    for (; i + hn::Lanes(float_tag) <= sample_count; i += hn::Lanes(float_tag)) {
        const auto value = hn::ConvertTo(float_tag, hn::PromoteTo(int_tag, hn::LoadU(byte_tag, row + i)));
        hn::StoreU(hn::MulAdd(value, hn::Set(float_tag, weight), hn::LoadU(float_tag, sums + i)), float_tag, sums + i);
    }
    for (; i < sample_count; ++i) sums[i] += weight * static_cast<float>(row[i]);
}

void resample_into(const Image<Rgb8>& source, Image<Rgb8>& target) {
    const FilterTaps horizontal_taps = compute_filter_taps(source.width(), target.width());
    const FilterTaps vertical_taps = compute_filter_taps(source.height(), target.height());
    // Each RGB pixel is loaded and stored as four lanes, so both rows have one element of padding.
    const hn::CappedTag<float, 4> float_tag;
    const hn::Rebind<std::uint8_t, decltype(float_tag)> byte_tag;
    std::vector<float> sums(source.width() * 3 + 1);
    std::vector<std::uint8_t> target_row(target.width() * 3 + 1);
    for (int y = 0; y < target.height(); ++y) {
        std::ranges::fill(sums, 0);
        for (int tap = 0; tap < vertical_taps.tap_count; ++tap) {
            accumulate_scaled_row(&source(0, vertical_taps.first_indices[y] + tap).x,
                                  vertical_taps.weights[y * vertical_taps.tap_count + tap], sums.size() - 1,
                                  sums.data());
        }
        for (int x = 0; x < target.width(); ++x) {
            for (std::size_t channel = 0; channel < 3; channel += hn::Lanes(float_tag)) {
                auto sum = hn::Zero(float_tag);
                for (int tap = 0; tap < horizontal_taps.tap_count; ++tap) {
                    sum = hn::MulAdd(
                        hn::LoadU(float_tag, &sums[(horizontal_taps.first_indices[x] + tap) * 3 + channel]),
                        hn::Set(float_tag, horizontal_taps.weights[x * horizontal_taps.tap_count + tap]), sum);
                }
                hn::StoreU(hn::DemoteTo(byte_tag, hn::NearestInt(sum)), byte_tag, &target_row[x * 3 + channel]);
            }
        }
        std::copy_n(target_row.data(), target_row.size() - 1, &target(0, y).x);
    }
}

}  // namespace lume::media::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lume::media {

HWY_EXPORT(resample_into);

Image<Rgb8> resample_image(const Image<Rgb8>& image, Size size) {
    if (image.size() == size) return image;
    Image<Rgb8> result(size);
    if (!result.empty() && !image.empty()) HWY_DYNAMIC_DISPATCH(resample_into)(image, result);
    return result;
}

}  // namespace lume::media
#endif
