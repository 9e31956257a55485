#pragma once

#include <cstdint>
#include <filesystem>
#include <list>
#include <map>
#include <set>
#include <span>
#include <string>

#include "engine/core/files.h"
#include "engine/output/output_guard.h"

namespace lume::output {

enum class DirectoryKind { kExport, kDemo };

/// The CRC-32 of each file, by relative name. A name has two while a commit is in progress.
using DirectoryManifest = std::map<std::string, std::set<std::uint32_t>>;

/// A set of output files that replaces the previous set of the same kind in a directory, and does not modify other
/// files. A hidden manifest lists each file's name and CRC-32, so an edited or replaced file is treated as user data.
class OutputDirectory {
public:
    /// Reads the previous manifest, if there is one. Writes nothing.
    OutputDirectory(std::filesystem::path directory, DirectoryKind kind, OutputGuard guard);

    /// Throws unless the file `name`, relative to the directory, may be written.
    void check_file(const std::string& name) const;
    /// Checks `name` and stages its content. No file is replaced before commit().
    void add_file(const std::string& name, std::span<const std::uint8_t> content);
    /// Publishes the staged files, and removes the unmodified files of the previous set that they do not replace.
    void commit();

private:
    [[nodiscard]] bool is_previous_output(const std::string& name) const;
    void write_manifest(const DirectoryManifest& manifest) const;

    std::filesystem::path directory_;
    std::filesystem::path manifest_file_;
    DirectoryKind kind_;
    OutputGuard guard_;
    DirectoryManifest previous_files_;
    DirectoryManifest staged_files_;
    std::list<PendingFile> pending_files_;
};

}  // namespace lume::output
