#pragma once

#include <span>

#include "analysis/timelapse/preprocess/frame_motion.h"

namespace lume::timelapse {

/// A frame, not owned, and its motion relative to the reference image.
struct RegisteredFrame {
    const Image<Rgb8>* image = nullptr;
    FrameMotion motion;
};

/// Warps frames onto the reference image with a Catmull-Rom filter and averages them. The result is the root mean
/// square of the sRGB codes, which approximates a mean in linear light.
class FrameAverager {
public:
    /// Rows above `first_row` are black in the result.
    explicit FrameAverager(Size size, int first_row = 0) : size_(size), first_row_(first_row) {}

    /// Accumulates `frames` into the current mean.
    void add_frames(std::span<const RegisteredFrame> frames);
    /// Returns the mean of the accumulated frames and `last_frames`, which may be empty, and resets the accumulator.
    [[nodiscard]] Image<Rgb8> finish_mean(std::span<const RegisteredFrame> last_frames);

private:
    Size size_;
    int first_row_;
    int frame_count_ = 0;
    /// Sums of squared codes, with interleaved channels. Only add_frames allocates them.
    Image<float> sums_;
};

}  // namespace lume::timelapse
