#include "engine/media/sequence/frame_source.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "engine/core/error.h"
#include "engine/media/image/image_format.h"
#include "engine/media/metadata/natural_order.h"
#include "engine/media/sequence/input_listing.h"

namespace lume::media {
namespace {

void check_frame_count(const std::string& name, std::size_t frame_count) {
    if (frame_count <= kMaxFootageFrameCount) return;
    throw Error("{}: {} frames exceed the limit of {}; use part of the footage, or every nth frame", name, frame_count,
                kMaxFootageFrameCount);
}

/// Counts versions of one image, such as RAW and JPEG, once. They are adjacent in natural order.
std::size_t count_distinct_stems(std::span<const InputFile> files) {
    const auto get_stem = [&](std::size_t i) {
        return std::string_view(files[i].name).substr(0, files[i].name.rfind('.'));
    };
    std::size_t count = 0;
    for (std::size_t i = 0; i < files.size(); ++i) count += i == 0 || get_stem(i) != get_stem(i - 1) ? 1 : 0;
    return count;
}

}  // namespace

Size limit_size(Size size, int max_size) {
    const double scale = std::min(1.0, static_cast<double>(max_size) / std::max(size.width, size.height));
    const auto scale_length = [&](int length) { return std::max(1, static_cast<int>(std::lround(length * scale))); };
    return {scale_length(size.width), scale_length(size.height)};
}

bool has_same_aspect_ratio(Size a, Size b) {
    return std::abs(1.0 * a.width * b.height / (1.0 * a.height * b.width) - 1) < 0.02;
}

struct FrameSource::State {
    State(std::span<const std::filesystem::path> input_paths, const FootageOptions& footage_options)
        : name(input_paths.empty() ? "" : input_paths[0].string()),
          inputs(std::from_range, input_paths),
          options(footage_options) {
        if (inputs.empty()) throw Error("no footage was given; pass a directory of images or a video");
        listing = list_inputs(inputs);
        check_frame_count(name, count_distinct_stems(listing.image_files));
        open_decoder();
        if (!decoder) throw_no_usable_input();
        check_frame_count(name, decoder->get_info().estimated_frame_count);
    }

    State(std::string source_name, std::shared_ptr<const std::vector<Frame>> frames)
        : name(std::move(source_name)), memory_frames(std::move(frames)) {
        if (memory_frames->empty() || memory_frames->front().image.empty()) throw Error("{}: has no frames", name);
        const Size expected_size = memory_frames->front().image.size();
        for (const Frame& frame : *memory_frames) {
            if (frame.image.size() == expected_size) continue;
            throw Error("{}: a frame is {}x{}, but the first is {}x{}", name, frame.image.width(), frame.image.height(),
                        expected_size.width, expected_size.height);
        }
        check_frame_count(name, memory_frames->size());
        decoder = open_memory_sequence(memory_frames);
    }

    /// An image sequence takes precedence over videos beside it, which were probably encoded from it.
    void open_decoder() {
        // A single file without an image signature may be a GIF, or a video with an unknown extension.
        if (inputs.size() == 1 && listing.image_files.size() == 1 && listing.video_files.empty()) {
            const std::filesystem::path& file = listing.image_files[0].path;
            const Bytes prefix = read_file_prefix(file, kDefaultHeaderBytes);
            if (!prefix.empty() && !has_image_signature(prefix, get_file_type(file)))
                std::swap(listing.image_files, listing.video_files);
        }
        std::vector<SkippedFile> skipped_images;
        decoder = open_image_sequence(listing.image_files, options, skipped_images);
        const bool has_image_sequence =
            decoder && std::cmp_greater_equal(decoder->get_info().estimated_frame_count, kMinSequenceLength);
        if (auto video =
                has_image_sequence ? nullptr : open_video_sequence(listing.video_files, options, skipped_files)) {
            decoder = std::move(video);
            for (const InputFile& file : listing.image_files)
                skipped_files.push_back({file.name, SkipReason::kImageBesideVideo});
        } else {
            skipped_files.append_range(skipped_images);
        }
        if (has_image_sequence) {
            for (const InputFile& file : listing.video_files)
                skipped_files.push_back({file.name, SkipReason::kVideoBesideImages});
        }
        std::ranges::sort(listing.skipped_files, is_natural_less, &SkippedFile::name);
        skipped_files.append_range(listing.skipped_files);
    }

    [[noreturn]] void throw_no_usable_input() const {
        if (skipped_files.empty()) throw Error("{}: is empty; pass a directory of images or a video", name);
        const SkippedFile& first = skipped_files[0];
        if (first.name == inputs[0].filename()) throw Error("{}: {}", name, describe_skip_reason(first));
        throw Error("{}: contains no usable images or video ({}: {})", name, first.name, describe_skip_reason(first));
    }

    std::string name;
    std::vector<std::filesystem::path> inputs;
    FootageOptions options;
    /// Null for file inputs. Shared with reopened sources.
    std::shared_ptr<const std::vector<Frame>> memory_frames;
    InputListing listing;
    std::vector<SkippedFile> skipped_files;
    std::unique_ptr<SequenceDecoder> decoder;
    std::vector<std::filesystem::path> frame_files;
};

FrameSource::FrameSource(std::span<const std::filesystem::path> inputs, const FootageOptions& options)
    : state_(std::make_unique<State>(inputs, options)) {}

FrameSource::FrameSource(std::string name, std::vector<Frame> frames)
    : state_(std::make_unique<State>(std::move(name), std::make_shared<const std::vector<Frame>>(std::move(frames)))) {}

FrameSource::FrameSource(std::unique_ptr<State> state) : state_(std::move(state)) {}

FrameSource::~FrameSource() = default;

FrameSource FrameSource::reopen() const {
    if (state_->memory_frames) return FrameSource(std::make_unique<State>(state_->name, state_->memory_frames));
    return {state_->inputs, state_->options};
}

std::string FrameSource::name() const {
    return state_->name;
}

Size FrameSource::size() const {
    return state_->decoder->get_info().size;
}

int FrameSource::estimate_frame_count() const {
    return state_->decoder->get_info().estimated_frame_count;
}

std::string FrameSource::describe_frame_order() const {
    return state_->decoder->get_info().order_description;
}

std::vector<std::filesystem::path> FrameSource::list_files() const {
    std::vector<std::filesystem::path> paths;
    for (const auto* files : {&state_->listing.image_files, &state_->listing.video_files}) {
        for (const InputFile& file : *files) paths.push_back(file.path);
    }
    return paths;
}

std::vector<Frame> FrameSource::read_frames(int count, std::vector<Frame> recycled_frames) {
    BufferPool buffer_pool(std::move(recycled_frames));
    std::vector<Frame> frames;
    while (std::ssize(frames) < count) {
        auto batch =
            state_->decoder->read_frames(count - static_cast<int>(frames.size()), buffer_pool, state_->skipped_files);
        if (batch.empty()) break;
        std::ranges::move(batch, std::back_inserter(frames));
    }
    for (const Frame& frame : frames) state_->frame_files.push_back(frame.capture.file);
    return frames;
}

std::span<const std::filesystem::path> FrameSource::get_frame_files() const {
    return state_->frame_files;
}

std::vector<Frame> FrameSource::sample_frames(int count) const {
    return state_->decoder->sample_frames(std::max(count, 1));
}

std::vector<SkippedFile> FrameSource::get_skipped_files() const {
    return state_->skipped_files;
}

}  // namespace lume::media
