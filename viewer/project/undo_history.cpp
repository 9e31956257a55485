#include "viewer/project/undo_history.h"

#include "engine/settings/setting.h"

namespace lume::project {

bool has_same_edit_state(const render::RenderState& first, const render::RenderState& second) {
    // Copies the ignored settings from `second`, so that they compare equal.
    settings::Settings masked_settings = first.settings;
    settings::copy_settings(second.settings, settings::SettingScope::kNavigation, masked_settings);
    // Seeking through the animation changes keyframed settings, and is navigation too.
    for (const auto& [setting_key, track] : first.keyframes.tracks) {
        const settings::Setting& setting = settings::find_setting(setting_key);
        setting.set_value(masked_settings, setting.get_value(second.settings));
    }
    return masked_settings == second.settings && first.edits == second.edits && first.keyframes == second.keyframes;
}

bool UndoHistory::record_state(const render::RenderState& state) {
    if (has_same_edit_state(state, states_[current_index_])) return false;
    states_.resize(++current_index_);
    states_.push_back(state);
    return true;
}

void UndoHistory::undo(render::RenderState& state) {
    record_state(state);
    if (can_undo()) --current_index_;
    restore_state(state);
}

void UndoHistory::redo(render::RenderState& state) {
    record_state(state);
    if (can_redo()) ++current_index_;
    restore_state(state);
}

void UndoHistory::restore_state(render::RenderState& state) const {
    render::RenderState restored_state = states_[current_index_];
    settings::copy_settings(state.settings, settings::SettingScope::kNavigation, restored_state.settings);
    state = std::move(restored_state);
}

}  // namespace lume::project
