#pragma once

#include <filesystem>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/core/error.h"
#include "engine/settings/setting.h"

namespace lume::project {

using Json = nlohmann::ordered_json;

/// Parses JSON with comments. Throws on a syntax error (with its line and column), on a duplicate key, and on more
/// than 16 levels of nesting.
[[nodiscard]] Json parse_json(std::string_view text);

/// A reference to a value in a user-editable JSON file, and its path from the root, such as edits[2].radius.
/// The accessors check type and range, and throw an Error that names the path.
class JsonCursor {
public:
    explicit JsonCursor(const Json& value, std::string path = {}) : value_(value), path_(std::move(path)) {}

    [[nodiscard]] const Json& get_value() const { return value_; }
    /// An error whose message is the path followed by `predicate`, such as "must be a string".
    [[nodiscard]] Error make_error(std::string_view predicate) const;

    /// Throws unless the value is an object whose keys are all in `allowed_keys`.
    void validate_keys(std::span<const std::string_view> allowed_keys) const;
    void validate_keys(std::initializer_list<std::string_view> allowed_keys) const {
        validate_keys(std::span(allowed_keys));
    }
    [[nodiscard]] bool has_key(std::string_view key) const { return value_.contains(key); }
    /// A required member.
    [[nodiscard]] JsonCursor operator[](std::string_view key) const;
    /// An optional member.
    [[nodiscard]] std::optional<JsonCursor> find_member(std::string_view key) const;
    [[nodiscard]] std::vector<std::string> get_keys() const;
    /// The elements of an array.
    [[nodiscard]] std::vector<JsonCursor> get_items() const;

    [[nodiscard]] std::string get_string() const;
    [[nodiscard]] bool get_bool() const;
    [[nodiscard]] int get_integer(settings::ValueRange range) const;
    [[nodiscard]] float get_number(settings::ValueRange range) const;
    /// The enumerator whose value is the index of this string in `names`.
    template <typename Enum>
    [[nodiscard]] Enum get_enum(std::span<const std::string_view> names) const {
        return static_cast<Enum>(get_choice_index(names));
    }
    /// The value, parsed and range-checked as for `setting`.
    [[nodiscard]] settings::SettingValue to_setting_value(const settings::Setting& setting) const;

private:
    [[nodiscard]] int get_choice_index(std::span<const std::string_view> names) const;

    const Json& value_;
    std::string path_;
};

/// The directory that relative paths in the file `path` start from. Symbolic links are resolved, so that a file opened
/// through a link finds the files beside its target.
[[nodiscard]] std::filesystem::path resolve_base_directory(const std::filesystem::path& path);

/// Returns `action()`, and prefixes the message of any Error that it throws with `path`.
template <typename Action>
auto run_with_file_context(const std::filesystem::path& path, Action action) {
    try {
        return action();
    } catch (const Error& error) {
        throw Error("{}: {}", path.string(), error.what());
    } catch (const Json::type_error&) {
        throw Error("{}: a name to be stored is not UTF-8; use a UTF-8 name", path.string());
    }
}

}  // namespace lume::project
