#include "engine/media/video/video_reader.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <sstream>

#include "engine/core/error.h"
#include "engine/core/parallel.h"
#include "engine/media/image/image_format.h"
#include "engine/media/image/orientation.h"
#include "engine/media/metadata/position_privacy.h"

namespace lume::media {
namespace {

/// Throws a DecodeError if `status`, the result of parsing the stream's headers, is an FFmpeg error.
void check_stream_status(int status) {
    if (status < 0) throw DecodeError(SkipReason::kCorrupt, std::format("video ({})", describe_av_status(status)));
}

}  // namespace

void VideoReader::FormatContextDeleter::operator()(AVFormatContext* input) const {
    LUME_AV(kFormat, avformat_close_input)(&input);
}

VideoReader::VideoReader(const std::filesystem::path& file) {
    // The whitelists exclude playlists and other formats that refer to further files or URLs.
    AVDictionary* open_options = nullptr;
    LUME_AV(kUtil, av_dict_set)(&open_options, "protocol_whitelist", "file", 0);
    LUME_AV(kUtil, av_dict_set)
    (&open_options, "format_whitelist", "mov,matroska,avi,mpegts,mpeg,asf,flv,ogg,mxf,dv,gif,h264,hevc,yuv4mpegpipe",
     0);
    AVFormatContext* input = nullptr;
    const int status =
        LUME_AV(kFormat, avformat_open_input)(&input, ("file:" + file.string()).c_str(), nullptr, &open_options);
    LUME_AV(kUtil, av_dict_free)(&open_options);
    if (status < 0) throw DecodeError(SkipReason::kUnknownContainer);
    input_.reset(input);
    const auto validate_stream_size = [](const AVStream* stream) {
        const AVCodecParameters& parameters = *stream->codecpar;
        static_cast<void>(validate_image_size(std::max(parameters.width, 1), std::max(parameters.height, 1)));
    };
    std::for_each_n(input->streams, input->nb_streams, validate_stream_size);
    check_stream_status(LUME_AV(kFormat, avformat_find_stream_info)(input, nullptr));
    const int stream_index = LUME_AV(kFormat, av_find_best_stream)(input, AVMEDIA_TYPE_VIDEO, -1, -1, &codec_, 0);
    if (stream_index < 0) {
        throw DecodeError(SkipReason::kUnsupportedVariant,
                          std::format("content: no decodable video stream ({})", describe_av_status(stream_index)));
    }
    stream_ = input->streams[stream_index];
    static_cast<void>(validate_image_size(stream_->codecpar->width, stream_->codecpar->height));
    for (AVStream* other_stream : std::span(input->streams, input->nb_streams)) {
        if (other_stream != stream_) other_stream->discard = AVDISCARD_ALL;
    }
}

Size VideoReader::get_display_size() const {
    Size size{stream_->codecpar->width, stream_->codecpar->height};
    const AVRational sample_aspect_ratio =
        LUME_AV(kFormat, av_guess_sample_aspect_ratio)(input_.get(), stream_, nullptr);
    const double aspect = sample_aspect_ratio.num > 0 && sample_aspect_ratio.den > 0
                              ? std::clamp(av_q2d(sample_aspect_ratio), 0.25, 4.0)
                              : 1;
    if (std::abs(aspect - 1) > 0.01) size.width = std::max(1, static_cast<int>(std::lround(size.width * aspect)));
    return apply_orientation(size, orientation());
}

double VideoReader::get_frame_duration_seconds() const {
    const AVRational rate = stream_->avg_frame_rate.num > 0 ? stream_->avg_frame_rate : stream_->r_frame_rate;
    return rate.num > 0 && rate.den > 0 ? 1 / av_q2d(rate) : 0.04;
}

double VideoReader::get_header_duration_seconds() const {
    if (stream_->duration > 0) return static_cast<double>(stream_->duration) * av_q2d(stream_->time_base);
    return std::max(0.0, static_cast<double>(input_->duration) / AV_TIME_BASE);
}

int VideoReader::count_frames() {
    // Duration times frame rate is wrong for a variable rate, so it is used only for files too large to read twice.
    constexpr std::int64_t kLargeFileBytes = 256 << 20;
    double count = stream_->nb_frames > 0 ? static_cast<double>(stream_->nb_frames)
                                          : get_header_duration_seconds() / get_frame_duration_seconds();
    if (stream_->nb_frames <= 0 && (count < 1 || LUME_AV(kFormat, avio_size)(input_->pb) < kLargeFileBytes)) {
        count = 0;
        for (auto packet = allocate_av_packet(); LUME_AV(kFormat, av_read_frame)(input_.get(), packet.get()) >= 0;
             packet = allocate_av_packet()) {
            if (packet->stream_index == stream_->index) ++count;
        }
    }
    return static_cast<int>(std::lround(std::clamp(count, 1.0, 1e9)));
}

std::optional<math::GeoCoordinate> VideoReader::get_location() const {
    for (const char* key : {"location", "com.apple.quicktime.location.ISO6709"}) {
        const AVDictionaryEntry* entry = LUME_AV(kUtil, av_dict_get)(input_->metadata, key, nullptr, 0);
        math::GeoCoordinate position;
        if (entry != nullptr &&
            std::istringstream(entry->value) >> position.latitude_degrees >> position.longitude_degrees &&
            std::abs(position.latitude_degrees) <= 90 && std::abs(position.longitude_degrees) <= 180) {
            return round_position(position);
        }
    }
    return {};
}

void VideoReader::open_decoder() {
    decoder_ = make_av_ptr(LUME_AV(kCodec, avcodec_alloc_context3)(codec_));
    check_stream_status(LUME_AV(kCodec, avcodec_parameters_to_context)(decoder_.get(), stream_->codecpar));
    decoder_->thread_count = std::min(get_thread_count() + 1, 16);
    // The bitstream may declare a larger size than the container's header.
    decoder_->max_pixels = 8192 * 8192;
    check_av_status(LUME_AV(kCodec, avcodec_open2)(decoder_.get(), codec_, nullptr), "cannot decode the video");
}

void VideoReader::send_next_packet() {
    const AvPtr<AVPacket> packet = allocate_av_packet();
    const int read_status = LUME_AV(kFormat, av_read_frame)(input_.get(), packet.get());
    is_drained_ = read_status < 0;
    if (!is_drained_ && packet->stream_index != stream_->index) return;
    if (!is_drained_) last_packet_dts_ = packet->dts;
    const int send_status = LUME_AV(kCodec, avcodec_send_packet)(decoder_.get(), is_drained_ ? nullptr : packet.get());
    is_damaged_ = is_damaged_ || send_status < 0 || (is_drained_ && read_status != AVERROR_EOF);
}

AvPtr<AVFrame> VideoReader::decode_next_frame() {
    if (!decoder_) open_decoder();
    AvPtr<AVFrame> frame = allocate_av_frame();
    for (;;) {
        const int status = LUME_AV(kCodec, avcodec_receive_frame)(decoder_.get(), frame.get());
        if (status == AVERROR(EAGAIN) && !is_drained_) {
            send_next_packet();
        } else if (status == AVERROR_EOF || status == AVERROR(EAGAIN)) {
            is_damaged_ = is_damaged_ || last_timestamp_seconds_ + 2 * get_frame_duration_seconds() <
                                             0.8 * get_header_duration_seconds();
            return nullptr;
        } else if (status < 0 || frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0) {
            is_damaged_ = has_corrupt_reference_ = true;
        } else if (!has_corrupt_reference_ || frame->pict_type == AV_PICTURE_TYPE_I) {
            has_corrupt_reference_ = false;
            last_timestamp_seconds_ = get_timestamp_seconds(*frame).value_or(get_header_duration_seconds());
            return frame;
        }
    }
}

AvPtr<AVFrame> VideoReader::decode_frame_near(double seconds, double tolerance_seconds) {
    if (!decoder_) open_decoder();
    decoder_->skip_frame = tolerance_seconds > 8 * get_frame_duration_seconds() ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
    const auto to_stream_timestamp = [&](double time_seconds) {
        return get_start_timestamp() + std::llround(time_seconds / av_q2d(stream_->time_base));
    };
    const auto find_index_entry = LUME_AV(kFormat, avformat_index_get_entry_from_timestamp);
    const AVIndexEntry* key_frame = find_index_entry(stream_, to_stream_timestamp(seconds), 0);
    if (key_frame == nullptr || key_frame->timestamp > to_stream_timestamp(seconds + tolerance_seconds)) {
        key_frame = find_index_entry(stream_, to_stream_timestamp(seconds), AVSEEK_FLAG_BACKWARD);
    }
    if (key_frame != nullptr && key_frame->timestamp > last_packet_dts_ &&
        LUME_AV(kFormat, av_seek_frame)(input_.get(), stream_->index, key_frame->timestamp, 0) >= 0) {
        LUME_AV(kCodec, avcodec_flush_buffers)(decoder_.get());
        is_drained_ = false;
    }
    AvPtr<AVFrame> frame = decode_next_frame();
    while (frame && get_timestamp_seconds(*frame).value_or(seconds) < seconds) frame = decode_next_frame();
    return frame;
}

std::int64_t VideoReader::get_start_timestamp() const {
    return stream_->start_time != AV_NOPTS_VALUE ? stream_->start_time : 0;
}

std::optional<double> VideoReader::get_timestamp_seconds(const AVFrame& frame) const {
    if (frame.best_effort_timestamp == AV_NOPTS_VALUE) return {};
    return (static_cast<double>(frame.best_effort_timestamp) - static_cast<double>(get_start_timestamp())) *
           av_q2d(stream_->time_base);
}

}  // namespace lume::media
