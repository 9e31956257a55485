#include "analysis/timelapse/pixel_fit/simd_targets.h"

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <vector>

#include "analysis/timelapse/preprocess/frame_averager.h"
#include "engine/core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/timelapse/preprocess/frame_averager_simd.cpp"
#include <hwy/foreach_target.h>

#include "analysis/timelapse/pixel_fit/simd_vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lume::timelapse::HWY_NAMESPACE {
namespace {

/// A run of this many pixels is warped with one offset, since the rotation is negligible over that distance.
constexpr int kRunPixels = 64;
constexpr int kRunBytes = 3 * kRunPixels;
/// A run plus the filter's support on both sides, rounded up to whole SIMD vectors.
constexpr int kWindowBytes = kRunBytes + 16;
constexpr int kWindowPixels = kWindowBytes / 3 + 1;

/// Weights of the samples at -1, 0, 1 and 2 for interpolation at `t`, from 0 to 1.
std::array<float, 4> compute_catmull_rom_weights(float t) {
    const std::array weights{((-0.5F * t + 1) * t - 0.5F) * t, (1.5F * t - 2.5F) * t * t + 1,
                             ((-1.5F * t + 2) * t + 0.5F) * t, (0.5F * t - 0.5F) * t * t};
    return weights;
}

/// Returns kWindowBytes bytes from pixel (x, y), with clamp-to-edge addressing. A window that crosses the left or
/// right border is assembled in `border_buffer`.
HWY_INLINE const std::uint8_t* get_row_window(const Image<Rgb8>& image, int x, int y,
                                              std::array<Rgb8, kWindowPixels>& border_buffer) {
    const auto row = image.row(std::clamp(y, 0, image.height() - 1));
    if (x >= 0 && x + kWindowPixels <= image.width()) return &row[x].r;
    const int begin = std::clamp(-x, 0, kWindowPixels);
    const int end = std::clamp(image.width() - x, begin, kWindowPixels);
    std::fill_n(border_buffer.begin(), begin, row.front());
    if (end > begin) std::copy_n(&row[x + begin], end - begin, border_buffer.begin() + begin);
    std::fill(border_buffer.begin() + end, border_buffer.end(), row.back());
    return &border_buffer[0].r;
}

}  // namespace

/// Adds the squared codes of row `y` of the warped `frame` to `sums`, which is padded to whole runs.
void add_row_squares(const RegisteredFrame& frame, int y, float* sums) {
    const Image<Rgb8>& image = *frame.image;
    std::array<std::array<Rgb8, kWindowPixels>, 4> border_buffers;
    for (int x = 0; x < image.width(); x += kRunPixels, sums += kRunBytes) {
        if (frame.motion == FrameMotion{}) {
            const std::uint8_t* codes = get_row_window(image, x, y, border_buffers[0]);
            for (int i = 0; i < kRunBytes; i += kLanes) store(square(load_bytes(codes + i)) + load(sums + i), sums + i);
            continue;
        }
        const glm::vec2 offset = frame.motion.compute_offset({x + kRunPixels / 2, y}, image.size());
        const glm::ivec2 corner = glm::ivec2(x - 1, y - 1) + glm::ivec2(glm::floor(offset));
        const auto weights_x = compute_catmull_rom_weights(glm::fract(offset.x));
        const auto weights_y = compute_catmull_rom_weights(glm::fract(offset.y));
        std::array<const std::uint8_t*, 4> rows{};
        for (int tap = 0; tap < 4; ++tap)
            rows[tap] = get_row_window(image, corner.x, corner.y + tap, border_buffers[tap]);
        // The filter is separable: the vertical pass comes first.
        std::array<float, kWindowBytes> filtered;
        for (int i = 0; i < kWindowBytes; i += kLanes) {
            store(broadcast(weights_y[0]) * load_bytes(rows[0] + i) +
                      broadcast(weights_y[1]) * load_bytes(rows[1] + i) +
                      broadcast(weights_y[2]) * load_bytes(rows[2] + i) +
                      broadcast(weights_y[3]) * load_bytes(rows[3] + i),
                  &filtered[i]);
        }
        for (int i = 0; i < kRunBytes; i += kLanes) {
            const V code = broadcast(weights_x[0]) * load(&filtered[i]) +
                           broadcast(weights_x[1]) * load(&filtered[i + 3]) +
                           broadcast(weights_x[2]) * load(&filtered[i + 2 * 3]) +
                           broadcast(weights_x[3]) * load(&filtered[i + 3 * 3]);
            store(square(clamp_min(code, 0)) + load(sums + i), sums + i);
        }
    }
}

/// Writes sqrt(sum / frame_count) for each of `sums` to `codes`.
void store_root_mean_squares(std::span<const float> sums, int frame_count, std::uint8_t* codes) {
    const V inverse_count = broadcast(1.0F / static_cast<float>(frame_count));
    for (std::size_t i = 0; i < sums.size(); i += kLanes)
        store_bytes(hn::Sqrt(load(&sums[i]) * inverse_count), codes + i);
}

}  // namespace lume::timelapse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lume::timelapse {

HWY_EXPORT(add_row_squares);
HWY_EXPORT(store_root_mean_squares);

namespace {

/// Number of floats in one row of sums, padded to whole runs.
int get_padded_row_length(Size size) {
    constexpr int kRunPixels = HWY_STATIC_DISPATCH(kRunPixels);
    return 3 * ((size.width + kRunPixels - 1) / kRunPixels * kRunPixels);
}

}  // namespace

void FrameAverager::add_frames(std::span<const RegisteredFrame> frames) {
    if (frame_count_ == 0) sums_ = Image<float>({get_padded_row_length(size_), size_.height - first_row_});
    frame_count_ += static_cast<int>(frames.size());
    parallel_for(sums_.height(), [&](int row) {
        for (const RegisteredFrame& frame : frames)
            HWY_DYNAMIC_DISPATCH(add_row_squares)(frame, first_row_ + row, &sums_(0, row));
    });
}

Image<Rgb8> FrameAverager::finish_mean(std::span<const RegisteredFrame> last_frames) {
    constexpr int kRowsPerTask = 16;
    Image<Rgb8> mean(size_);
    const int row_count = size_.height - first_row_;
    const int total_frame_count = frame_count_ + static_cast<int>(last_frames.size());
    parallel_for((row_count + kRowsPerTask - 1) / kRowsPerTask, [&](int task) {
        std::vector<float> sums(get_padded_row_length(size_));
        std::vector<Rgb8> codes(sums.size() / 3);
        for (int row = task * kRowsPerTask; row < std::min(row_count, (task + 1) * kRowsPerTask); ++row) {
            if (frame_count_ > 0) {
                std::ranges::copy(sums_.row(row), sums.begin());
            } else {
                std::ranges::fill(sums, 0.0F);
            }
            for (const RegisteredFrame& frame : last_frames)
                HWY_DYNAMIC_DISPATCH(add_row_squares)(frame, first_row_ + row, sums.data());
            HWY_DYNAMIC_DISPATCH(store_root_mean_squares)(sums, total_frame_count, &codes[0].r);
            std::copy_n(codes.begin(), size_.width, mean.row(first_row_ + row).begin());
        }
    });
    frame_count_ = 0;
    return mean;
}

}  // namespace lume::timelapse
#endif
