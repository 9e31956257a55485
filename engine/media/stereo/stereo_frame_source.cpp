#include "engine/media/stereo/stereo_frame_source.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "engine/core/error.h"
#include "engine/core/parallel.h"
#include "engine/media/file_type.h"
#include "engine/media/image/image_io.h"
#include "engine/media/stereo/mpo.h"

namespace lume::media {
namespace {

/// Downscaling is deferred, since the streams' original sizes are compared and an image may pack two views.
constexpr FootageOptions kFullSize{.max_size = 1 << 16};

const StereoInputs::Paths& get_primary_paths(const StereoInputs& inputs) {
    if (!inputs.left.empty()) return inputs.left;
    return inputs.stereo.empty() ? inputs.colour : inputs.stereo;
}

/// Returns the second image of the MPO `file`, or an empty image if there is no decodable one of `size`.
Image<Rgb8> read_second_view(const std::filesystem::path& file, Size size) {
    const FileType type = get_file_type(file);
    if (type != FileType::kMpo && type != FileType::kJpeg && type != FileType::kJps) return {};
    const Bytes bytes = read_file(file);
    try {
        Image<Rgb8> image = decode_image(find_second_mpo_image(bytes));
        return image.size() == size ? image : Image<Rgb8>();
    } catch (const Error&) {
        return {};
    }
}

/// Throws unless `frames` meet the requirements of the StereoFrameSource constructor.
std::span<StereoFrame> validate_stereo_frames(const std::string& name, std::span<StereoFrame> frames) {
    if (frames.empty() || frames[0].image.empty()) throw Error("{}: has no frames", name);
    const Size size = frames[0].image.size();
    const bool has_depth = !frames[0].depth.empty();
    for (const auto& [index, frame] : std::views::enumerate(frames)) {
        const Size partner_size = has_depth ? frame.depth.size() : frame.right_image.size();
        if (frame.image.size() == size && partner_size == size) continue;
        throw Error("{}: frame {} needs an image and {} of {}x{}", name, index,
                    has_depth ? "a depth map" : "a right image", size.width, size.height);
    }
    return frames;
}

/// Moves `member` out of each of `frames`.
template <typename Pixel>
std::vector<Image<Pixel>> extract_images(std::span<StereoFrame> frames, Image<Pixel> StereoFrame::* member) {
    return frames | std::views::transform(member) | std::views::as_rvalue | std::ranges::to<std::vector>();
}

}  // namespace

StereoFrameSource::StereoFrameSource(const std::string& name, std::vector<StereoFrame> frames)
    : primary_sequence_(name, extract_images(validate_stereo_frames(name, frames), &StereoFrame::image)),
      size_(primary_sequence_.size()) {
    if (frames[0].depth.empty()) {
        right_sequence_.emplace(name, extract_images(frames, &StereoFrame::right_image));
    } else {
        depth_maps_ = extract_images(frames, &StereoFrame::depth);
    }
    for (int i = 0; i < primary_sequence_.frame_count(); ++i) frame_pairs_.emplace_back(i, i);
}

StereoFrameSource::StereoFrameSource(const StereoInputs& inputs, Progress& progress)
    : primary_sequence_(get_primary_paths(inputs), kFullSize, progress), size_(primary_sequence_.size()) {
    if (!inputs.stereo.empty()) {
        open_packed_stereo(inputs, progress);
    } else if (!inputs.colour.empty()) {
        const SequenceFileNames depth_names = validate_depth_files(inputs.depth, size_, progress);
        depth_files_.assign(depth_names.usable.begin(), depth_names.usable.end());
        pair_frames(depth_names, "colour and depth");
    } else {
        const IndexedSequence& right = right_sequence_.emplace(inputs.right, kFullSize, progress);
        if (right.size() != size_) {
            throw Error("the left images are {}x{} and the right ones {}x{}; both views must have the same size",
                        size_.width, size_.height, right.size().width, right.size().height);
        }
        pair_frames(right.file_names(), "left and right");
    }
    if (frame_pairs_.empty())
        throw Error("{}: no frame is readable in both streams", get_primary_paths(inputs)[0].string());
}

void StereoFrameSource::pair_frames(const SequenceFileNames& secondary, std::string_view stream_names) {
    const std::vector<int> partner_indices = match_frame_indices(primary_sequence_.file_names(), secondary);
    if (partner_indices.empty()) {
        throw Error("{} have different numbers of frames, {} and {}; trim them to the same time range", stream_names,
                    primary_sequence_.frame_count(), secondary.usable.size());
    }
    for (int i = 0; i < primary_sequence_.frame_count(); ++i) {
        if (partner_indices[i] >= 0) frame_pairs_.emplace_back(i, partner_indices[i]);
    }
}

void StereoFrameSource::open_packed_stereo(const StereoInputs& inputs, Progress& progress) {
    std::vector<std::uint8_t> has_second_view(primary_sequence_.frame_count());
    parallel_for(primary_sequence_.frame_count(), [&](int i) {
        has_second_view[i] = read_second_view(primary_sequence_.get_frame_file(i), size_).empty() ? 0 : 1;
    });
    std::vector<SkippedFile> skipped_files;
    const bool is_multi_picture = !inputs.layout && std::ranges::max(has_second_view) != 0;
    for (int i = 0; i < primary_sequence_.frame_count(); ++i) {
        if (!is_multi_picture || has_second_view[i] != 0) {
            frame_pairs_.emplace_back(i, i);
        } else {
            skipped_files.push_back({primary_sequence_.file_names().usable[i], SkipReason::kMissingSecondView});
        }
    }
    for (const std::string& line : format_skipped_files(skipped_files)) progress.add_note(line);
    if (is_multi_picture) return;

    const int middle_index = primary_sequence_.frame_count() / 2;
    const Image<Rgb8> sample =
        std::move(primary_sequence_.read_images({&middle_index, 1}, kFullSize.max_size, progress)[0]);
    const FileType type = get_file_type(primary_sequence_.file_names().usable[middle_index]);
    is_cross_eyed_ = type == FileType::kJps || type == FileType::kPns;
    layout_ = inputs.layout ? inputs.layout : detect_stereo_layout(sample);
    if (!layout_) {
        throw Error(
            "{}: shows a single view, not two side by side or over and under, and has no second image; "
            "give two cameras as --left and --right, or state the --layout",
            primary_sequence_.file_names().usable[middle_index]);
    }
    if (!inputs.layout) {
        progress.add_note(std::format("Reading the images as {} (--layout overrides)",
                                      kStereoLayoutNames[static_cast<int>(*layout_)]));
    }
    size_ = split_stereo_image(sample, *layout_)[0].size();
}

std::vector<std::filesystem::path> StereoFrameSource::list_files() const {
    std::vector<std::filesystem::path> files = primary_sequence_.files();
    const auto& secondary_files = right_sequence_ ? right_sequence_->files() : depth_files_;
    files.insert(files.end(), secondary_files.begin(), secondary_files.end());
    return files;
}

StereoFrame StereoFrameSource::assemble_frame(Image<Rgb8> image, int frame, Size size) const {
    const int partner_index = frame_pairs_[frame].second;
    StereoFrame result;
    if (layout_) {
        std::array views = split_stereo_image(image, *layout_);
        result = {std::move(views[is_cross_eyed_ ? 1 : 0]), std::move(views[is_cross_eyed_ ? 0 : 1])};
    } else if (!depth_files_.empty()) {
        result = {.image = std::move(image),
                  .depth = resample_depth_map(read_scalar_image(depth_files_[partner_index]), size)};
    } else if (!depth_maps_.empty()) {
        result = {.image = std::move(image), .depth = resample_depth_map(depth_maps_[partner_index], size)};
    } else {
        result = {std::move(image), right_sequence_
                                        ? Image<Rgb8>()
                                        : read_second_view(primary_sequence_.get_frame_file(partner_index), size_)};
    }
    for (Image<Rgb8>* view : {&result.image, &result.right_image}) {
        if (!view->empty() && view->size() != size) *view = resample_image(*view, size);
    }
    return result;
}

std::vector<StereoFrame> StereoFrameSource::read_frames(std::span<const int> frames, int max_size,
                                                        const Progress& progress) const {
    std::vector<int> primary_indices;
    std::vector<int> partner_indices;
    for (const int frame : frames) {
        primary_indices.push_back(frame_pairs_[frame].first);
        partner_indices.push_back(frame_pairs_[frame].second);
    }
    std::vector<Image<Rgb8>> images =
        primary_sequence_.read_images(primary_indices, layout_ ? kFullSize.max_size : max_size, progress);
    std::vector<Image<Rgb8>> right_images = right_sequence_
                                                ? right_sequence_->read_images(partner_indices, max_size, progress)
                                                : std::vector<Image<Rgb8>>();
    std::vector<StereoFrame> result(frames.size());
    parallel_for(static_cast<int>(frames.size()), [&](int i) {
        result[i] = assemble_frame(std::move(images[i]), frames[i], limit_size(size_, max_size));
        if (right_sequence_) result[i].right_image = std::move(right_images[i]);
    });
    return result;
}

}  // namespace lume::media
