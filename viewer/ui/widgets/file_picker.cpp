#include "viewer/ui/widgets/file_picker.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "viewer/ui/widgets/widgets.h"

namespace lume::ui {

void FilePicker::open_dialog(std::string button_label, const std::filesystem::path& initial_path, FilePickerMode mode,
                             SelectionCallback on_selected) {
    *this = {};
    button_label_ = std::move(button_label);
    path_ = initial_path.string();
    mode_ = mode;
    on_selected_ = std::move(on_selected);
}

void FilePicker::list_directory() {
    const std::filesystem::path directory = std::filesystem::path(path_).parent_path();
    if (directory == listed_directory_ && !entry_names_.empty()) return;
    listed_directory_ = directory;
    entry_names_.clear();
    std::error_code ignored_error;
    for (std::filesystem::directory_iterator entry(directory, ignored_error), end; entry != end;
         entry.increment(ignored_error)) {
        const std::string name = entry->path().filename().string();
        if (!name.starts_with('.')) entry_names_.push_back(name + (entry->is_directory(ignored_error) ? "/" : ""));
    }
    std::ranges::sort(entry_names_, {},
                      [](const std::string& name) { return std::pair(!name.ends_with('/'), std::string_view(name)); });
    entry_names_.insert(entry_names_.begin(), "../");
}

std::function<void()> FilePicker::draw_dialog() {
    if (is_open() && !ImGui::IsPopupOpen("picker")) ImGui::OpenPopup("picker");
    ImGui::SetNextWindowPos(to_imvec2(from_imvec2(ImGui::GetIO().DisplaySize) / 2.0F), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({em_to_pixels(36), 0});
    if (!ImGui::BeginPopupModal("picker", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) return {};
    draw_heading(button_label_);
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    bool is_accepted =
        ImGui::InputText("##path", &path_, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    if (ImGui::IsItemEdited()) is_confirming_overwrite_ = false;

    list_directory();
    ImGui::BeginChild("names", {0, em_to_pixels(17)});
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(entry_names_.size()));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            ImGui::PushID(i);
            if (ImGui::Selectable("", path_ == listed_directory_ / entry_names_[i])) {
                path_ = (listed_directory_ / entry_names_[i]).lexically_normal();
                is_confirming_overwrite_ = false;
            }
            ImGui::PopID();
            ImGui::SameLine();
            draw_text(entry_names_[i], entry_names_[i].ends_with('/') ? kSkyColour : kTextColour);
        }
    }
    ImGui::EndChild();

    is_accepted = draw_toggle_button(is_confirming_overwrite_ ? "Replace it" : button_label_, true) || is_accepted;
    ImGui::SameLine();
    if (ImGui::Button("Cancel")) close_dialog();
    if (is_confirming_overwrite_) {
        ImGui::SameLine();
        draw_text("A file of that name exists.");
    }
    std::function<void()> action;
    std::error_code ignored_error;
    if (is_accepted && is_open() && !path_.empty()) {
        is_confirming_overwrite_ = mode_ == FilePickerMode::kSave && !is_confirming_overwrite_ &&
                                   std::filesystem::exists(path_, ignored_error);
        if (!is_confirming_overwrite_)
            action = [on_selected = std::exchange(on_selected_, nullptr), path = path_] { on_selected(path); };
    }
    if (!is_open()) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return action;
}

}  // namespace lume::ui
