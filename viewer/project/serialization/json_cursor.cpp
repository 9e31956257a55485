#include "viewer/project/serialization/json_cursor.h"

#include <algorithm>
#include <format>
#include <set>

#include "engine/core/text.h"

namespace lume::project {

Json parse_json(std::string_view text) {
    constexpr int kMaxNestingDepth = 16;
    constexpr std::size_t kMaxMessageLength = 200;
    // The keys seen so far in each enclosing object.
    std::vector<std::set<std::string>> key_stack;
    const auto validate_event = [&](int depth, Json::parse_event_t event, Json& value) {
        if (depth > kMaxNestingDepth) throw Error("the JSON is nested more than {} levels deep", kMaxNestingDepth);
        if (event == Json::parse_event_t::object_start) key_stack.emplace_back();
        if (event == Json::parse_event_t::object_end) key_stack.pop_back();
        if (event == Json::parse_event_t::key && !key_stack.back().insert(value.get<std::string>()).second)
            throw Error("the key \"{}\" is given twice; remove one", value.get<std::string>());
        return true;
    };
    try {
        return Json::parse(text, validate_event, /*allow_exceptions=*/true, /*ignore_comments=*/true);
    } catch (const Json::exception& error) {
        // Strips the library's prefix, such as "[json.exception.parse_error.101] ".
        const std::string_view message = error.what();
        throw Error("the file is not valid JSON: {}", message.substr(message.find("] ") + 2, kMaxMessageLength));
    }
}

Error JsonCursor::make_error(std::string_view predicate) const {
    return Error("{} {}", path_.empty() ? "the file" : path_, predicate);
}

std::vector<std::string> JsonCursor::get_keys() const {
    if (!value_.is_object()) throw make_error("must be an object, in { }");
    std::vector<std::string> keys;
    for (const auto& member : value_.items()) keys.push_back(member.key());
    return keys;
}

void JsonCursor::validate_keys(std::span<const std::string_view> allowed_keys) const {
    for (const std::string& key : get_keys()) {
        if (std::ranges::contains(allowed_keys, key)) continue;
        throw make_error(
            std::format("has an unknown key \"{}\"; did you mean \"{}\"?", key, find_closest_match(key, allowed_keys)));
    }
}

JsonCursor JsonCursor::operator[](std::string_view key) const {
    if (!has_key(key)) throw make_error(std::format("needs the key \"{}\"", key));
    return JsonCursor(value_.at(key), path_.empty() ? std::string(key) : std::format("{}.{}", path_, key));
}

std::optional<JsonCursor> JsonCursor::find_member(std::string_view key) const {
    if (!has_key(key)) return std::nullopt;
    return (*this)[key];
}

std::vector<JsonCursor> JsonCursor::get_items() const {
    if (!value_.is_array()) throw make_error("must be an array, in [ ]");
    std::vector<JsonCursor> items;
    items.reserve(value_.size());
    for (const Json& item : value_) items.emplace_back(item, std::format("{}[{}]", path_, items.size()));
    return items;
}

std::string JsonCursor::get_string() const {
    if (!value_.is_string()) throw make_error("must be a string, in quotes");
    return value_.get<std::string>();
}

bool JsonCursor::get_bool() const {
    return std::get<double>(to_setting_value({.type = settings::SettingType::kToggle})) != 0;
}

int JsonCursor::get_integer(settings::ValueRange range) const {
    return static_cast<int>(
        std::get<double>(to_setting_value({.type = settings::SettingType::kInteger, .range = range})));
}

float JsonCursor::get_number(settings::ValueRange range) const {
    return static_cast<float>(std::get<double>(to_setting_value({.range = range})));
}

int JsonCursor::get_choice_index(std::span<const std::string_view> names) const {
    const settings::Setting choice{.type = settings::SettingType::kChoice, .choices = {names.begin(), names.end()}};
    return static_cast<int>(std::get<double>(to_setting_value(choice)));
}

settings::SettingValue JsonCursor::to_setting_value(const settings::Setting& setting) const {
    // parse_setting() names the key in its errors, so substitute the JSON path.
    settings::Setting setting_at_path = setting;
    setting_at_path.key = path_;
    return settings::parse_setting(setting_at_path, value_.is_string() ? get_string() : value_.dump());
}

std::filesystem::path resolve_base_directory(const std::filesystem::path& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path)).parent_path();
}

}  // namespace lume::project
