#pragma once

#include <algorithm>
#include <atomic>
#include <memory>

#include "engine/media/sequence/frame_source.h"

namespace lume::media {

/// A candidate input file. `name` is its path relative to the input directory.
struct InputFile {
    std::filesystem::path path;
    std::string name;
};

/// Fewer images than this, beside a video or directories of frames, are assumed not to be footage.
inline constexpr std::size_t kMinSequenceLength = 4;

/// Pixel buffers for reuse. Allocating and faulting in a frame takes half as long as decoding it.
class BufferPool {
public:
    explicit BufferPool(std::vector<Frame> frames = {}) : frames_(std::move(frames)) {}

    /// Returns an empty image once the pool is exhausted. Thread-safe.
    [[nodiscard]] Image<Rgb8> acquire_buffer() {
        const std::size_t index = next_index_++;
        return index < frames_.size() && !frames_[index].image.empty() ? std::move(frames_[index].image)
                                                                       : Image<Rgb8>();
    }

private:
    std::vector<Frame> frames_;
    std::atomic<std::size_t> next_index_ = 0;
};

/// The implementation of FrameSource for one kind of input.
class SequenceDecoder {
public:
    struct SequenceInfo {
        Size size;
        int estimated_frame_count = 0;
        std::string order_description;
    };

    virtual ~SequenceDecoder() = default;
    [[nodiscard]] virtual SequenceInfo get_info() const = 0;
    /// Returns up to `count` frames, and none only at the end. Appends the files that fail to `skipped_files`.
    [[nodiscard]] virtual std::vector<Frame> read_frames(int count, BufferPool& buffer_pool,
                                                         std::vector<SkippedFile>& skipped_files) = 0;
    [[nodiscard]] virtual std::vector<Frame> sample_frames(int count) const = 0;
};

/// Both append unusable files to `skipped_files`, and return null if none of `files` is usable.
[[nodiscard]] std::unique_ptr<SequenceDecoder> open_image_sequence(std::span<const InputFile> files,
                                                                   const FootageOptions& options,
                                                                   std::vector<SkippedFile>& skipped_files);
[[nodiscard]] std::unique_ptr<SequenceDecoder> open_video_sequence(std::span<const InputFile> files,
                                                                   const FootageOptions& options,
                                                                   std::vector<SkippedFile>& skipped_files);

/// `frames` is not empty.
[[nodiscard]] std::unique_ptr<SequenceDecoder> open_memory_sequence(std::shared_ptr<const std::vector<Frame>> frames);

/// Divides `items` into `max_count` equal intervals, or one per item if there are fewer, and copies the centre of each.
template <typename Item>
[[nodiscard]] std::vector<Item> sample_evenly(const std::vector<Item>& items, std::size_t max_count) {
    const std::size_t count = std::min(max_count, items.size());
    std::vector<Item> samples;
    samples.reserve(count);
    for (std::size_t i = 0; i < count; ++i) samples.push_back(items[(2 * i + 1) * items.size() / (2 * count)]);
    return samples;
}

}  // namespace lume::media
