#include "engine/media/video/video_writer.h"

#include <format>
#include <fstream>
#include <ranges>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/media/file_type.h"
#include "engine/media/metadata/output_marker.h"
#include "engine/media/video/encoder.h"
#include "engine/media/video/frame_conversion.h"

namespace lume::media {

struct OutputContextDeleter {
    void operator()(AVFormatContext* output) const {
        LUME_AV(kFormat, avio_closep)(&output->pb);
        LUME_AV(kFormat, avformat_free_context)(output);
    }
};

namespace {

/// Returns the name of FFmpeg's muxer for `type`, or null if that type cannot be written.
const char* get_muxer_name(FileType type) {
    switch (type) {
        case FileType::kMp4:
            return "mp4";
        case FileType::kQuickTime:
            return "mov";
        case FileType::kMatroska:
            return "matroska";
        default:
            return nullptr;
    }
}

/// Adds `byte_count` to the size of the Segment element, which FFmpeg writes in 8 big-endian bytes after its ID.
/// Demuxers warn of data outside the segment.
void extend_matroska_segment(const PendingFile& file, std::size_t byte_count) {
    constexpr std::string_view kSegmentId = "\x18\x53\x80\x67";
    constexpr std::size_t kMaxHeaderBytes = 256;
    constexpr std::size_t kSizeBytes = 8;
    Bytes header = read_file_prefix(file.path(), kMaxHeaderBytes);
    const std::size_t id_offset = as_string_view(header).find(kSegmentId);
    if (id_offset > header.size() - kSegmentId.size() - kSizeBytes) {
        throw Error("{}: cannot write the video (no Matroska segment)", file.target().string());
    }
    std::size_t carry = byte_count;
    for (std::uint8_t& digit :
         std::span(header).subspan(id_offset + kSegmentId.size(), kSizeBytes) | std::views::reverse) {
        carry += digit;
        digit = static_cast<std::uint8_t>(carry);
        carry >>= 8;
    }
    std::fstream stream(file.path(), std::ios::in | std::ios::out | std::ios::binary);
    if (!(stream << as_string_view(header) << std::flush))
        throw Error("{}: cannot write the video", file.target().string());
}

void append_output_marker(PendingFile& video) {
    const MarkerFormat format =
        get_file_type(video.target()) == FileType::kMatroska ? MarkerFormat::kMatroska : MarkerFormat::kMp4;
    if (format == MarkerFormat::kMatroska) {
        extend_matroska_segment(video, make_trailing_output_marker(video.path(), format).size());
    }
    video.append(make_trailing_output_marker(video.path(), format));
}

}  // namespace

bool has_video_output_extension(const std::filesystem::path& file) {
    return get_muxer_name(get_file_type(file)) != nullptr;
}

struct VideoWriter::State {
    State(const std::filesystem::path& file, Size image_size)
        : pending(file), size(image_size), error_context(file.string() + ": cannot write the video") {}

    void open_encoder(const VideoOptions& options) {
        const bool is_prores = options.codec == VideoCodec::kProRes;
        encoder = create_encoder(is_prores ? "prores_aw" : "libx264", {size.width & ~1, size.height & ~1},
                                 is_prores ? AV_PIX_FMT_YUV422P10 : AV_PIX_FMT_YUV420P);
        encoder->framerate = LUME_AV(kUtil, av_d2q)(options.frames_per_second, 100000);
        encoder->time_base = av_inv_q(encoder->framerate);
        encoder->thread_count = 0;
        encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
        if (is_prores) {
            encoder->profile = 3;  // HQ
        } else {
            // A static camera needs little motion search. The macroblock tree, which assigns bits to blocks that are
            // referenced for long, makes this preset as sharp as "faster" in under half the time.
            set_encoder_option(*encoder, "preset", "superfast");
            set_encoder_option(*encoder, "x264-params", "mbtree=1:rc-lookahead=10");
            set_encoder_option(*encoder, "crf", std::format("{}", options.crf));
        }
        check_av_status(LUME_AV(kCodec, avcodec_open2)(encoder.get(), nullptr, nullptr), error_context);
    }

