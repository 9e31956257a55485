#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "engine/settings/settings.h"

namespace lume::project {

/// A named preset. Only the settings of SettingScope::kLook are meaningful.
struct Look {
    std::string name;
    settings::Settings settings;
};

/// Parses {"name", "settings"}. `path` is used only in error messages.
[[nodiscard]] Look parse_look(std::string_view text, const std::filesystem::path& path);
/// Atomically writes the settings of SettingScope::kLook that differ from their defaults.
void write_look(const Look& look, const std::filesystem::path& path);

}  // namespace lume::project
