#include "analysis/timelapse/preprocess/tile_store.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <format>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "engine/core/error.h"
#include "engine/core/parallel.h"

namespace lume::timelapse {
namespace {

Error make_spill_error(const std::filesystem::path& directory, std::string_view cause) {
    return Error(
        "{}: cannot store temporary frame data: {}; set TMPDIR to a directory with free space, or use a smaller "
        "--max-size",
        directory.string(), cause);
}

}  // namespace

TileStore::TileStore(std::vector<Tile> tiles, int expected_bin_count, std::size_t memory_budget_bytes)
    : tiles_(std::move(tiles)), max_resident_bin_count_(static_cast<int>(memory_budget_bytes / get_bytes_per_bin())) {
    if (expected_bin_count > max_resident_bin_count_)
        open_spill_file((expected_bin_count - max_resident_bin_count_) * get_bytes_per_bin());
}

TileStore::~TileStore() {
    if (file_descriptor_ >= 0) close(file_descriptor_);
}

void TileStore::open_spill_file(std::size_t required_bytes) {
    constexpr std::size_t kBytesPerMebibyte = 1 << 20;
    // The default is not /tmp, which is often a memory-backed file system.
    const char* requested_directory = std::getenv("TMPDIR");
    spill_directory_ = requested_directory != nullptr && *requested_directory != 0 ? requested_directory : "/var/tmp";
    std::error_code error;
    const auto space = std::filesystem::space(spill_directory_, error);
    if (error) throw make_spill_error(spill_directory_, error.message());
    if (space.available < required_bytes) {
        throw make_spill_error(
            spill_directory_, std::format("{} MiB are required and {} MiB are free", required_bytes / kBytesPerMebibyte,
                                          space.available / kBytesPerMebibyte));
    }
    std::string path = spill_directory_ / "chronolume-XXXXXX";
    file_descriptor_ = mkostemp(path.data(), O_CLOEXEC);
    if (file_descriptor_ < 0) throw make_spill_error(spill_directory_, std::generic_category().message(errno));
    unlink(path.c_str());
}

void TileStore::append_bin(const Image<Rgb8>& image) {
    const std::size_t byte_count = get_bytes_per_bin();
    // Uninitialised, so that the page faults are spread over the worker threads.
    auto bin = std::make_unique_for_overwrite<std::uint8_t[]>(byte_count);
    parallel_for(static_cast<int>(tiles_.size()), [&](int tile_index) {
        std::uint8_t* codes = &bin[static_cast<std::size_t>(tile_index) * TileProfiles::kBytesPerBin];
        std::fill_n(codes, TileProfiles::kBytesPerBin, 0);
        const std::mdspan<std::uint8_t, std::extents<int, 3, kTilePixels>> planes(codes);
        const Rgb8* colours = image.pixels().data();
        tiles_[tile_index].for_each_pixel([=](int slot, int pixel) {
            const Rgb8 colour = colours[pixel];
            planes[0, slot] = colour.r;
            planes[1, slot] = colour.g;
            planes[2, slot] = colour.b;
        });
    });
    if (bin_count_++ < max_resident_bin_count_) {
        resident_bins_.push_back(std::move(bin));
        return;
    }
    if (file_descriptor_ < 0) open_spill_file(byte_count);
    const ssize_t written_bytes = write(file_descriptor_, bin.get(), byte_count);
    if (std::cmp_not_equal(written_bytes, byte_count))
        throw make_spill_error(spill_directory_, std::generic_category().message(written_bytes < 0 ? errno : ENOSPC));
}

TileProfiles TileStore::read_tile(int tile_index) const {
    constexpr int kByteCount = TileProfiles::kBytesPerBin;
    const std::size_t tile_offset = static_cast<std::size_t>(tile_index) * kByteCount;
    TileProfiles profiles(bin_count_);
    for (int bin = 0; bin < bin_count_; ++bin) {
        if (bin < max_resident_bin_count_) {
            std::copy_n(&resident_bins_[bin][tile_offset], kByteCount, profiles.get_codes(bin, 0));
            continue;
        }
        const auto file_offset =
            static_cast<off_t>((bin - max_resident_bin_count_) * get_bytes_per_bin() + tile_offset);
        if (pread(file_descriptor_, profiles.get_codes(bin, 0), kByteCount, file_offset) != kByteCount)
            throw make_spill_error(spill_directory_, std::format("reading bin {} of tile {} failed", bin, tile_index));
    }
    return profiles;
}

}  // namespace lume::timelapse
