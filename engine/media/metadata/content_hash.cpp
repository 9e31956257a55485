#include "engine/media/metadata/content_hash.h"

#include <algorithm>
#include <format>
#include <fstream>
#include <string>

#include "engine/core/text.h"

namespace lume::media {

std::uint64_t hash_bytes(std::span<const std::uint8_t> bytes, std::uint64_t seed) {
    constexpr std::uint64_t kFnvPrime = 1099511628211U;
    for (const std::uint8_t byte : bytes) seed = (seed ^ byte) * kFnvPrime;
    return seed;
}

std::uint64_t combine_hashes(std::uint64_t seed, std::uint64_t value) {
    // 2^64 divided by the golden ratio. The shifts carry the high bits of each product back into the low ones.
    constexpr std::uint64_t kMultiplier = 0x9E3779B97F4A7C15;
    const auto mix_bits = [](std::uint64_t bits) {
        bits = (bits ^ (bits >> 32)) * kMultiplier;
        return bits ^ (bits >> 32);
    };
    return mix_bits(mix_bits(mix_bits(seed + kMultiplier) ^ value));
}

std::uint64_t hash_file_samples(const std::filesystem::path& file) {
    constexpr std::uintmax_t kBlockCount = 4;
    constexpr std::uintmax_t kBlockBytes = 4096;
    std::error_code error;
    std::uintmax_t size = std::filesystem::file_size(file, error);
    std::ifstream stream(file, std::ios::binary);
    if (error || !stream) size = 0;
    std::string block(std::min(size, kBlockBytes), '\0');
    std::uint64_t hash = kFnvOffsetBasis;
    for (std::uintmax_t index = 0; index < kBlockCount; ++index) {
        stream.seekg(static_cast<std::streamoff>((size - block.size()) * index / (kBlockCount - 1)));
        stream.read(block.data(), std::ssize(block));
        hash = hash_bytes(as_byte_span(block), hash);
    }
    return combine_hashes(hash, size);
}

std::string format_hash(std::uint64_t hash) {
    return std::format("{:016x}", hash);
}

std::optional<std::uint64_t> parse_hash(std::string_view text) {
    return try_parse_number<std::uint64_t>(text, 16);
}

}  // namespace lume::media
