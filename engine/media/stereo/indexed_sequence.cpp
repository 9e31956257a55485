#include "engine/media/stereo/indexed_sequence.h"

#include <algorithm>
#include <format>
#include <numeric>

#include "engine/core/error.h"
#include "engine/core/parallel.h"
#include "engine/media/image/image_io.h"
#include "engine/media/metadata/natural_order.h"
#include "engine/media/sequence/input_listing.h"

namespace lume::media {
namespace {

constexpr int kReadBatchSize = 16;
constexpr int kThumbnailSide = 96;
constexpr std::size_t kMaxCachedPixelCount = 100'000'000;

/// Returns one slot per file in natural order: its index in `stream.usable`, or -1 if it was skipped.
std::vector<int> compute_frame_slots(const SequenceFileNames& stream) {
    std::vector<std::pair<std::string_view, int>> entries;
    entries.reserve(stream.usable.size() + stream.skipped.size());
    for (const std::string& name : stream.usable) entries.emplace_back(name, static_cast<int>(entries.size()));
    for (const SkippedFile& file : stream.skipped) entries.emplace_back(file.name, -1);
    std::ranges::stable_sort(entries, is_natural_less, &std::pair<std::string_view, int>::first);
    std::vector<int> slots(entries.size());
    std::ranges::transform(entries, slots.begin(), &std::pair<std::string_view, int>::second);
    return slots;
}

}  // namespace

IndexedSequence::IndexedSequence(std::vector<std::filesystem::path> inputs, const FootageOptions& options,
                                 Progress& progress)
    : inputs_(std::move(inputs)), options_(options) {
    FrameSource source(inputs_, options);
    files_ = source.list_files();
    size_ = source.size();
    const Size thumbnail_size = limit_size(size_, kThumbnailSide);
    for (auto frames = source.read_frames(kReadBatchSize); !frames.empty();
         frames = source.read_frames(kReadBatchSize)) {
        progress.throw_if_cancelled();
        const std::size_t first = file_names_.usable.size();
        thumbnails_.resize(first + frames.size());
        parallel_for(static_cast<int>(frames.size()),
                     [&](int i) { thumbnails_[first + i] = resample_image(frames[i].image, thumbnail_size); });
        for (Frame& frame : frames) {
            file_names_.usable.push_back(frame.capture.name);
            frame_files_.push_back(std::move(frame.capture.file));
            cached_images_.push_back(std::move(frame.image));
        }
        if (file_names_.usable.size() * size_.area() > kMaxCachedPixelCount) cached_images_.clear();
    }
    if (file_names_.usable.empty()) throw Error("{}: contains no readable image", inputs_[0].string());
    const std::vector<SkippedFile> skipped_files = source.get_skipped_files();
    for (const std::string& line : format_skipped_files(skipped_files)) progress.add_note(line);
    for (const SkippedFile& file : skipped_files) {
        const bool is_hidden = is_hidden_filename(std::filesystem::path(file.name).filename());
        if (!is_hidden && get_lower_case_extension(file.name) == get_lower_case_extension(file_names_.usable[0]))
            file_names_.skipped.push_back(file);
    }
}

IndexedSequence::IndexedSequence(const std::string& name, std::vector<Image<Rgb8>> images)
    : frame_files_(images.size()), size_(images.front().size()), cached_images_(std::move(images)) {
    for (const Image<Rgb8>& image : cached_images_) {
        file_names_.usable.push_back(std::format("{} frame {}", name, frame_count()));
        thumbnails_.push_back(resample_image(image, limit_size(size_, kThumbnailSide)));
    }
}

std::vector<Image<Rgb8>> IndexedSequence::read_images(std::span<const int> frames, int max_size,
                                                      const Progress& progress) const {
    const Size size = limit_size(size_, max_size);
    std::vector<Image<Rgb8>> result(frames.size());
    const auto copy_requested_images = [&](int first, int count, const auto& get_image) {
        parallel_for(static_cast<int>(frames.size()), [&](int i) {
            if (frames[i] < first || frames[i] >= first + count) return;
            const Image<Rgb8>& image = get_image(frames[i] - first);
            result[i] = size == size_ ? image : resample_image(image, size);
        });
    };
    if (!cached_images_.empty()) {
        copy_requested_images(0, frame_count(), [&](int i) -> auto& { return cached_images_[i]; });
        return result;
    }
    FrameSource source(inputs_, options_);
    for (int first = 0; first <= std::ranges::max(frames); first += kReadBatchSize) {
        progress.throw_if_cancelled();
        const std::vector<Frame> batch = source.read_frames(kReadBatchSize);
        copy_requested_images(first, static_cast<int>(batch.size()), [&](int i) -> auto& { return batch[i].image; });
    }
    if (std::ranges::any_of(result, &Image<Rgb8>::empty))
        throw Error("{}: changed while it was read", inputs_[0].string());
    return result;
}

std::vector<int> match_frame_indices(SequenceFileNames primary, SequenceFileNames secondary) {
    const auto have_equal_counts = [&] {
        return primary.usable.size() + primary.skipped.size() == secondary.usable.size() + secondary.skipped.size();
    };
    if (!have_equal_counts()) {
        // An undamaged skipped file, such as a duplicate or a mask in one directory, is not a missing frame.
        for (SequenceFileNames* stream : {&primary, &secondary}) {
            std::erase_if(stream->skipped, [](const SkippedFile& file) { return !file.is_damaged(); });
        }
        if (!have_equal_counts()) return {};
    }
    std::vector<int> partner_indices(primary.usable.size());
    std::ranges::iota(partner_indices, 0);
    if (primary.skipped.empty() && secondary.skipped.empty()) return partner_indices;
    const std::vector<int> primary_slots = compute_frame_slots(primary);
    const std::vector<int> secondary_slots = compute_frame_slots(secondary);
    for (std::size_t i = 0; i < primary_slots.size(); ++i) {
        if (primary_slots[i] >= 0) partner_indices[primary_slots[i]] = secondary_slots[i];
    }
    return partner_indices;
}

}  // namespace lume::media
