#include "analysis/timelapse/preprocess/binned_sequence.h"

#include <algorithm>
#include <atomic>
#include <glm/common.hpp>
#include <utility>

#include "engine/core/error.h"
#include "engine/core/parallel.h"
#include "engine/scene/limits.h"

namespace lume::timelapse {
namespace {

/// Returns the colours of the pixels of `tiles`. Nearest-neighbour sampling suffices for the per-frame gains that are
/// fitted to them.
std::vector<Rgb8> sample_frame(const RegisteredFrame& frame, std::span<const Tile> tiles) {
    const Size size = frame.image->size();
    std::vector<Rgb8> colours;
    colours.reserve(tiles.size() * kTilePixels);
    for (const Tile& tile : tiles) {
        for (const int pixel : tile.pixels) {
            const glm::vec2 point(pixel % size.width, pixel / size.width);
            const glm::ivec2 source(point + frame.motion.compute_offset(point, size) + 0.5F);
            colours.push_back(
                (*frame.image)(std::clamp(source.x, 0, size.width - 1), std::clamp(source.y, 0, size.height - 1)));
        }
    }
    return colours;
}

/// Builds a BinnedSequence from consecutive batches of frames.
class FrameBinner {
public:
    FrameBinner(const media::FrameSource& footage, const ReferenceFrames& reference, Image<std::uint8_t> sky_mask,
                const BinningOptions& options)
        : options_(options),
          registrar_(reference.registrar),
          sequence_{.sky_mask = std::move(sky_mask)},
          sky_extractor_(sequence_.sky_mask, footage.estimate_frame_count(), options.sky),
          last_motion_(reference.first_motion) {
        const int target_bin_count = std::min(options.bins_per_day * reference.day_count, options.max_bin_count);
        frames_per_bin_ = std::max(1, (footage.estimate_frame_count() + target_bin_count - 1) / target_bin_count);
        const int expected_bin_count = footage.estimate_frame_count() / frames_per_bin_ + 1;

        std::vector<Tile> ground_tiles = make_ground_tiles(sequence_.sky_mask);
        if (ground_tiles.empty())
            throw Error("the image is all sky, so it has no ground pixels to factor; check the sky mask");
        const auto coverages = sequence_.sky_mask.pixels();
        const int first_ground_pixel = static_cast<int>(
            std::ranges::find_if(coverages, [](int coverage) { return coverage < 255; }) - coverages.begin());
        averager_ = FrameAverager(footage.size(), first_ground_pixel / footage.size().width);
        sequence_.tile_store =
            std::make_unique<TileStore>(std::move(ground_tiles), expected_bin_count, options.memory_budget_bytes);
        sequence_.sample_tiles = select_sample_tiles(sequence_.sky_mask, reference.mean, options.sample_tiles);
        sample_store_ =
            std::make_unique<TileStore>(sequence_.sample_tiles, expected_bin_count, options.sample_memory_budget_bytes);
        sequence_.sky.height_fraction = sky_extractor_.get_height_fraction();
    }

    void add_batch(std::span<const media::Frame> frames) {
        const std::vector<RegisteredFrame> registered = register_and_sample(frames);
        // The frames of this batch from this index on are not yet averaged.
        std::size_t first_pending = 0;
        const auto close_bin_before = [&](std::size_t end) {
            close_bin(std::span(registered).subspan(first_pending, end - first_pending));
            first_pending = end;
        };
        for (std::size_t i = 0; i < frames.size(); ++i) {
            if (current_bin_.frame_count > 0 && is_after_gap(frames[i].capture) &&
                gap_count_++ < options_.max_bin_count)
                close_bin_before(i);
            sequence_.captures.push_back(frames[i].capture);
            if (++current_bin_.frame_count == frames_per_bin_) close_bin_before(i + 1);
        }
        if (first_pending < frames.size()) averager_.add_frames(std::span(registered).subspan(first_pending));
        if (sequence_.captures.size() > scene::kMaxSceneFrameCount)
            throw Error("the footage has more than {} frames; use a part of it", scene::kMaxSceneFrameCount);
    }

