#pragma once

#include <filesystem>
#include <optional>

#include "engine/core/image.h"
#include "engine/math/geo_coordinate.h"
#include "engine/media/video/ffmpeg.h"

namespace lume::media {

/// Decodes one local video file. Error messages omit the file's name, which the caller adds.
class VideoReader {
public:
    explicit VideoReader(const std::filesystem::path& file);

    /// Returns the size after rotation and correction of the sample aspect ratio.
    [[nodiscard]] Size get_display_size() const;
    [[nodiscard]] int orientation() const { return get_stream_orientation(*stream_); }
    /// Uses the header if it is reliable. Otherwise reads all packets, after which no frame can be decoded.
    [[nodiscard]] int count_frames();
    [[nodiscard]] double get_frame_duration_seconds() const;
    /// Returns 0 if the header has no duration.
    [[nodiscard]] double get_header_duration_seconds() const;
    /// Returns the rounded position from a phone's location tag.
    [[nodiscard]] std::optional<math::GeoCoordinate> get_location() const;

    /// Returns null at the end of the stream.
    [[nodiscard]] AvPtr<AVFrame> decode_next_frame();
    /// Returns a frame at or after `seconds` that is cheap to decode: a key frame if one is within `tolerance_seconds`,
    /// or else the first reference frame. Returns null at the end of the stream.
    [[nodiscard]] AvPtr<AVFrame> decode_frame_near(double seconds, double tolerance_seconds);
    /// Returns the presentation time of `frame` relative to the start of the stream.
    [[nodiscard]] std::optional<double> get_timestamp_seconds(const AVFrame& frame) const;
    /// Whether any packet so far failed to read or decode, or the stream ended early.
    [[nodiscard]] bool is_damaged() const { return is_damaged_; }

private:
    struct FormatContextDeleter {
        void operator()(AVFormatContext* input) const;
    };

    void open_decoder();
    /// Sends the next packet to the decoder, or flushes it at the end of the file.
    void send_next_packet();
    [[nodiscard]] std::int64_t get_start_timestamp() const;

    std::unique_ptr<AVFormatContext, FormatContextDeleter> input_;
    AVStream* stream_ = nullptr;
    const AVCodec* codec_ = nullptr;
    AvPtr<AVCodecContext> decoder_;
    std::int64_t last_packet_dts_ = 0;
    bool is_drained_ = false;
    bool is_damaged_ = false;
    /// Corruption propagates through predicted frames until the next intra frame.
    bool has_corrupt_reference_ = false;
    double last_timestamp_seconds_ = 0;
};

}  // namespace lume::media
