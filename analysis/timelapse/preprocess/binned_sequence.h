#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "analysis/timelapse/preprocess/reference_frames.h"
#include "analysis/timelapse/preprocess/tile_store.h"
#include "analysis/timelapse/sky/sky_extractor.h"
#include "engine/core/progress.h"
#include "engine/scene/timelapse/timelapse_scene.h"

namespace lume::timelapse {

/// A run of consecutive frames, of which the solver sees only the mean.
struct TimeBin {
    int first_frame = 0;
    int frame_count = 0;

    /// The fractional frame index at the centre of the bin.
    [[nodiscard]] float get_centre_frame() const {
        return static_cast<float>(first_frame) + static_cast<float>(frame_count - 1) / 2;
    }
};

/// The footage after one decoding pass: registered, averaged into time bins, and stored by tile.
struct BinnedSequence {
    /// Sky coverage of each pixel, from 0 to 255.
    Image<std::uint8_t> sky_mask;
    std::vector<TimeBin> bins;
    /// Appearance profiles of all ground pixels.
    std::unique_ptr<TileStore> tile_store;
    /// The pixels to which the illumination curves are fitted.
    std::vector<Tile> sample_tiles;
    /// Appearance profiles of each of `sample_tiles`.
    std::vector<TileProfiles> sample_profiles;
    /// Number of frames whose registration failed, including night frames.
    int unregistered_frame_count = 0;

    // The remaining members have one entry per frame.
    /// Colours of the sample pixels before binning, indexed by tile * kTilePixels + slot.
    std::vector<std::vector<Rgb8>> frame_samples;
    std::vector<media::CaptureMetadata> captures;
    std::vector<FrameMotion> motions;
    scene::SkyImages sky;
};

/// How many frames are decoded at a time. This ignores the core count, so that results do not depend on it.
struct DecodeBatchOptions {
    /// Total pixels of a batch, which sets its frame count within the two limits below.
    std::size_t pixel_budget = 48'000'000;
    std::size_t min_frame_count = 8;
    std::size_t max_frame_count = 32;
};

[[nodiscard]] int get_batch_frame_count(Size frame_size, const DecodeBatchOptions& options);

struct BinningOptions {
    /// Memory for the ground's appearance profiles, and for the sample tiles'. The excess goes to a temporary file.
    std::size_t memory_budget_bytes = std::size_t{800} << 20;
    std::size_t sample_memory_budget_bytes = std::size_t{1} << 30;
    /// A shadow takes minutes to cross a pixel, so this temporal resolution loses little, and it makes the solver's
    /// time and memory independent of the frame rate.
    int bins_per_day = 128;
    /// Limit on the planned bin count. Gaps can add up to the same number again.
    int max_bin_count = 1280;
    /// A longer interval between two frames, such as a night with no frames, is a gap and ends the bin.
    double max_frame_interval_seconds = 1800;
    DecodeBatchOptions batch;
    SampleTileOptions sample_tiles;
    SkyExtractionOptions sky;
};

/// Decodes all of `footage`, registers each frame to `reference`, extracts its sky, and averages the frames into time
/// bins. Runs as one stage of `progress`. Throws if `sky_mask` is all sky, or if a scene cannot hold the frame count.
[[nodiscard]] BinnedSequence bin_frames(media::FrameSource& footage, const ReferenceFrames& reference,
                                        Image<std::uint8_t> sky_mask, const BinningOptions& options,
                                        ProgressRange progress);

}  // namespace lume::timelapse
