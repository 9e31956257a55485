#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "analysis/timelapse/preprocess/tile.h"

namespace lume::timelapse {

/// Transposes a sequence: it is written one time bin at a time, and read one tile at a time. Bins beyond the memory
/// budget go to an unlinked temporary file in $TMPDIR, or else /var/tmp.
class TileStore {
public:
    /// Throws if `expected_bin_count` bins exceed `memory_budget_bytes` plus the free disk space.
    TileStore(std::vector<Tile> tiles, int expected_bin_count, std::size_t memory_budget_bytes);
    ~TileStore();
    TileStore(const TileStore&) = delete;
    TileStore& operator=(const TileStore&) = delete;

    /// Stores the tiles' pixels of `image` as the next bin.
    void append_bin(const Image<Rgb8>& image);

    [[nodiscard]] std::span<const Tile> tiles() const { return tiles_; }
    /// Returns all bins of one tile. Several threads may read at once.
    [[nodiscard]] TileProfiles read_tile(int tile_index) const;

private:
    [[nodiscard]] std::size_t get_bytes_per_bin() const { return tiles_.size() * TileProfiles::kBytesPerBin; }
    void open_spill_file(std::size_t required_bytes);

    std::vector<Tile> tiles_;
    int bin_count_ = 0;
    int max_resident_bin_count_;
    std::vector<std::unique_ptr<std::uint8_t[]>> resident_bins_;
    std::filesystem::path spill_directory_;
    int file_descriptor_ = -1;
};

}  // namespace lume::timelapse
