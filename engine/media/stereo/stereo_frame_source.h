#pragma once

#include <memory>
#include <optional>

#include "engine/media/stereo/depth_files.h"
#include "engine/media/stereo/stereo_layout.h"

namespace lume::media {

/// Set either `left` and `right`, or `stereo`, or `colour` and `depth`. Each lists directories, images or videos.
struct StereoInputs {
    using Paths = std::vector<std::filesystem::path>;
    Paths left;
    Paths right;
    /// Images that pack both views, or MPO files.
    Paths stereo;
    /// The packing of `stereo`. Detected from the images if unset.
    std::optional<StereoLayout> layout;
    Paths colour;
    Paths depth;
};

/// The left or colour image, with either the right view or a depth map of the same size.
struct StereoFrame {
    Image<Rgb8> image;
    Image<Rgb8> right_image;
    Image<float> depth;
};

/// Random access to stereo or depth footage. Frame indices count only the frames that both streams have.
class StereoFrameSource {
public:
    /// Throws unless both streams have the same frame count and size.
    StereoFrameSource(const StereoInputs& inputs, Progress& progress);
    /// Serves `frames` in the given order. `name` is used in frame names and messages. Throws unless there is at least
    /// one frame, and either all have a `right_image` or all have a `depth`, of the size of the first `image`.
    StereoFrameSource(const std::string& name, std::vector<StereoFrame> frames);

    [[nodiscard]] int frame_count() const { return static_cast<int>(frame_pairs_.size()); }
    /// The size of one view.
    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] std::string get_frame_name(int frame) const {
        return primary_sequence_.file_names().usable[frame_pairs_[frame].first];
    }
    [[nodiscard]] const Image<Rgb8>& get_thumbnail(int frame) const {
        return primary_sequence_.thumbnails()[frame_pairs_[frame].first];
    }
    [[nodiscard]] std::vector<std::filesystem::path> list_files() const;

    /// Returns the frames at the indices `frames`, downscaled to `max_size` pixels on the longer side.
    [[nodiscard]] std::vector<StereoFrame> read_frames(std::span<const int> frames, int max_size,
                                                       const Progress& progress) const;

private:
    void pair_frames(const SequenceFileNames& secondary, std::string_view stream_names);
    void open_packed_stereo(const StereoInputs& inputs, Progress& progress);
    [[nodiscard]] StereoFrame assemble_frame(Image<Rgb8> image, int frame, Size size) const;

    IndexedSequence primary_sequence_;
    Size size_;
    /// For each frame, its indices in `primary_sequence_` and in the secondary stream.
    std::vector<std::pair<int, int>> frame_pairs_;
    // At most one of these four is set. If none is, the right view is the second image of each MPO file.
    std::optional<IndexedSequence> right_sequence_;
    std::optional<StereoLayout> layout_;
    std::vector<std::filesystem::path> depth_files_;
    std::vector<Image<float>> depth_maps_;
    bool is_cross_eyed_ = false;
};

}  // namespace lume::media