    /// A whole number of bins where possible: a bin within one batch is averaged with no full-size accumulator.
    [[nodiscard]] int get_batch_size() const {
        const int max_frame_count = get_batch_frame_count(sequence_.sky_mask.size(), options_.batch);
        return frames_per_bin_ <= max_frame_count ? max_frame_count / frames_per_bin_ * frames_per_bin_
                                                  : max_frame_count;
    }

    BinnedSequence finish_sequence() {
        if (current_bin_.frame_count > 0) close_bin({});
        for (int tile_index = 0; tile_index < std::ssize(sequence_.sample_tiles); ++tile_index)
            sequence_.sample_profiles.push_back(sample_store_->read_tile(tile_index));
        return std::move(sequence_);
    }

private:
    [[nodiscard]] bool is_after_gap(const media::CaptureMetadata& capture) const {
        return capture.get_real_time_seconds().value_or(0) -
                   sequence_.captures.back().get_real_time_seconds().value_or(0) >
               options_.max_frame_interval_seconds;
    }

    /// Appends each frame's motion, sample colours and sky image to the sequence.
    std::vector<RegisteredFrame> register_and_sample(std::span<const media::Frame> frames) {
        const std::size_t first = sequence_.motions.size();
        sequence_.motions.resize(first + frames.size());
        sequence_.frame_samples.resize(first + frames.size());
        if (sky_extractor_.has_sky()) sequence_.sky.images.resize(first + frames.size());
        std::vector<RegisteredFrame> registered(frames.size());
        std::atomic<int> failure_count = 0;
        parallel_for(static_cast<int>(frames.size()), [&](int i) {
            const Image<Rgb8>& image = frames[i].image;
            const std::optional<FrameMotion> estimate = registrar_.estimate_motion(image, last_motion_);
            if (!estimate) ++failure_count;
            const FrameMotion motion = estimate.value_or(last_motion_);
            const bool is_significant = motion.compute_magnitude(image.size()) > registrar_.get_precision_pixels();
            registered[i] = {&image, is_significant ? motion : FrameMotion{}};
            sequence_.motions[first + i] = registered[i].motion;
            sequence_.frame_samples[first + i] = sample_frame(registered[i], sequence_.sample_tiles);
            if (sky_extractor_.has_sky()) sequence_.sky.images[first + i] = sky_extractor_.extract_sky(registered[i]);
        });
        last_motion_ = sequence_.motions.back();
        sequence_.unregistered_frame_count += failure_count;
        return registered;
    }

    void close_bin(std::span<const RegisteredFrame> last_frames) {
        Image<Rgb8> mean = averager_.finish_mean(last_frames);
        if (sky_extractor_.has_sky()) {
            sky_extractor_.subtract_from_skyline(
                mean, std::span(sequence_.sky.images).subspan(current_bin_.first_frame, current_bin_.frame_count));
        }
        sequence_.tile_store->append_bin(mean);
        sample_store_->append_bin(mean);
        sequence_.bins.push_back(current_bin_);
        current_bin_ = {current_bin_.first_frame + current_bin_.frame_count, 0};
    }

    const BinningOptions& options_;
    const FrameRegistrar& registrar_;
    BinnedSequence sequence_;
    SkyExtractor sky_extractor_;
    FrameAverager averager_{{}};
    std::unique_ptr<TileStore> sample_store_;
    /// Motion of the previous batch's last frame, which initialises the registration of the next batch.
    FrameMotion last_motion_;
    int frames_per_bin_ = 1;
    int gap_count_ = 0;
    TimeBin current_bin_;
};

}  // namespace

int get_batch_frame_count(Size frame_size, const DecodeBatchOptions& options) {
    return static_cast<int>(
        std::clamp(options.pixel_budget / frame_size.area(), options.min_frame_count, options.max_frame_count));
}

BinnedSequence bin_frames(media::FrameSource& footage, const ReferenceFrames& reference, Image<std::uint8_t> sky_mask,
                          const BinningOptions& options, ProgressRange progress) {
    progress.begin_stage("Reading frames", footage.estimate_frame_count());
    FrameBinner binner(footage, reference, std::move(sky_mask), options);
    for (std::vector<media::Frame> frames;
         !(frames = footage.read_frames(binner.get_batch_size(), std::move(frames))).empty();) {
        binner.add_batch(frames);
        progress.advance(static_cast<int>(frames.size()));
    }
    return binner.finish_sequence();
}

}  // namespace lume::timelapse
