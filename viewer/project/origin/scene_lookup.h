#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "viewer/project/document.h"

namespace lume::project {

/// Opens the earlier analysis of the footage with `fingerprint`: the scene if it has unsaved work or no project, and
/// otherwise its most recently used project. Searches the recent files, then `directories`, newest file first.
/// Returns null if no readable scene has that fingerprint.
[[nodiscard]] std::unique_ptr<Document> open_existing_analysis(std::uint64_t fingerprint,
                                                               std::span<const std::filesystem::path> directories);

}  // namespace lume::project