    void open_muxer(FileType type) {
        AVFormatContext* context = nullptr;
        const std::string url = "file:" + pending.path().string();
        check_av_status(
            LUME_AV(kFormat, avformat_alloc_output_context2)(&context, nullptr, get_muxer_name(type), url.c_str()),
            error_context);
        output.reset(context);
        stream = LUME_AV(kFormat, avformat_new_stream)(context, nullptr);
        if (stream == nullptr) throw std::bad_alloc();
        stream->time_base = encoder->time_base;
        stream->avg_frame_rate = encoder->framerate;
        check_av_status(LUME_AV(kCodec, avcodec_parameters_from_context)(stream->codecpar, encoder.get()),
                        error_context);
        check_av_status(LUME_AV(kFormat, avio_open)(&context->pb, url.c_str(), AVIO_FLAG_WRITE), error_context);
        // The result is ignored, since the Matroska muxer neither has nor needs this option.
        LUME_AV(kUtil, av_opt_set)(context->priv_data, "movflags", "+faststart+write_colr", 0);
        check_av_status(LUME_AV(kFormat, avformat_write_header)(context, nullptr), error_context);
    }

    template <typename Pixel>
    void encode_image(const Image<Pixel>& image) {
        if (image.size() != size)
            throw Error("{} (a frame is {}x{}, expected {}x{})", error_context, image.width(), image.height(),
                        size.width, size.height);
        const AvPtr<AVFrame> frame = allocate_encoder_frame(*encoder, frame_count++);
        convert_rgb_to_yuv(image, get_yuv_planes(*frame));
        encode_and_mux(frame.get());
    }

    void encode_and_mux(const AVFrame* frame) const {
        encode_frame(*encoder, frame, [&](AVPacket& packet) {
            packet.duration = 1;
            LUME_AV(kCodec, av_packet_rescale_ts)(&packet, encoder->time_base, stream->time_base);
            check_av_status(LUME_AV(kFormat, av_write_frame)(output.get(), &packet), error_context);
        });
    }

    PendingFile pending;
    Size size;
    std::string error_context;
    AvPtr<AVCodecContext> encoder;
    std::unique_ptr<AVFormatContext, OutputContextDeleter> output;
    AVStream* stream = nullptr;
    std::int64_t frame_count = 0;
};

VideoWriter::VideoWriter(const std::filesystem::path& file, Size size, const VideoOptions& options) {
    const FileType type = get_file_type(file);
    if (!has_video_output_extension(file))
        throw Error("{}: a video's name must end in .mp4, .mov or .mkv", file.string());
    if (options.codec == VideoCodec::kProRes && type == FileType::kMp4) {
        throw Error("{}: MP4 cannot hold ProRes; end the name in .mov", file.string());
    }
    if (size.width < 2 || size.height < 2) throw Error("{}: a video must be at least 2x2", file.string());
    state_ = std::make_unique<State>(file, size);
    state_->open_encoder(options);
    state_->open_muxer(type);
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::write_frame(const Image<Rgb8>& image) {
    state_->encode_image(image);
}

void VideoWriter::write_frame(const Image<Rgb16>& image) {
    state_->encode_image(image);
}

void VideoWriter::finish() {
    if (state_->frame_count == 0) throw Error("{} (no frames)", state_->error_context);
    state_->encode_and_mux(nullptr);
    check_av_status(LUME_AV(kFormat, av_write_trailer)(state_->output.get()), state_->error_context);
    check_av_status(LUME_AV(kFormat, avio_closep)(&state_->output->pb), state_->error_context);
    append_output_marker(state_->pending);
    state_->pending.commit();
}

}  // namespace lume::media
