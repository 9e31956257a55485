#include "engine/core/text.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace lume {
namespace {

/// Returns the Levenshtein distance between `a` and `b`.
std::size_t compute_edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char character : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            diagonal = std::exchange(
                row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (character == b[j - 1] ? 0 : 1)}));
        }
    }
    return row.back();
}

}  // namespace

std::string to_lower_case(std::string_view text) {
    std::string result(text);
    for (char& character : result) character = static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
    return result;
}

std::string_view find_closest_match(std::string_view word, std::span<const std::string_view> candidates) {
    const std::string lower_case_word = to_lower_case(word);
    return std::ranges::min(candidates, {}, [&](std::string_view candidate) {
        const std::string lower_case_candidate = to_lower_case(candidate);
        return lower_case_candidate.starts_with(lower_case_word)
                   ? 0
                   : compute_edit_distance(lower_case_word, lower_case_candidate);
    });
}

}  // namespace lume
