#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>

#include "engine/core/files.h"
#include "engine/scene/container/plane_codec.h"

namespace lume::scene {

/// The named parts of a scene file, and their ZIP container. add_part() calls may be concurrent, and so may reads.
class Archive {
public:
    Archive() = default;
    /// Reads all parts of `zip` and verifies their CRCs. Parts are stored without ZIP compression, so their total size
    /// must not exceed the size of `zip`.
    explicit Archive(std::span<const std::uint8_t> zip);

    /// Returns the ZIP file. The output is deterministic: entries are sorted by name and have a fixed timestamp.
    [[nodiscard]] Bytes to_zip() const;

    void add_part(const std::string& name, Bytes bytes);
    void add_part(const std::string& name, const Plane& plane) { add_part(name, encode_plane(plane)); }

    /// Throws if there is no part `name`.
    [[nodiscard]] const Bytes& get_part(const std::string& name) const;
    /// Throws if the part `name` is missing or is not a valid plane of `size`.
    [[nodiscard]] Plane read_plane(const std::string& name, Size size) const {
        return decode_plane(get_part(name), size);
    }

private:
    std::mutex mutex_;
    std::map<std::string, Bytes> parts_;
};

/// Reads the part `name` of the ZIP `file` without reading the other parts. Throws if it is missing or damaged.
[[nodiscard]] Bytes read_archive_part(const std::filesystem::path& file, const std::string& name);

}  // namespace lume::scene
