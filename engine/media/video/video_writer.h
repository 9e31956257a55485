#pragma once

#include <filesystem>
#include <memory>

#include "engine/media/image/image_io.h"

namespace lume::media {

enum class VideoCodec {
    /// 8-bit 4:2:0, for the widest player support.
    kH264,
    /// 10-bit 422 HQ, for editing. Requires .mov or .mkv.
    kProRes,
};

struct VideoOptions {
    VideoCodec codec = VideoCodec::kH264;
    double frames_per_second = 30;
    /// x264's constant rate factor: lower gives higher quality.
    float crf = 15.5F;
};

/// Whether `file` ends in .mp4, .m4v, .mov or .mkv.
[[nodiscard]] bool has_video_output_extension(const std::filesystem::path& file);

/// Writes tagged BT.709 video with its index at the start and an output marker at the end. The file appears only at
/// finish(). An odd width or height loses its last column or row.
class VideoWriter {
public:
    VideoWriter(const std::filesystem::path& file, Size size, const VideoOptions& options);
    ~VideoWriter();
    VideoWriter(const VideoWriter&) = delete;
    VideoWriter& operator=(const VideoWriter&) = delete;

    /// Encoding is asynchronous, so this may return before `image` is encoded.
    void write_frame(const Image<Rgb8>& image);
    void write_frame(const Image<Rgb16>& image);
    void finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace lume::media
