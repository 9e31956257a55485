#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "engine/render/scene_pass.h"

namespace lume::project {

/// Whether two states are equal apart from navigation settings (time and framing) and keyframed settings.
[[nodiscard]] bool has_same_edit_state(const render::RenderState& first, const render::RenderState& second);

/// An undo stack of complete render states. States share their edits by pointer, so each entry is small.
class UndoHistory {
public:
    explicit UndoHistory(render::RenderState initial_state) : states_{std::move(initial_state)} {}

    /// Pushes `state` and discards the redo entries, unless it has the same edit state as the current entry.
    /// Returns whether it was pushed.
    bool record_state(const render::RenderState& state);

    [[nodiscard]] const render::RenderState& get_initial_state() const { return states_.front(); }
    [[nodiscard]] bool can_undo() const { return current_index_ > 0; }
    [[nodiscard]] bool can_redo() const { return current_index_ + 1 < states_.size(); }
    /// Both first record `state`, and then replace it with the adjacent entry. Its navigation settings are preserved.
    void undo(render::RenderState& state);
    void redo(render::RenderState& state);

private:
    void restore_state(render::RenderState& state) const;

    std::vector<render::RenderState> states_;
    std::size_t current_index_ = 0;
};

}  // namespace lume::project
