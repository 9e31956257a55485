#include "viewer/export/export_timeline.h"

#include <algorithm>
#include <cmath>

#include "viewer/project/scene_info.h"

namespace lume::exporting {

FrameList FrameList::from_range(int first, int last) {
    FrameList list{.first_file_number = first};
    for (int frame = first; frame <= last; ++frame) list.frames.push_back(frame);
    return list;
}

ExportTimeline::ExportTimeline(const project::LoadedProject& source, const ExportTiming& timing)
    : render_state_(source.project.render_state),
      is_animated_(render_state_.keyframes.get_duration_seconds() > 0),
      frame_count_(project::get_scene_info(*source.scene).frame_count) {
    if (!is_animated_ && !timing.duration_seconds) return;
    const double end_time = is_animated_ ? render_state_.keyframes.get_duration_seconds() : frame_count_ - 1;
    const double duration_seconds = timing.duration_seconds.value_or(end_time);
    frame_count_ = std::max(static_cast<int>(std::lround(duration_seconds * timing.frames_per_second)), 1);
    // The last frame falls exactly on `end_time`, so that it shows the last keyframe.
    time_step_ = end_time / std::max(frame_count_ - 1, 1);
}

render::RenderState ExportTimeline::get_render_state(double frame) const {
    render::RenderState state = render_state_;
    if (is_animated_) {
        render_state_.keyframes.apply_tracks(frame * time_step_, state.settings);
    } else {
        state.settings.time.frame = frame * time_step_;
    }
    return state;
}

}  // namespace lume::exporting
