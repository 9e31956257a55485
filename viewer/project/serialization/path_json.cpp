#include "viewer/project/serialization/path_json.h"

#include <cstdint>
#include <format>
#include <string>

#include "engine/core/text.h"

namespace lume::project {
namespace {

constexpr std::string_view kPercentEncodedKey = "percent_encoded";

bool is_valid_utf8(const Json& string) {
    return string.dump(-1, ' ', false, Json::error_handler_t::ignore) ==
           string.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::filesystem::path to_project_relative_path(const std::filesystem::path& directory,
                                               const std::filesystem::path& path) {
    return (weakly_canonical(absolute(path).parent_path()) / path.filename()).lexically_proximate(directory);
}

Json encode_path(const std::filesystem::path& path) {
    if (Json string = path.string(); is_valid_utf8(string)) return string;
    constexpr unsigned char kLastAscii = 127;
    std::string encoded;
    for (const unsigned char byte : path.native())
        encoded += byte > kLastAscii || byte == '%' ? std::format("%{:02X}", byte) : std::format("{:c}", byte);
    return {{kPercentEncodedKey, encoded}};
}

std::filesystem::path decode_path(const JsonCursor& cursor) {
    if (!cursor.get_value().is_object()) return cursor.get_string();
    cursor.validate_keys({kPercentEncodedKey});
    const std::string encoded = cursor[kPercentEncodedKey].get_string();
    std::string decoded;
    for (std::size_t index = 0; index < encoded.size(); ++index) {
        if (encoded[index] != '%') {
            decoded += encoded[index];
            continue;
        }
        const std::string digits = encoded.substr(index + 1, 2);
        const auto byte = try_parse_number<std::uint8_t>(digits, 16);
        if (!byte || digits.size() != 2) throw cursor.make_error("needs two hexadecimal digits after each %");
        decoded += static_cast<char>(*byte);
        index += 2;
    }
    return decoded;
}

}  // namespace lume::project
