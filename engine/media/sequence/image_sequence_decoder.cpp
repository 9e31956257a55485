#include <utility>

#include "engine/core/error.h"
#include "engine/core/parallel.h"
#include "engine/media/metadata/frame_timing.h"
#include "engine/media/sequence/image_file.h"

namespace lume::media {
namespace {

void remove_skipped_files(std::vector<ImageFile>& image_files, std::vector<SkippedFile>& skipped_files) {
    for (const ImageFile& image_file : image_files) {
        if (image_file.skipped) skipped_files.push_back(*image_file.skipped);
    }
    std::erase_if(image_files, [](const ImageFile& image_file) { return image_file.skipped.has_value(); });
}

/// Sorts `image_files` and sets their `capture`. Returns the ordering criterion, for display.
std::string sort_by_capture_time(std::vector<ImageFile>& image_files) {
    std::vector<FrameMetadata> metadata;
    std::optional<math::GeoCoordinate> location;
    for (const ImageFile& image_file : image_files) {
        metadata.push_back({image_file.file.path, image_file.header.exif});
        // The camera is static, so one GPS fix also applies to the frames captured without one.
        if (image_file.header.exif.location) location = image_file.header.exif.location;
    }
    const FrameTiming timing = infer_frame_timing(metadata);
    std::vector<ImageFile> sorted_files;
    for (std::size_t i = 0; i < image_files.size(); ++i) {
        ImageFile& image_file = sorted_files.emplace_back(std::move(image_files[timing.order[i]]));
        image_file.capture = {.name = image_file.file.name, .location = location, .file = image_file.file.path};
        if (timing.seconds.empty()) continue;
        if (timing.has_absolute_time) {
            image_file.capture.clock_seconds = timing.seconds[i];
            image_file.capture.utc_offset_seconds = timing.utc_offset_seconds;
        } else {
            image_file.capture.elapsed_seconds = timing.seconds[i] - timing.seconds[0];
        }
    }
    image_files = std::move(sorted_files);
    return timing.order_description;
}

/// Returns how many images may be decoded in one parallel batch within the memory budget.
std::size_t compute_max_batch_size(std::span<const ImageFile> image_files) {
    constexpr std::size_t kBudgetBytes = 1'500'000'000;
    const auto estimate_peak_bytes = [](const ImageHeader& header) {
        // RAW and floating-point decoders hold wide samples beside the 8-bit result.
        const std::size_t bytes_per_pixel = header.is_raw || header.bit_depth > 16 ? 14 : 6;
        return header.size.area() * bytes_per_pixel;
    };
    std::size_t max_image_bytes = 1;
    for (const ImageFile& image_file : image_files)
        max_image_bytes = std::max(max_image_bytes, estimate_peak_bytes(image_file.header));
    const std::size_t max_concurrent_count = std::max<std::size_t>(kBudgetBytes / max_image_bytes, 1);
    return std::cmp_less(max_concurrent_count, get_thread_count()) ? max_concurrent_count : image_files.size();
}

class ImageSequenceDecoder final : public SequenceDecoder {
public:
    ImageSequenceDecoder(std::vector<ImageFile> image_files, SequenceInfo info)
        : image_files_(std::move(image_files)),
          info_(std::move(info)),
          max_batch_size_(compute_max_batch_size(image_files_)) {}

    [[nodiscard]] SequenceInfo get_info() const override { return info_; }

    [[nodiscard]] std::vector<Frame> read_frames(int count, BufferPool& buffer_pool,
                                                 std::vector<SkippedFile>& skipped_files) override {
        std::vector<Frame> frames;
        while (std::ssize(frames) < count && next_index_ < image_files_.size()) {
            const auto batch =
                std::span(image_files_)
                    .subspan(next_index_,
                             std::min({count - frames.size(), image_files_.size() - next_index_, max_batch_size_}));
            next_index_ += batch.size();
            std::vector<Image<Rgb8>> images(batch.size());
            parallel_for(static_cast<int>(batch.size()), [&](int i) {
                try {
                    images[i] = decode_frame(batch[i], info_.size, buffer_pool.acquire_buffer());
                } catch (const Error& error) {
                    batch[i].mark_skipped(error);
                }
            });
            for (std::size_t i = 0; i < batch.size(); ++i) {
                if (const auto& skipped = batch[i].skipped) {
                    skipped_files.push_back(*skipped);
                } else {
                    frames.push_back({std::move(images[i]), batch[i].capture});
                }
            }
        }
        return frames;
    }

    [[nodiscard]] std::vector<Frame> sample_frames(int count) const override {
        BufferPool empty_pool;
        std::vector<SkippedFile> ignored_files;
        return ImageSequenceDecoder(sample_evenly(image_files_, count), info_)
            .read_frames(count, empty_pool, ignored_files);
    }

private:
    std::vector<ImageFile> image_files_;
    SequenceInfo info_;
    std::size_t max_batch_size_;
    std::size_t next_index_ = 0;
};

}  // namespace

std::unique_ptr<SequenceDecoder> open_image_sequence(std::span<const InputFile> files, const FootageOptions& options,
                                                     std::vector<SkippedFile>& skipped_files) {
    std::vector<ImageFile> image_files(files.size());
    parallel_for(static_cast<int>(files.size()), [&](int i) { image_files[i] = probe_image_file(files[i]); });
    filter_input_files(image_files);
    remove_skipped_files(image_files, skipped_files);
    if (image_files.empty()) return nullptr;
    SequenceDecoder::SequenceInfo info{.order_description = sort_by_capture_time(image_files)};
    info.size = limit_size(resolve_frame_geometry(image_files), options.max_size);
    remove_skipped_files(image_files, skipped_files);
    info.estimated_frame_count = static_cast<int>(image_files.size());
    return std::make_unique<ImageSequenceDecoder>(std::move(image_files), std::move(info));
}

}  // namespace lume::media
