#include "viewer/project/serialization/project_json.h"

#include <format>
#include <string>
#include <utility>

#include "engine/core/text.h"
#include "engine/media/metadata/content_hash.h"
#include "engine/scene/limits.h"
#include "viewer/project/serialization/edits_json.h"
#include "viewer/project/serialization/keyframes_json.h"
#include "viewer/project/serialization/path_json.h"
#include "viewer/project/serialization/settings_json.h"

namespace lume::project {
namespace {

constexpr int kProjectVersion = 2;
constexpr settings::ValueRange kVersionRange{1, 1e9};

Json encode_footage_record(const FootageRecord& record) {
    Json frame_ids = Json::object();
    for (const auto& [index, id] : record.frame_ids) frame_ids[std::to_string(index)] = media::format_hash(id);
    return {{"frame_count", record.frame_count},
            {"fingerprint", media::format_hash(record.fingerprint)},
            {"frame_ids", frame_ids}};
}

}  // namespace

std::uint64_t decode_hash(const JsonCursor& cursor) {
    const auto hash = media::parse_hash(cursor.get_string());
    if (!hash) throw cursor.make_error("must be up to 16 hexadecimal digits");
    return *hash;
}

FootageRecord decode_footage_record(const JsonCursor& cursor) {
    cursor.validate_keys({"frame_count", "fingerprint", "frame_ids"});
    FootageRecord record{decode_hash(cursor["fingerprint"]),
                         static_cast<int>(cursor["frame_count"].get_number({1, scene::kMaxSceneFrameCount}))};
    const JsonCursor frame_ids = cursor["frame_ids"];
    for (const std::string& key : frame_ids.get_keys()) {
        const int index = try_parse_number<int>(key).value_or(-1);
        if (index < 0 || index >= record.frame_count)
            throw frame_ids.make_error(
                std::format("has the key \"{}\"; its keys are 0 to {}", key, record.frame_count - 1));
        record.frame_ids[index] = decode_hash(frame_ids[key]);
    }
    return record;
}

Project decode_project(const JsonCursor& root, const std::filesystem::path& directory,
                       const settings::Settings& defaults) {
    // Checked before the keys, since a newer version may have keys that this one rejects.
    if (const auto version = root.find_member("version");
        version && version->get_number(kVersionRange) > kProjectVersion)
        throw Error("the project was written by a newer Chronolume; this one reads up to version {}, so update it",
                    kProjectVersion);
    if (root.has_key("cues")) throw Error("the file is a show; open it alone, with view --present or view --kiosk");
    root.validate_keys({"version", "scene", "settings", "keyframes", "edits", "footage", "autosave"});
    Project project{(directory / decode_path(root["scene"])).lexically_normal(), {.settings = defaults}};
    render::RenderState& state = project.render_state;
    if (const auto settings = root.find_member("settings")) state.settings = decode_settings(*settings, defaults);
    if (const auto keyframes = root.find_member("keyframes")) state.keyframes = decode_keyframes(*keyframes);
    if (const auto edits = root.find_member("edits")) state.edits = decode_edits(*edits, directory);
    if (const auto footage = root.find_member("footage")) project.footage = decode_footage_record(*footage);
    return project;
}

Json encode_project(const Project& project, const std::filesystem::path& directory) {
    const render::RenderState& state = project.render_state;
    Json json{{"version", kProjectVersion},
              {"scene", encode_path(to_project_relative_path(directory, project.scene_path))},
              {"settings", encode_settings(state.settings)}};
    // Always written, since an omitted time.frame means SceneInfo::initial_frame rather than 0.
    json["settings"]["time.frame"] = state.settings.time.frame;
    if (!state.keyframes.empty()) json["keyframes"] = encode_keyframes(state.keyframes);
    json["edits"] = Json::array();
    for (const auto& edit : state.edits) json["edits"].push_back(encode_edit(*edit, directory));
    if (!project.footage.empty()) json["footage"] = encode_footage_record(project.footage);
    return json;
}

std::string format_project(const Json& json) {
    Json indented_members = json;
    indented_members.erase("edits");
    indented_members.erase("footage");
    std::string text = indented_members.dump(2);
    // Replaces the closing "\n}" to append the compact members.
    text.replace(text.size() - 2, 2, ",\n  \"edits\": [");
    for (const char* separator = "\n    "; const Json& edit : json.at("edits"))
        text.append(std::exchange(separator, ",\n    ")).append(edit.dump());
    text += "\n  ]";
    if (json.contains("footage")) text += ",\n  \"footage\": " + json.at("footage").dump();
    return text + "\n}\n";
}

}  // namespace lume::project
