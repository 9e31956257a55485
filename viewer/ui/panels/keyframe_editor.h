#pragma once

#include <optional>

#include "viewer/project/playback_session.h"

namespace lume::ui {

/// Edits and previews a session's keyframes. The playhead is the position in animation time, in seconds.
class KeyframeEditor {
public:
    /// Draws the keyframe section of the sidebar.
    void draw_controls(project::PlaybackSession& session);
    /// Draws the keyframe markers on the timeline, if there are any.
    void draw_keyframe_track(project::PlaybackSession& session);
    /// Records the current settings at the playhead, which is first rounded to a tenth of a second.
    void add_keyframe(project::PlaybackSession& session);
    /// Advances the preview, and returns whether it is still playing. Resets the editor if the scene has changed.
    bool advance_time(project::PlaybackSession& session, double elapsed_seconds);

private:
    void seek_playhead(project::PlaybackSession& session, double seconds);

    double playhead_seconds_ = 0;
    double visible_seconds_ = 10;
    bool is_previewing_ = false;
    bool is_dragging_keyframe_ = false;
    /// The settings after the last seek or keyframe. add_keyframe() starts a track for each setting that differs.
    std::optional<settings::Settings> baseline_settings_;
    /// Identifies the scene that the members above belong to.
    const scene::Scene* scene_ = nullptr;
};

}  // namespace lume::ui
