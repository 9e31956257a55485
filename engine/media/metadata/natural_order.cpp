#include "engine/media/metadata/natural_order.h"

#include <algorithm>
#include <cctype>

namespace lume::media {
namespace {

/// Consumes the leading digits of `text` and returns them without leading zeros.
std::string_view consume_number(std::string_view& text) {
    std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    return digits;
}

}  // namespace

bool is_natural_less(std::string_view a, std::string_view b) {
    const bool is_bytewise_less = a < b;
    while (!a.empty() && !b.empty()) {
        const int a_character = std::tolower(static_cast<unsigned char>(a[0]));
        const int b_character = std::tolower(static_cast<unsigned char>(b[0]));
        if (std::isdigit(a_character) != 0 && std::isdigit(b_character) != 0) {
            const std::string_view a_digits = consume_number(a);
            const std::string_view b_digits = consume_number(b);
            if (a_digits != b_digits)
                return a_digits.size() != b_digits.size() ? a_digits.size() < b_digits.size() : a_digits < b_digits;
        } else {
            if (a_character != b_character) return a_character < b_character;
            a.remove_prefix(1);
            b.remove_prefix(1);
        }
    }
    return a.empty() && b.empty() ? is_bytewise_less : a.empty();
}

}  // namespace lume::media
