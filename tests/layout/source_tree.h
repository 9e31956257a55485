#pragma once

#include <map>
#include <string>
#include <vector>

namespace lume::test {

/// The lines of each file, by path relative to the repository root.
using SourceTree = std::map<std::string, std::vector<std::string>>;

/// Returns the lines of the file `path`, which is relative to the repository root.
[[nodiscard]] std::vector<std::string> read_source_lines(const std::string& path);

/// Returns every file under engine/, analysis/, viewer/ and shaders/. The files are read at the first call.
[[nodiscard]] const SourceTree& get_product_sources();

struct IncludeDirective {
    std::string path;
    /// True for "path", which names a project header, and false for <path>.
    bool is_quoted = false;
};

/// Returns the #include directives in `lines`, including those in conditional blocks.
[[nodiscard]] std::vector<IncludeDirective> parse_includes(const std::vector<std::string>& lines);

/// Returns a shortest chain of includes that starts at `file` and ends at `header`, or an empty vector if there is
/// none.
[[nodiscard]] std::vector<std::string> find_include_chain(const SourceTree& sources, const std::string& file,
                                                          const std::string& header);

}  // namespace lume::test
