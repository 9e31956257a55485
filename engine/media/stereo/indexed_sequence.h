#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "engine/core/progress.h"
#include "engine/media/sequence/frame_source.h"

namespace lume::media {

/// The file names of one stream of a stereo or depth rig.
struct SequenceFileNames {
    /// The decodable frames, in order.
    std::vector<std::string> usable;
    /// Skipped files with the same extension as the frames.
    std::vector<SkippedFile> skipped;
};

/// Random access to a sequence. The constructor decodes every frame once, to count them and make thumbnails.
class IndexedSequence {
public:
    /// Reports skipped files as notes of `progress`. Throws if no frame can be decoded.
    IndexedSequence(std::vector<std::filesystem::path> inputs, const FootageOptions& options, Progress& progress);
    /// Holds `images`, which have one size and are not empty, as the frames "`name` frame 0" and so on.
    IndexedSequence(const std::string& name, std::vector<Image<Rgb8>> images);

    [[nodiscard]] int frame_count() const { return static_cast<int>(file_names_.usable.size()); }
    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] const SequenceFileNames& file_names() const { return file_names_; }
    [[nodiscard]] const std::vector<Image<Rgb8>>& thumbnails() const { return thumbnails_; }
    /// Empty for a frame of a video.
    [[nodiscard]] const std::filesystem::path& get_frame_file(int frame) const { return frame_files_[frame]; }
    [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

    /// Returns the images at the indices `frames`, downscaled to `max_size` pixels on the longer side. A sequence too
    /// large to cache is decoded again.
    [[nodiscard]] std::vector<Image<Rgb8>> read_images(std::span<const int> frames, int max_size,
                                                       const Progress& progress) const;

private:
    std::vector<std::filesystem::path> inputs_;
    FootageOptions options_;
    std::vector<std::filesystem::path> files_;
    std::vector<std::filesystem::path> frame_files_;
    Size size_;
    SequenceFileNames file_names_;
    std::vector<Image<Rgb8>> thumbnails_;
    /// All frames, or none if they exceed the cache limit.
    std::vector<Image<Rgb8>> cached_images_;
};

/// Returns, for each of `primary.usable`, the index of the simultaneous frame in `secondary.usable`, or -1 if that was
/// skipped. Skipped files keep their positions in name order, so they do not shift later pairs. Returns an empty vector
/// if the streams have different numbers of files.
[[nodiscard]] std::vector<int> match_frame_indices(SequenceFileNames primary, SequenceFileNames secondary);

}  // namespace lume::media
