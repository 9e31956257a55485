#pragma once

// FFmpeg bindings, private to this module. Its libraries depend on over a hundred others, which would add 25 ms to
// start-up, so they are loaded on first use. Version differences are confined to ffmpeg.cpp.

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/display.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <memory>
#include <string>
#include <string_view>

/// Resolves the function `name` in `library`, with its declared type: `LUME_AV(kUtil, av_frame_alloc)()`.
#define LUME_AV(library, name)                                                              \
    ([] {                                                                                   \
        static const auto function = reinterpret_cast<decltype(&(name))>(                   \
            ::lume::media::load_ffmpeg_function(::lume::media::AvLibrary::library, #name)); \
        return function;                                                                    \
    }())

namespace lume::media {

enum class AvLibrary { kUtil, kCodec, kFormat, kScale };

using GenericFunctionPointer = void (*)();
[[nodiscard]] GenericFunctionPointer load_ffmpeg_function(AvLibrary library, const char* name);

struct AvDeleter {
    void operator()(AVFrame* frame) const;
    void operator()(AVPacket* packet) const;
    void operator()(AVCodecContext* codec) const;
    void operator()(AVCodecParserContext* parser) const;
    void operator()(SwsContext* scaler) const;
};

template <typename Object>
using AvPtr = std::unique_ptr<Object, AvDeleter>;

/// Takes ownership of `object`. Throws std::bad_alloc if it is null.
template <typename Object>
[[nodiscard]] AvPtr<Object> make_av_ptr(Object* object) {
    if (object == nullptr) throw std::bad_alloc();
    return AvPtr<Object>(object);
}

/// Returns FFmpeg's message for the negative `status`.
[[nodiscard]] std::string describe_av_status(int status);

/// Throws "`context` (FFmpeg's message)" if `status` is negative.
void check_av_status(int status, std::string_view context);

[[nodiscard]] AvPtr<AVFrame> allocate_av_frame();
/// Also allocates the pixel buffers.
[[nodiscard]] AvPtr<AVFrame> allocate_av_frame(int width, int height, AVPixelFormat format);
[[nodiscard]] AvPtr<AVPacket> allocate_av_packet();

/// Returns the display matrix of `stream` as a TIFF orientation.
[[nodiscard]] int get_stream_orientation(const AVStream& stream);

}  // namespace lume::media
