#include "viewer/show/show.h"

#include <array>
#include <format>

#include "engine/core/files.h"
#include "engine/core/text.h"
#include "viewer/project/serialization/json_cursor.h"
#include "viewer/project/user_data/looks.h"

namespace lume::show {
namespace {

constexpr double kMaxIntervalSeconds = 86400;
constexpr settings::ValueRange kCueSecondsRange{0.5, kMaxIntervalSeconds};
constexpr settings::ValueRange kFadeSecondsRange{0, 60};
constexpr settings::ValueRange kIdleSecondsRange{1, kMaxIntervalSeconds};
constexpr settings::ValueRange kDebounceSecondsRange{0.1, kMaxIntervalSeconds};
constexpr settings::ValueRange kPortRange{1, 65535};

/// In the order of VisitorControl.
constexpr std::array<std::string_view, 4> kVisitorControlNames{"scenes", "time", "sun", "order"};

Cue decode_cue(const project::JsonCursor& cursor, const std::filesystem::path& directory) {
    cursor.validate_keys({"scene", "look", "settings", "caption", "seconds", "fade", "play"});
    Cue cue{.path = directory / cursor["scene"].get_string()};
    if (const auto look = cursor.find_member("look")) cue.look_name = look->get_string();
    if (const auto caption = cursor.find_member("caption")) cue.caption = caption->get_string();
    if (const auto seconds = cursor.find_member("seconds"))
        cue.duration_seconds = seconds->get_number(kCueSecondsRange);
    if (const auto fade = cursor.find_member("fade")) cue.fade_seconds = fade->get_number(kFadeSecondsRange);
    if (const auto play = cursor.find_member("play")) cue.autoplay = play->get_bool();
    if (const auto overrides = cursor.find_member("settings")) {
        for (const std::string& key : overrides->get_keys()) {
            const settings::Setting& setting = settings::find_setting(key);
            const settings::SettingValue value = (*overrides)[key].to_setting_value(setting);
            cue.assignments.push_back(std::format("{}={}", key, settings::format_setting(setting, value)));
        }
    }
    return cue;
}

Show decode_show(const project::JsonCursor& root, const std::filesystem::path& directory) {
    root.validate_keys({"cues", "controls", "idle_seconds", "watch", "settle_seconds", "osc_port", "osc_address"});
    Show show;
    for (const project::JsonCursor& cue : root["cues"].get_items()) show.cues.push_back(decode_cue(cue, directory));
    if (const auto controls = root.find_member("controls")) {
        show.visitor_controls.clear();
        for (const project::JsonCursor& control : controls->get_items())
            show.visitor_controls.push_back(control.get_enum<VisitorControl>(kVisitorControlNames));
    }
    if (const auto timeout = root.find_member("idle_seconds"))
        show.idle_timeout_seconds = timeout->get_number(kIdleSecondsRange);
    if (const auto watch = root.find_member("watch")) show.watched_directory = directory / watch->get_string();
    if (const auto debounce = root.find_member("settle_seconds"))
        show.debounce_seconds = debounce->get_number(kDebounceSecondsRange);
    if (const auto port = root.find_member("osc_port")) show.osc_port = port->get_integer(kPortRange);
    if (const auto address = root.find_member("osc_address")) show.osc_address = address->get_string();
    if (show.cues.empty() && !show.watched_directory)
        throw root["cues"].make_error("needs a cue, unless \"watch\" names a directory");
    return show;
}

/// Returns nothing if the JSON file `path` is a project, which is recognised by its top-level key "scene".
std::optional<Show> try_read_show_file(const std::filesystem::path& path) {
    const Bytes bytes = read_file(path);
    return project::run_with_file_context(path, [&]() -> std::optional<Show> {
        const project::Json json = project::parse_json(as_string_view(bytes));
        if (json.contains("scene")) return std::nullopt;
        return decode_show(project::JsonCursor(json), project::resolve_base_directory(path));
    });
}

}  // namespace

Show read_show(std::span<const std::filesystem::path> paths) {
    if (paths.empty()) throw Error("there is nothing to show; specify a show file, or scenes or projects");
    if (paths.size() == 1 && project::has_project_extension(paths[0])) {
        if (const auto show = try_read_show_file(paths[0])) return *show;
    }
    Show show;
    for (const std::filesystem::path& path : paths) show.cues.push_back({.path = path});
    return show;
}

render::RenderState make_cue_state(const project::LoadedProject& loaded, const Cue& cue) {
    render::RenderState state = loaded.project.render_state;
    if (!cue.look_name.empty())
        settings::copy_settings(project::find_look(cue.look_name).settings, settings::SettingScope::kLook,
                                state.settings);
    project::apply_setting_assignments(cue.assignments, *loaded.scene, state.settings);
    return state;
}

}  // namespace lume::show
