#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lume::test {

/// A directory of the product with its own CMake target and namespace.
struct Module {
    /// Relative to the repository root, with a trailing slash.
    std::string directory;
    /// Empty for the shaders, which open their namespace through a macro.
    std::string namespace_name;
    /// Path prefixes of the headers that it may include, besides its own, engine/core and shaders/shared.
    std::vector<std::string> dependencies;
};

/// Returns the modules in the order of the top-level CMakeLists.txt.
[[nodiscard]] std::span<const Module> get_modules();

/// Returns the module that contains `path`, or null if there is none.
[[nodiscard]] const Module* find_module(std::string_view path);

}  // namespace lume::test
