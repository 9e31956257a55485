#include <imgui.h>
#include <imgui_stdlib.h>

#include <format>
#include <functional>
#include <utility>

#include "viewer/ui/commands.h"
#include "viewer/ui/panels/panels.h"

namespace lume::ui {
namespace {

void draw_toolbar(ViewerState& state) {
    project::Document& document = state.get_document();
    int column_index = 0;
    const auto draw_command_button = [&](const char* label, const char* help, bool is_enabled,
                                         std::function<void()> command) {
        ImGui::BeginDisabled(!is_enabled);
        if (draw_toggle_button(label, false, begin_grid_cell(column_index++, 5)))
            state.defer_command(std::move(command));
        ImGui::EndDisabled();
        draw_tooltip(help);
    };
    draw_command_button("Open", "A scene, a project or footage (Ctrl+O)", true, [&] { prompt_open(state); });
    draw_command_button("Save", "The project: settings and paint (Ctrl+S)", true, [&] { save_document(state); });
    draw_command_button("Still", "Save a full-size picture (P)", true, [&] { save_still(state); });
    draw_command_button("Undo", "Ctrl+Z", document.get_history().can_undo(), [&] { document.undo(); });
    draw_command_button("Redo", "Ctrl+Shift+Z", document.get_history().can_redo(), [&] { document.redo(); });
}

/// Draws a button for each open document, if there are several.
void draw_document_selector(ViewerState& state) {
    Workspace& workspace = state.get_workspace();
    const auto documents = workspace.get_documents();
    if (documents.size() < 2) return;
    for (std::size_t i = 0; i < documents.size(); ++i) {
        ImGui::PushID(static_cast<int>(i));
        if (draw_toggle_button(documents[i]->get_path().stem().string(), i == workspace.get_current_index(),
                               begin_grid_cell(static_cast<int>(i), 2))) {
            state.defer_command([&workspace, i] { workspace.select_document(i); });
        }
        ImGui::PopID();
    }
}

void draw_look_selector(ViewerState& state) {
    const auto looks = state.get_look_library().get_looks();
    std::string& look_name = state.get_panels().look_name;
    draw_heading("Looks");
    for (int i = 0; i < std::ssize(looks); ++i) {
        settings::Settings settings_with_look = state.get_settings();
        settings::copy_settings(looks[i].settings, settings::SettingScope::kLook, settings_with_look);
        ImGui::PushID(i);
        if (draw_toggle_button(looks[i].name, settings_with_look == state.get_settings(), begin_grid_cell(i, 2)))
            apply_look(state, i);
        if (i < kLookShortcutCount)
            draw_tooltip(std::format("Key {}{}", i < kDigitKeyCount ? "" : "Shift+", (i + 1) % kDigitKeyCount));
        ImGui::PopID();
    }
    ImGui::SetNextItemWidth(begin_grid_cell(0, 2));
    const bool was_submitted =
        ImGui::InputTextWithHint("##name", "Name your own", &look_name, ImGuiInputTextFlags_EnterReturnsTrue);
    ImGui::BeginDisabled(look_name.empty());
    if ((draw_toggle_button("Save look", false, begin_grid_cell(1, 2)) || was_submitted) && !look_name.empty()) {
        state.defer_command(
            [&] { state.get_look_library().save_look(std::exchange(look_name, {}), state.get_settings()); });
    }
    ImGui::EndDisabled();
}

}  // namespace

void draw_sidebar_tab(const char* label, const std::function<void()>& draw_content, bool force_selected) {
    if (!ImGui::BeginTabItem(label, nullptr, force_selected ? ImGuiTabItemFlags_SetSelected : 0)) return;
    ImGui::BeginChild(label, {0, 0}, false, ImGuiWindowFlags_NoNav);
    draw_content();
    ImGui::EndChild();
    ImGui::EndTabItem();
}

void draw_sidebar(ViewerState& state) {
    draw_toolbar(state);
    draw_document_selector(state);
    ImGui::Spacing();
    SceneEditor& editor = state.get_workspace().get_scene_editor();
    if (ImGui::BeginTabBar(editor.get_tab_bar_id())) {
        editor.draw_tabs();
        draw_sidebar_tab("Look", [&] {
            draw_look_selector(state);
            for (const auto group : {settings::SettingGroup::kStyle, settings::SettingGroup::kImage})
                draw_setting_group(group, make_settings_target(state.get_document()));
        });
        draw_sidebar_tab("Film", [&] {
            state.get_panels().keyframe_editor.draw_controls(state.get_session());
            state.get_panels().export_panel.draw_controls(state);
        });
        ImGui::EndTabBar();
    }
}

}  // namespace lume::ui
