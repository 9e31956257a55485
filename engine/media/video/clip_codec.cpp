#include "engine/media/video/clip_codec.h"

#include <algorithm>
#include <format>
#include <string>

#include "engine/core/error.h"
#include "engine/core/parallel.h"
#include "engine/media/video/encoder.h"
#include "engine/media/video/frame_conversion.h"

namespace lume::media {
namespace {

/// The stream concatenates segments of this many frames, each encoded independently on one thread.
constexpr int kSegmentFrameCount = 64;
constexpr std::string_view kDamagedClipMessage = "the stored clip is damaged";

Bytes encode_segment(std::span<const Image<Rgb8>> images, float crf) {
    const auto encoder = create_encoder("libx264", images[0].size(), AV_PIX_FMT_YUV420P10);
    encoder->time_base = {1, 25};
    encoder->thread_count = 1;
    set_encoder_option(*encoder, "preset", "veryfast");
    set_encoder_option(*encoder, "crf", std::format("{}", crf));
    set_encoder_option(*encoder, "x264-params",
                       "cpu-independent=1:scenecut=0:keyint=infinite:psy=0:me=dia:subme=1:weightp=0");
    check_av_status(LUME_AV(kCodec, avcodec_open2)(encoder.get(), nullptr, nullptr), "cannot start x264");

    Bytes stream;
    const auto append_packet = [&](AVPacket& packet) {
        stream.insert(stream.end(), packet.data, packet.data + packet.size);
    };
    std::int64_t frame_index = 0;
    for (const Image<Rgb8>& image : images) {
        if (image.size() != images[0].size()) throw Error("the images of a clip differ in size");
        const auto frame = allocate_encoder_frame(*encoder, frame_index++);
        convert_rgb_to_yuv(image, get_yuv_planes(*frame));
        encode_frame(*encoder, frame.get(), append_packet);
    }
    encode_frame(*encoder, nullptr, append_packet);
    return stream;
}

/// Each segment starts with a sequence parameter set, whose start code cannot occur elsewhere.
std::vector<std::span<const std::uint8_t>> split_segments(std::span<const std::uint8_t> stream) {
    static constexpr std::array<std::uint8_t, 5> kSpsStartCode{0, 0, 0, 1, 0x67};
    std::vector<std::span<const std::uint8_t>> segments;
    while (!stream.empty()) {
        const auto next = std::ranges::search(stream.subspan(1), kSpsStartCode).begin();
        segments.emplace_back(stream.begin(), next);
        stream = stream.subspan(segments.back().size());
    }
    return segments;
}

void decode_segment(std::span<const std::uint8_t> segment, Size size, std::span<Image<Rgb8>> images) {
    const AVCodec* h264 = LUME_AV(kCodec, avcodec_find_decoder)(AV_CODEC_ID_H264);
    const auto decoder = make_av_ptr(LUME_AV(kCodec, avcodec_alloc_context3)(h264));
    decoder->thread_count = 1;
    decoder->err_recognition = AV_EF_EXPLODE;
    // Allows for macroblock padding, but bounds the allocation that a corrupt header can cause.
    decoder->max_pixels = (size.width + 128LL) * (size.height + 128LL);
    check_av_status(LUME_AV(kCodec, avcodec_open2)(decoder.get(), h264, nullptr), "cannot start the H.264 decoder");
    const auto parser = make_av_ptr(LUME_AV(kCodec, av_parser_init)(AV_CODEC_ID_H264));
    const auto packet = allocate_av_packet();
    const auto frame = allocate_av_frame();
    std::size_t decoded_count = 0;
    const auto send_packet = [&](const AVPacket* data) {
        check_av_status(LUME_AV(kCodec, avcodec_send_packet)(decoder.get(), data), kDamagedClipMessage);
        while (LUME_AV(kCodec, avcodec_receive_frame)(decoder.get(), frame.get()) >= 0) {
            if (decoded_count == images.size() || Size{frame->width, frame->height} != size)
                throw Error("{}", kDamagedClipMessage);
            images[decoded_count++] = convert_av_frame(*frame);
        }
    };
    Bytes padded(segment.size() + AV_INPUT_BUFFER_PADDING_SIZE);
    std::ranges::copy(segment, padded.begin());
    // A final call with no bytes flushes the last frame from the parser.
    for (std::size_t offset = 0, remaining_bytes = 1; remaining_bytes > 0;) {
        remaining_bytes = segment.size() - offset;
        offset += LUME_AV(kCodec, av_parser_parse2)(parser.get(), decoder.get(), &packet->data, &packet->size,
                                                    &padded[offset], static_cast<int>(remaining_bytes), AV_NOPTS_VALUE,
                                                    AV_NOPTS_VALUE, 0);
        if (packet->size > 0) send_packet(packet.get());
    }
    send_packet(nullptr);
    if (decoded_count != images.size()) throw Error("{}", kDamagedClipMessage);
}

int count_segments(std::size_t frame_count) {
    return static_cast<int>((frame_count + kSegmentFrameCount - 1) / kSegmentFrameCount);
}

template <typename Element>
std::span<Element> get_segment(std::span<Element> images, int index) {
    const auto remaining = images.subspan(static_cast<std::size_t>(index) * kSegmentFrameCount);
    return remaining.first(std::min<std::size_t>(remaining.size(), kSegmentFrameCount));
}

}  // namespace

Bytes encode_clip(std::span<const Image<Rgb8>> images, float crf) {
    std::vector<Bytes> segments(count_segments(images.size()));
    parallel_for(count_segments(images.size()),
                 [&](int i) { segments[i] = encode_segment(get_segment(images, i), crf); });
    Bytes stream;
    for (const Bytes& segment : segments) stream.insert(stream.end(), segment.begin(), segment.end());
    return stream;
}

std::vector<Image<Rgb8>> decode_clip(std::span<const std::uint8_t> stream, Size size, int count) {
    const auto segments = split_segments(stream);
    if (count < 0 || std::ssize(segments) != count_segments(count)) throw Error("{}", kDamagedClipMessage);
    std::vector<Image<Rgb8>> images(count);
    parallel_for(count_segments(count),
                 [&](int i) { decode_segment(segments[i], size, get_segment(std::span(images), i)); });
    return images;
}

}  // namespace lume::media
