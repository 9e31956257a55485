#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/core/image.h"
#include "engine/math/geo_coordinate.h"
#include "engine/media/skipped_file.h"

namespace lume::media {

/// The time and location of a frame, from its file's metadata.
struct CaptureMetadata {
    /// The file's name, or a video's name and the frame index.
    std::string name;
    /// Seconds since 1970 in the camera's local time, from EXIF or the file's name, with daylight saving transitions
    /// removed. Either all frames have one and they never decrease, or none has.
    std::optional<double> clock_seconds;
    /// Local time minus UTC.
    std::optional<double> utc_offset_seconds;
    /// The presentation timestamp in a video. It is proportional to real time, by an unknown factor.
    std::optional<double> video_seconds;
    std::optional<math::GeoCoordinate> location;
    /// Seconds since the first frame, if the clock ran but was never set or its date is ambiguous.
    std::optional<double> elapsed_seconds;
    /// The image file. Empty for a video frame.
    std::filesystem::path file;

    /// Returns a time whose differences are real seconds, if there is one.
    [[nodiscard]] std::optional<double> get_real_time_seconds() const {
        return clock_seconds ? clock_seconds : elapsed_seconds;
    }
};

struct Frame {
    /// Upright sRGB with square pixels, of size FrameSource::size().
    Image<Rgb8> image;
    CaptureMetadata capture;
};

inline constexpr int kMaxFootageFrameCount = 100'000;

/// Returns `size`, downscaled if necessary so that its longer side is at most `max_size` pixels.
[[nodiscard]] Size limit_size(Size size, int max_size);

/// Whether the aspect ratios agree within 2%, which allows for rounding and padding.
[[nodiscard]] bool has_same_aspect_ratio(Size a, Size b);

struct FootageOptions {
    /// Larger images are downscaled until their longer side has this many pixels.
    int max_size = 4096;
};

/// A sequential reader of frames from directories, image files, videos or memory, in capture order.
class FrameSource {
public:
    /// Reads only headers, except to check suspect files and those of a different size or orientation. Throws if
    /// `inputs` contain no usable frame.
    FrameSource(std::span<const std::filesystem::path> inputs, const FootageOptions& options);
    /// Serves `frames` in the given order, with their metadata and size unchanged. `name` is used in messages. Throws
    /// unless there is at least one frame and all have the same non-zero size.
    FrameSource(std::string name, std::vector<Frame> frames);
    ~FrameSource();
    FrameSource(const FrameSource&) = delete;
    FrameSource& operator=(const FrameSource&) = delete;

    /// Returns a new source for the same footage, positioned at its first frame.
    [[nodiscard]] FrameSource reopen() const;

    /// The first input path, or the name given with frames in memory, for messages.
    [[nodiscard]] std::string name() const;
    [[nodiscard]] Size size() const;
    /// May be inexact: corruption is found only in decoding, and a video's header may be wrong.
    [[nodiscard]] int estimate_frame_count() const;
    /// Returns the ordering criterion for display, such as "capture time".
    [[nodiscard]] std::string describe_frame_order() const;
    /// Returns every candidate input file, so that callers can avoid overwriting them.
    [[nodiscard]] std::vector<std::filesystem::path> list_files() const;

    /// Decodes the next `count` frames in parallel; fewer only at the end. The pixel buffers of `recycled_frames`, from
    /// an earlier call, are reused.
    [[nodiscard]] std::vector<Frame> read_frames(int count, std::vector<Frame> recycled_frames = {});

    /// Returns CaptureMetadata::file of each frame that read_frames() has returned, in order.
    [[nodiscard]] std::span<const std::filesystem::path> get_frame_files() const;

    /// Returns about `count` evenly spaced frames, preferring those that are cheap to decode. Does not change the
    /// position of read_frames().
    [[nodiscard]] std::vector<Frame> sample_frames(int count) const;

    /// Complete only after the last frame has been read.
    [[nodiscard]] std::vector<SkippedFile> get_skipped_files() const;

private:
    struct State;
    explicit FrameSource(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace lume::media
