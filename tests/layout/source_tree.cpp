#include "tests/layout/source_tree.h"

#include <deque>
#include <filesystem>
#include <ranges>
#include <set>
#include <string_view>
#include <utility>

#include "tests/support/scratch_directory.h"

namespace lume::test {

namespace fs = std::filesystem;

std::vector<std::string> read_source_lines(const std::string& path) {
    return read_text(fs::path(LUME_SOURCE_DIR) / path) | std::views::split('\n') |
           std::ranges::to<std::vector<std::string>>();
}

const SourceTree& get_product_sources() {
    static const SourceTree cached_sources = [] {
        SourceTree sources;
        for (const char* directory : {"engine", "analysis", "viewer", "shaders"}) {
            for (const auto& entry : fs::recursive_directory_iterator(fs::path(LUME_SOURCE_DIR) / directory)) {
                const std::string path = entry.path().lexically_relative(LUME_SOURCE_DIR);
                if (entry.is_regular_file()) sources[path] = read_source_lines(path);
            }
        }
        return sources;
    }();
    return cached_sources;
}

std::vector<IncludeDirective> parse_includes(const std::vector<std::string>& lines) {
    std::vector<IncludeDirective> includes;
    for (const std::string& line : lines) {
        const std::size_t delimiter_index = line.find_first_of("\"<");
        if (!line.starts_with("#include") || delimiter_index == std::string::npos) continue;
        const std::size_t start = delimiter_index + 1;
        includes.push_back(
            {line.substr(start, line.find_first_of("\">", start) - start), line[delimiter_index] == '"'});
    }
    return includes;
}

std::vector<std::string> find_include_chain(const SourceTree& sources, const std::string& file,
                                            const std::string& header) {
    std::set<std::string> visited{file};
    std::deque<std::vector<std::string>> queue;
    queue.push_back({file});
    for (; !queue.empty(); queue.pop_front()) {
        const std::vector<std::string>& chain = queue.front();
        if (chain.back() == header) return chain;
        const auto source = sources.find(chain.back());
        if (source == sources.end()) continue;
        for (const IncludeDirective& include : parse_includes(source->second)) {
            if (visited.insert(include.path).second) queue.emplace_back(chain).push_back(include.path);
        }
    }
    return {};
}

}  // namespace lume::test
