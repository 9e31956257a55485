#include "engine/output/output_directory.h"

#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "engine/media/metadata/output_marker.h"

namespace lume::output {
namespace {

constexpr std::size_t kMaxDirectoryManifestBytes = 1024 * 1024;

/// Returns whether `name` is a regular file inside `directory`, reached through no symbolic link. Manifests are
/// untrusted input.
bool is_contained_file(const std::filesystem::path& directory, const std::filesystem::path& name) {
    std::error_code ignored;
    const auto resolved = resolve_output_path(directory / name);
    return name.is_relative() && resolved == resolve_output_path(directory) / name &&
           is_regular_file(resolved, ignored);
}

std::optional<DirectoryManifest> read_directory_manifest(const std::filesystem::path& file) {
    if (std::error_code ignored; !is_regular_file(file, ignored)) return std::nullopt;
    try {
        const auto json = nlohmann::json::parse(read_file_prefix(file, kMaxDirectoryManifestBytes));
        return json.at("file_checksums").get<DirectoryManifest>();
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

}  // namespace

OutputDirectory::OutputDirectory(std::filesystem::path directory, DirectoryKind kind, OutputGuard guard)
    : directory_(std::move(directory)),
      manifest_file_(directory_ /
                     (kind == DirectoryKind::kExport ? ".chronolume-export.json" : ".chronolume-demo.json")),
      kind_(kind),
      guard_(std::move(guard)) {
    const auto manifest = read_directory_manifest(resolve_output_path(manifest_file_));
    guard_.check_output(manifest_file_, "a manifest", [&] { return manifest.has_value(); });
    previous_files_ = manifest.value_or(DirectoryManifest{});
}

bool OutputDirectory::is_previous_output(const std::string& name) const {
    const auto entry = previous_files_.find(name);
    return entry != previous_files_.end() && is_contained_file(directory_, name) &&
           entry->second.contains(media::compute_crc32(read_file(resolve_output_path(directory_ / name))));
}

void OutputDirectory::check_file(const std::string& name) const {
    guard_.check_output(directory_ / name, kind_ == DirectoryKind::kExport ? "an exported layer" : "demo footage",
                        [&] { return is_previous_output(name); });
}

void OutputDirectory::add_file(const std::string& name, std::span<const std::uint8_t> content) {
    check_file(name);
    pending_files_.emplace_back(directory_ / name).append(content);
    staged_files_[name] = {media::compute_crc32(content)};
}

void OutputDirectory::write_manifest(const DirectoryManifest& manifest) const {
    write_file(manifest_file_, nlohmann::json{{"file_checksums", manifest}}.dump() + '\n');
}

void OutputDirectory::commit() {
    // Listing the previous and the staged files first keeps every file recognisable if the process is killed
    // mid-commit.
    DirectoryManifest merged_manifest = previous_files_;
    for (const auto& [name, checksums] : staged_files_) merged_manifest[name].insert_range(checksums);
    write_manifest(merged_manifest);
    for (PendingFile& file : pending_files_) file.commit();
    pending_files_.clear();
    for (const auto& [name, checksums] : previous_files_) {
        if (!staged_files_.contains(name) && is_previous_output(name)) remove(resolve_output_path(directory_ / name));
    }
    write_manifest(staged_files_);
    previous_files_ = std::exchange(staged_files_, {});
}

}  // namespace lume::output
