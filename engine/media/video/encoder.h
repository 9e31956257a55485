#pragma once

#include <functional>
#include <string>

#include "engine/core/image.h"
#include "engine/media/video/ffmpeg.h"

namespace lume::media {

/// Returns an unopened encoder that is configured for limited-range BT.709.
[[nodiscard]] AvPtr<AVCodecContext> create_encoder(const char* codec_name, Size size, AVPixelFormat format);

void set_encoder_option(AVCodecContext& encoder, const char* key, const std::string& value);

/// Returns a frame with the size and colour parameters of `encoder`, and uninitialised pixels.
[[nodiscard]] AvPtr<AVFrame> allocate_encoder_frame(const AVCodecContext& encoder, std::int64_t frame_index);

/// Sends `frame` to `encoder` and calls `consume_packet` for each available packet. A null `frame` flushes the encoder.
void encode_frame(AVCodecContext& encoder, const AVFrame* frame, const std::function<void(AVPacket&)>& consume_packet);

}  // namespace lume::media
