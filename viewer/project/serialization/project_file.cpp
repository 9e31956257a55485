#include "viewer/project/serialization/project_file.h"

#include "engine/core/files.h"
#include "engine/media/metadata/content_hash.h"
#include "viewer/project/serialization/project_json.h"

namespace lume::project {
namespace {

Bytes read_project_bytes(const std::filesystem::path& path) {
    constexpr std::size_t kMaxMebibytes = 256;
    constexpr std::size_t kMaxBytes = kMaxMebibytes << 20;
    Bytes bytes = read_file_prefix(path, kMaxBytes);
    if (bytes.size() == kMaxBytes)
        throw Error("{}: {} MiB or more is too large for a project", path.string(), kMaxMebibytes);
    return bytes;
}

}  // namespace

Project parse_project(std::string_view text, const std::filesystem::path& path, const settings::Settings& defaults) {
    return run_with_file_context(
        path, [&] { return decode_project(JsonCursor(parse_json(text)), resolve_base_directory(path), defaults); });
}

Project read_project(const std::filesystem::path& path, const settings::Settings& defaults) {
    return parse_project(as_string_view(read_project_bytes(path)), path, defaults);
}

std::uint64_t hash_project_file(const std::filesystem::path& path) {
    return media::hash_bytes(read_project_bytes(path));
}

void write_project(const Project& project, const std::filesystem::path& path) {
    write_file(path, format_project(encode_project(project, resolve_base_directory(path))));
}

}  // namespace lume::project
