#pragma once

#include "engine/core/image.h"
#include "engine/media/video/ffmpeg.h"
#include "engine/media/video/yuv.h"

namespace lume::media {

/// Converts `frame`, of any pixel format, matrix and range, to sRGB. Uses `reusable_buffer` if it has the frame's size.
[[nodiscard]] Image<Rgb8> convert_av_frame(const AVFrame& frame, Image<Rgb8> reusable_buffer = {});

/// Returns a view of the planes of `frame`, which is planar Y'CbCr.
[[nodiscard]] YuvPlanes get_yuv_planes(const AVFrame& frame);

}  // namespace lume::media
