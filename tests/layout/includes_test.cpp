#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/text.h"
#include "tests/layout/modules.h"
#include "tests/layout/source_tree.h"

namespace lume::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// The only directory that may include a library, by the prefix of the library's header paths.
const std::map<std::string, std::string> kLibraryOwners{
    {"Eigen/", "engine/math/"}, {"vulkan/", "engine/gpu/"}, {"opencv2/", "analysis/"},
    {"SDL", "viewer/ui/"},      {"imgui", "viewer/ui/"},    {"CLI/", "viewer/cli/"},
};

bool is_include_allowed(const std::string& file, const IncludeDirective& include) {
    const auto has_prefix = [&](const std::string& prefix) { return include.path.starts_with(prefix); };
    for (const auto& [library_prefix, owner_directory] : kLibraryOwners) {
        if (has_prefix(library_prefix)) return file.starts_with(owner_directory);
    }
    if (!include.is_quoted && find_module(include.path) == nullptr && !has_prefix("tests/")) return true;
    const Module* owner = find_module(file);
    // Project headers are named from the repository root, which find_include_chain() relies on.
    if (owner == nullptr || include.path.contains("..")) return false;
    return has_prefix(owner->directory) || has_prefix("engine/core/") || has_prefix("shaders/shared/") ||
           std::ranges::any_of(owner->dependencies, has_prefix);
}

TEST(Modules, MatchTopLevelCMakeList) {
    constexpr std::string_view kListPrefix = "foreach(module";
    const std::string script = join_text(read_source_lines("CMakeLists.txt"), "\n");
    ASSERT_TRUE(script.contains(kListPrefix));
    const std::size_t list_start = script.find(kListPrefix) + kListPrefix.size();
    std::istringstream list(script.substr(list_start, script.find(')', list_start) - list_start));
    std::vector<std::string> expected_directories;
    for (std::string directory; list >> directory;) expected_directories.push_back(directory + "/");
    EXPECT_EQ(get_modules() | std::views::transform(&Module::directory) | std::ranges::to<std::vector>(),
              expected_directories);
}

TEST(Modules, DependOnlyOnPrecedingModules) {
    const auto modules = get_modules();
    for (const auto& [index, dependent] : std::views::enumerate(modules)) {
        for (const Module& successor : modules.subspan(index + 1)) {
            for (const std::string& prefix : dependent.dependencies) {
                EXPECT_FALSE(successor.directory.starts_with(prefix) || prefix.starts_with(successor.directory))
                    << dependent.directory << " may include " << successor.directory;
            }
        }
    }
}

TEST(IncludeRules, RejectKnownViolations) {
    EXPECT_FALSE(is_include_allowed("engine/render/a.h", {"viewer/project/b.h", true}));
    EXPECT_FALSE(is_include_allowed("engine/render/a.h", {"viewer/project/b.h", false}));
    EXPECT_FALSE(is_include_allowed("engine/render/a.h", {"b.h", true}));
    EXPECT_FALSE(is_include_allowed("viewer/project/a.h", {"imgui.h", false}));
    EXPECT_FALSE(is_include_allowed("analysis/stereo/a.cpp", {"Eigen/QR", false}));
    EXPECT_FALSE(is_include_allowed("analysis/shapetime/a.h", {"analysis/stereo/matching/b.h", true}));
    EXPECT_TRUE(is_include_allowed("analysis/shapetime/a.h", {"analysis/stereo/stereo_depth.h", true}));
}

TEST(IncludeChain, FollowsIndirectAndCyclicIncludes) {
    const SourceTree sources{{"a.cpp", {"#include <vector>", "#include \"b.h\""}},
                             {"b.h", {"#include \"c.h\"", "// #include \"e.h\""}},
                             {"c.h", {"#include \"b.h\"", "#include \"d.h\""}}};
    EXPECT_THAT(find_include_chain(sources, "a.cpp", "d.h"), ElementsAre("a.cpp", "b.h", "c.h", "d.h"));
    EXPECT_THAT(find_include_chain(sources, "a.cpp", "e.h"), IsEmpty());
}

TEST(Includes, FollowModuleDependencies) {
    int include_count = 0;
    for (const auto& [file, lines] : get_product_sources()) {
        for (const IncludeDirective& include : parse_includes(lines)) {
            EXPECT_TRUE(is_include_allowed(file, include)) << file << " includes " << include.path;
            ++include_count;
        }
    }
    EXPECT_GT(include_count, 100);
}

// The generator provides the tests' ground truth, so an error in code that it shared with the product would cancel out.
TEST(Includes, GeneratorIsIndependentOfModelAndSolarPosition) {
    const SourceTree& sources = get_product_sources();
    for (const std::string header : {"shaders/shared/timelapse_model.h", "engine/math/solar_position.h"}) {
        ASSERT_TRUE(sources.contains(header)) << header;
        int file_count = 0;
        for (const std::string& file : std::views::keys(sources)) {
            if (!file.starts_with("analysis/synthetic/")) continue;
            EXPECT_EQ(join_text(find_include_chain(sources, file, header), " -> "), "");
            ++file_count;
        }
        EXPECT_GT(file_count, 10);
    }
}

}  // namespace
}  // namespace lume::test
