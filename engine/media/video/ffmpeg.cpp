#include "engine/media/video/ffmpeg.h"

#include <dlfcn.h>

#include <array>
#include <cstdint>
#include <cstdlib>

#include "engine/core/error.h"

namespace lume::media {
namespace {

GenericFunctionPointer load_function(AvLibrary library, const char* name) {
    // The major version is the ABI that the headers describe.
    static constexpr std::array kLibraryFiles{"libavutil.so." AV_STRINGIFY(LIBAVUTIL_VERSION_MAJOR),
                                              "libavcodec.so." AV_STRINGIFY(LIBAVCODEC_VERSION_MAJOR),
                                              "libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR),
                                              "libswscale.so." AV_STRINGIFY(LIBSWSCALE_VERSION_MAJOR)};
    const char* file = kLibraryFiles[static_cast<int>(library)];
    auto* handle = dlopen(file, RTLD_LAZY);
    auto* function = handle != nullptr ? dlsym(handle, name) : nullptr;
    if (function == nullptr) throw Error("cannot load {} ({}); install FFmpeg's libraries", file, dlerror());
    return reinterpret_cast<GenericFunctionPointer>(function);
}

const std::int32_t* get_display_matrix(const AVStream& stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
    const AVPacketSideData* entry = LUME_AV(kCodec, av_packet_side_data_get)(
        stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    const std::uint8_t* data = entry != nullptr ? entry->data : nullptr;
#else
    const std::uint8_t* data = LUME_AV(kFormat, av_stream_get_side_data)(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
    return reinterpret_cast<const std::int32_t*>(data);
}

}  // namespace

GenericFunctionPointer load_ffmpeg_function(AvLibrary library, const char* name) {
    [[maybe_unused]] static const bool is_logging_disabled = [] {
        reinterpret_cast<decltype(&av_log_set_level)>(load_function(AvLibrary::kUtil, "av_log_set_level"))(
            AV_LOG_QUIET);
        return true;
    }();
    return load_function(library, name);
}

void AvDeleter::operator()(AVFrame* frame) const {
    LUME_AV(kUtil, av_frame_free)(&frame);
}

void AvDeleter::operator()(AVPacket* packet) const {
    LUME_AV(kCodec, av_packet_free)(&packet);
}

void AvDeleter::operator()(AVCodecContext* codec) const {
    LUME_AV(kCodec, avcodec_free_context)(&codec);
}

void AvDeleter::operator()(AVCodecParserContext* parser) const {
    LUME_AV(kCodec, av_parser_close)(parser);
}

void AvDeleter::operator()(SwsContext* scaler) const {
    LUME_AV(kScale, sws_freeContext)(scaler);
}

std::string describe_av_status(int status) {
    std::array<char, AV_ERROR_MAX_STRING_SIZE> message{};
    LUME_AV(kUtil, av_strerror)(status, message.data(), message.size());
    return message.data();
}

void check_av_status(int status, std::string_view context) {
    if (status < 0) throw Error("{} ({})", context, describe_av_status(status));
}

AvPtr<AVFrame> allocate_av_frame() {
    return make_av_ptr(LUME_AV(kUtil, av_frame_alloc)());
}

AvPtr<AVFrame> allocate_av_frame(int width, int height, AVPixelFormat format) {
    AvPtr<AVFrame> frame = allocate_av_frame();
    frame->width = width;
    frame->height = height;
    frame->format = format;
    check_av_status(LUME_AV(kUtil, av_frame_get_buffer)(frame.get(), 0), "cannot allocate a video frame");
    return frame;
}

AvPtr<AVPacket> allocate_av_packet() {
    return make_av_ptr(LUME_AV(kCodec, av_packet_alloc)());
}

int get_stream_orientation(const AVStream& stream) {
    // The stored pixel (x, y) is displayed at (matrix[0] x + matrix[3] y, matrix[1] x + matrix[4] y).
    const std::int32_t* matrix = get_display_matrix(stream);
    if (matrix == nullptr) return 1;
    if (std::llabs(matrix[0]) >= std::llabs(matrix[1]))
        return matrix[0] >= 0 ? (matrix[4] >= 0 ? 1 : 4) : (matrix[4] >= 0 ? 2 : 3);
    return matrix[1] >= 0 ? (matrix[3] >= 0 ? 5 : 6) : (matrix[3] >= 0 ? 8 : 7);
}

}  // namespace lume::media
