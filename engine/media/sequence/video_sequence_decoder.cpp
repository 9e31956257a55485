#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "engine/core/error.h"
#include "engine/core/parallel.h"
#include "engine/media/image/image_io.h"
#include "engine/media/image/orientation.h"
#include "engine/media/sequence/sequence_decoder.h"
#include "engine/media/video/frame_conversion.h"
#include "engine/media/video/video_reader.h"

namespace lume::media {
namespace {

struct VideoFile {
    InputFile file;
    Size size;
    int expected_frame_count = 0;
    double duration_seconds = 0;
    /// The total duration of the preceding videos.
    double start_seconds = 0;
};

struct DecodedFrame {
    AvPtr<AVFrame> frame;
    CaptureMetadata capture;
};

/// Decodes the concatenation of one or more videos.
class VideoSequenceDecoder final : public SequenceDecoder {
public:
    VideoSequenceDecoder(std::vector<VideoFile> videos, SequenceInfo info)
        : videos_(std::move(videos)), info_(std::move(info)) {}

    [[nodiscard]] SequenceInfo get_info() const override { return info_; }

    [[nodiscard]] std::vector<Frame> read_frames(int count, BufferPool& buffer_pool,
                                                 std::vector<SkippedFile>& skipped_files) override {
        for (; video_index_ < videos_.size(); ++video_index_, reader_.reset(), frame_index_ = 0) {
            const VideoFile& video = videos_[video_index_];
            try {
                if (!reader_) reader_.emplace(video.file.path);
                std::vector<Frame> frames;
                append_converted_frames(decode_frames(video, std::min(count, get_batch_size())), *reader_, buffer_pool,
                                        frames);
                if (!frames.empty()) return frames;
                if (reader_->is_damaged()) {
                    skipped_files.push_back(
                        {video.file.name, SkipReason::kPartiallyCorruptVideo, std::to_string(frame_index_)});
                }
            } catch (const Error& error) {
                skipped_files.push_back(make_skipped_file(video.file.name, error));
            }
        }
        return {};
    }

    [[nodiscard]] std::vector<Frame> sample_frames(int count) const override {
        std::vector<Frame> frames;
        for (const VideoFile& video : videos_) {
            try {
                sample_video(video, std::max(1.0, 1.0 * info_.estimated_frame_count / count), frames);
            } catch (const Error&) {
                continue;  // read_frames() reports the file.
            }
        }
        return frames;
    }

private:
    static int get_batch_size() { return 4 * get_thread_count(); }

    static CaptureMetadata make_capture_metadata(const VideoFile& video, const VideoReader& reader, long frame_index,
                                                 double seconds) {
        return {.name = std::format("{} frame {}", video.file.name, frame_index),
                .video_seconds = seconds,
                .location = reader.get_location()};
    }

    std::vector<DecodedFrame> decode_frames(const VideoFile& video, int count) {
        std::vector<DecodedFrame> decoded;
        while (std::ssize(decoded) < count) {
            AvPtr<AVFrame> frame = reader_->decode_next_frame();
            if (!frame) break;
            // Timestamps may be missing, or restart where two recordings were concatenated.
            const double timestamp_seconds = video.start_seconds + reader_->get_timestamp_seconds(*frame).value_or(0);
            last_timestamp_seconds_ = !last_timestamp_seconds_ || timestamp_seconds > *last_timestamp_seconds_
                                          ? timestamp_seconds
                                          : *last_timestamp_seconds_ + reader_->get_frame_duration_seconds();
            decoded.push_back(
                {std::move(frame), make_capture_metadata(video, *reader_, frame_index_++, *last_timestamp_seconds_)});
        }
        return decoded;
    }

    /// Appends one frame per `stride_frames` frames of `video` to `frames`.
    void sample_video(const VideoFile& video, double stride_frames, std::vector<Frame>& frames) const {
        VideoReader reader(video.file.path);
        const double stride_seconds = stride_frames * video.duration_seconds / video.expected_frame_count;
        std::vector<DecodedFrame> decoded;
        BufferPool empty_pool;
        double earliest_seconds = -reader.get_frame_duration_seconds() / 2;
        for (int i = 0; i * stride_frames < video.expected_frame_count; ++i, earliest_seconds += stride_seconds) {
            AvPtr<AVFrame> frame = stride_frames > 1 ? reader.decode_frame_near(earliest_seconds, stride_seconds)
                                                     : reader.decode_next_frame();
            if (!frame) break;
            const double seconds =
                reader.get_timestamp_seconds(*frame).value_or(i * reader.get_frame_duration_seconds());
            const long frame_index = std::lround(seconds / reader.get_frame_duration_seconds());
            decoded.push_back(
                {std::move(frame), make_capture_metadata(video, reader, frame_index, video.start_seconds + seconds)});
            if (std::ssize(decoded) == get_batch_size())
                append_converted_frames(std::exchange(decoded, {}), reader, empty_pool, frames);
        }
        append_converted_frames(std::move(decoded), reader, empty_pool, frames);
    }

    void append_converted_frames(std::vector<DecodedFrame> decoded, const VideoReader& reader, BufferPool& buffer_pool,
                                 std::vector<Frame>& frames) const {
        const std::size_t first_index = frames.size();
        frames.resize(first_index + decoded.size());
        parallel_for(static_cast<int>(decoded.size()), [&](int i) {
            Image<Rgb8> image = apply_orientation(convert_av_frame(*decoded[i].frame, buffer_pool.acquire_buffer()),
                                                  reader.orientation());
            if (image.size() != info_.size) image = resample_image(image, info_.size);
            frames[first_index + i] = {std::move(image), std::move(decoded[i].capture)};
        });
    }

    std::vector<VideoFile> videos_;
    SequenceInfo info_;
    std::size_t video_index_ = 0;
    std::optional<VideoReader> reader_;
    int frame_index_ = 0;
    std::optional<double> last_timestamp_seconds_;
};

}  // namespace

std::unique_ptr<SequenceDecoder> open_video_sequence(std::span<const InputFile> files, const FootageOptions& options,
                                                     std::vector<SkippedFile>& skipped_files) {
    std::vector<VideoFile> readable_videos;
    for (const InputFile& file : files) {
        try {
            VideoReader reader(file.path);
            const int count = reader.count_frames();
            const double header_duration_seconds = reader.get_header_duration_seconds();
            readable_videos.push_back(
                {file, reader.get_display_size(), count,
                 header_duration_seconds > 0 ? header_duration_seconds : count * reader.get_frame_duration_seconds()});
        } catch (const Error& error) {
            skipped_files.push_back(make_skipped_file(file.name, error));
        }
    }
    if (readable_videos.empty()) return nullptr;
    const Size size = std::ranges::max(readable_videos, {}, &VideoFile::expected_frame_count).size;
    SequenceDecoder::SequenceInfo info{limit_size(size, options.max_size)};
    std::vector<VideoFile> videos;
    double seconds = 0;
    for (VideoFile& video : readable_videos) {
        if (!has_same_aspect_ratio(video.size, size)) {
            skipped_files.push_back({video.file.name, SkipReason::kDifferentAspectRatio});
            continue;
        }
        video.start_seconds = std::exchange(seconds, seconds + video.duration_seconds);
        info.estimated_frame_count = std::min(info.estimated_frame_count + video.expected_frame_count, 1'000'000'000);
        videos.push_back(std::move(video));
    }
    info.order_description = videos.size() == 1 ? "the video's timestamps" : "the videos' names and timestamps";
    return std::make_unique<VideoSequenceDecoder>(std::move(videos), std::move(info));
}

}  // namespace lume::media
