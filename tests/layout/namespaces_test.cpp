#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "tests/layout/modules.h"
#include "tests/layout/source_tree.h"

namespace lume::test {
namespace {

/// Returns the word after `keyword` if `line` starts with `keyword` and opens a brace.
std::optional<std::string> parse_definition_name(std::string_view line, std::string_view keyword) {
    if (!line.starts_with(keyword) || !line.contains('{')) return std::nullopt;
    line.remove_prefix(keyword.size());
    return std::string(line.substr(0, line.find(' ')));
}

/// Returns the name of the project namespace that `line` opens, without Highway's per-target suffix.
std::optional<std::string> parse_project_namespace(std::string_view line) {
    const auto name = parse_definition_name(line, "namespace ");
    if (!name || !name->starts_with("lume")) return std::nullopt;
    return name->substr(0, name->find("::HWY_NAMESPACE"));
}

bool is_code_line(const std::string& line) {
    return !line.empty() && !line.starts_with('#') && !line.starts_with("//") && !line.starts_with(' ');
}

TEST(Namespaces, MatchModuleOfEachFile) {
    int namespace_count = 0;
    for (const auto& [file, lines] : get_product_sources()) {
        if (!file.ends_with(".h") && !file.ends_with(".cpp")) continue;
        const Module* owner = find_module(file);
        ASSERT_NE(owner, nullptr) << file << " is in no module";
        // A header that only defines macros has no namespace.
        if (owner->namespace_name.empty() || std::ranges::none_of(lines, is_code_line)) continue;
        const int previous_count = namespace_count;
        for (const std::string& line : lines) {
            const auto name = parse_project_namespace(line);
            if (!name) continue;
            EXPECT_EQ(*name, owner->namespace_name) << file;
            ++namespace_count;
        }
        EXPECT_GT(namespace_count, previous_count) << file << " does not open namespace " << owner->namespace_name;
    }
    EXPECT_GT(namespace_count, 100);
}

// Two types with one qualified name violate the one-definition rule, and the linker silently merges their inline
// functions.
TEST(Namespaces, HaveUniqueTypeNamesAcrossHeaders) {
    std::map<std::string, std::string> header_by_type;
    for (const auto& [file, lines] : get_product_sources()) {
        if (!file.ends_with(".h")) continue;
        std::string scope;
        for (const std::string& line : lines) {
            scope = parse_definition_name(line, "namespace ").value_or(scope);
            for (const std::string_view keyword : {"struct ", "class ", "enum class "}) {
                const auto name = parse_definition_name(line, keyword);
                if (!name) continue;
                EXPECT_EQ(header_by_type.emplace(scope + "::" + *name, file).first->second, file) << *name;
            }
        }
    }
    EXPECT_GT(header_by_type.size(), 100U);
}

}  // namespace
}  // namespace lume::test
