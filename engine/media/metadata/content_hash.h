#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace lume::media {

// Scenes and projects store these hashes, so their values are part of the file formats.

inline constexpr std::uint64_t kFnvOffsetBasis = 14695981039346656037U;

/// 64-bit FNV-1a of `bytes`, continued from `seed`.
[[nodiscard]] std::uint64_t hash_bytes(std::span<const std::uint8_t> bytes, std::uint64_t seed = kFnvOffsetBasis);

/// Order-dependent hash of two values, in which every output bit depends on every input bit.
[[nodiscard]] std::uint64_t combine_hashes(std::uint64_t seed, std::uint64_t value);

/// Hash of the size of `file` and of four evenly spaced 4 KiB blocks, so the cost is independent of the size.
/// A file that cannot be read hashes as an empty one.
[[nodiscard]] std::uint64_t hash_file_samples(const std::filesystem::path& file);

/// 16 hexadecimal digits. JSON readers that use doubles would round a 64-bit number.
[[nodiscard]] std::string format_hash(std::uint64_t hash);
[[nodiscard]] std::optional<std::uint64_t> parse_hash(std::string_view text);

}  // namespace lume::media
