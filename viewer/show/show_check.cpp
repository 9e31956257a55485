#include "viewer/show/show_check.h"

#include <format>
#include <ranges>
#include <tuple>

#include "engine/core/error.h"
#include "viewer/export/offscreen_renderer.h"
#include "viewer/show/osc/osc_server.h"

namespace lume::show {
namespace {

/// Throws if the scene does not support the value of some keyframe.
void validate_keyframes(const render::RenderState& state, const project::SceneInfo& scene_info) {
    for (const auto& [setting_key, track] : state.keyframes.tracks) {
        for (const settings::Keyframe& keyframe : track | std::views::values) {
            settings::Settings keyed_settings = state.settings;
            settings::find_setting(setting_key).set_value(keyed_settings, keyframe.value);
            project::validate_settings(keyed_settings, state.settings, scene_info);
        }
    }
}

/// Throws if the cue loads with a warning, has an unsupported setting or cannot be rendered.
void check_cue(const Cue& cue) {
    project::LoadedProject loaded = project::load_project(cue.path);
    if (!loaded.warnings.empty()) throw Error("{}", loaded.warnings.front());
    loaded.project.render_state = make_cue_state(loaded, cue);
    validate_keyframes(loaded.project.render_state, project::get_scene_info(*loaded.scene));
    Progress progress;
    std::ignore =
        exporting::OffscreenRenderer(loaded, std::nullopt, progress).render_image(loaded.project.render_state);
}

}  // namespace

int check_show(const Show& show, const LogCallback& report) {
    int failure_count = 0;
    const auto run_check = [&](const std::string& subject, const std::function<void()>& check) {
        try {
            check();
            report("ok     " + subject);
        } catch (const std::exception& error) {
            ++failure_count;
            report(std::format("FAULT  {}: {}", subject, error.what()));
        }
    };
    for (const auto& [index, cue] : std::views::enumerate(show.cues))
        run_check(std::format("cue {}, {}", index + 1, cue.path.filename().string()), [&] { check_cue(cue); });
    if (show.watched_directory)
        run_check("the watched directory",
                  [&] { std::ignore = std::filesystem::directory_iterator(*show.watched_directory); });
    if (show.osc_port) run_check("OSC", [&] { std::ignore = OscServer(show.osc_address, *show.osc_port); });
    return failure_count;
}

}  // namespace lume::show
