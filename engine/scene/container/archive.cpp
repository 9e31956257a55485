#include "engine/scene/container/archive.h"

#include <zip.h>

#include <cstdio>

#include "engine/core/error.h"

namespace lume::scene {
namespace {

using ZipSource = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;
using Zip = std::unique_ptr<zip_t, decltype(&zip_discard)>;
using ZipEntry = std::unique_ptr<zip_file_t, decltype(&zip_fclose)>;

ZipSource create_memory_source(std::span<const std::uint8_t> bytes) {
    ZipSource source(zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), zip_source_free);
    if (!source) throw std::bad_alloc();
    return source;
}

Zip open_zip(const ZipSource& source, int flags) {
    zip_error_t error;
    zip_error_init(&error);
    Zip zip(zip_open_from_source(source.get(), flags, &error), zip_discard);
    zip_error_fini(&error);
    if (!zip) throw Error("the ZIP container is truncated or invalid");
    zip_source_keep(source.get());
    return zip;
}

/// Throws, before allocating, if the entry is larger than `max_bytes`.
Bytes read_zip_entry(const Zip& reader, zip_int64_t index, std::size_t max_bytes) {
    zip_stat_t status;
    if (zip_stat_index(reader.get(), index, 0, &status) != 0 || status.size > max_bytes) {
        throw Error("ZIP entry {} is unreadable or exceeds the remaining {} bytes of the file", index, max_bytes);
    }
    // Reading one more byte reaches the end of the entry, where libzip verifies the checksum.
    Bytes part(status.size + 1);
    const ZipEntry entry(zip_fopen_index(reader.get(), index, 0), zip_fclose);
    if (!entry || zip_fread(entry.get(), part.data(), status.size) != static_cast<zip_int64_t>(status.size) ||
        zip_fread(entry.get(), &part.back(), 1) != 0) {
        throw Error("part {} fails its checksum", status.name);
    }
    part.pop_back();
    return part;
}

}  // namespace

Bytes read_archive_part(const std::filesystem::path& file, const std::string& name) {
    std::error_code error;
    const std::uintmax_t file_bytes = std::filesystem::file_size(file, error);
    const Zip reader(error ? nullptr : zip_open(file.c_str(), ZIP_RDONLY, nullptr), zip_discard);
    const zip_int64_t index = reader ? zip_name_locate(reader.get(), name.c_str(), 0) : -1;
    if (index < 0) throw Error("{}: part {} is missing", file.string(), name);
    return read_zip_entry(reader, index, file_bytes);
}

Archive::Archive(std::span<const std::uint8_t> zip) {
    const ZipSource source = create_memory_source(zip);
    const Zip reader = open_zip(source, ZIP_RDONLY);
    std::size_t remaining_bytes = zip.size();
    for (zip_int64_t index = 0; index < zip_get_num_entries(reader.get(), 0); ++index) {
        Bytes part = read_zip_entry(reader, index, remaining_bytes);
        remaining_bytes -= part.size();
        parts_[zip_get_name(reader.get(), index, 0)] = std::move(part);
    }
}

Bytes Archive::to_zip() const {
    const ZipSource target = create_memory_source({});
    Zip writer = open_zip(target, ZIP_TRUNCATE);
    const auto require_success = [](bool succeeded) {
        if (!succeeded) throw Error("cannot write the scene's ZIP container to memory");
    };
    for (const auto& [name, part] : parts_) {
        const ZipSource source = create_memory_source(part);
        const zip_int64_t index = zip_file_add(writer.get(), name.c_str(), source.get(), 0);
        require_success(index >= 0);
        zip_source_keep(source.get());
        constexpr zip_uint16_t kDosDate1980January1 = 33;
        require_success(zip_set_file_compression(writer.get(), index, ZIP_CM_STORE, 0) == 0 &&
                        zip_file_set_dostime(writer.get(), index, 0, kDosDate1980January1, 0) == 0);
    }
    require_success(zip_close(writer.get()) == 0);
    static_cast<void>(writer.release());  // NOLINT(bugprone-unused-return-value): zip_close has freed it.

    zip_stat_t status;
    require_success(zip_source_stat(target.get(), &status) == 0 && zip_source_open(target.get()) == 0);
    Bytes zip(status.size);
    require_success(zip_source_read(target.get(), zip.data(), zip.size()) == std::ssize(zip));
    return zip;
}

void Archive::add_part(const std::string& name, Bytes bytes) {
    const std::scoped_lock lock(mutex_);
    parts_[name] = std::move(bytes);
}

const Bytes& Archive::get_part(const std::string& name) const {
    const auto found = parts_.find(name);
    if (found == parts_.end()) throw Error("part {} is missing", name);
    return found->second;
}

}  // namespace lume::scene
