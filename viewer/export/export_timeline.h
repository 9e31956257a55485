#pragma once

#include <optional>
#include <vector>

#include "viewer/project/project.h"

namespace lume::exporting {

inline constexpr double kMinFramesPerSecond = 0.1;
inline constexpr double kMaxFramesPerSecond = 240;

struct ExportTiming {
    double frames_per_second = 30;
    /// Stretches the keyframe animation, or the footage if there is no animation, to this duration.
    std::optional<double> duration_seconds;
};

/// A selection of the frames of an ExportTimeline.
struct FrameList {
    /// Frame indices. A fractional index is a time between two frames.
    std::vector<double> frames;
    /// The number in the name of an image sequence's first file.
    int first_file_number = 0;

    /// The frames from `first` to `last` inclusive, whose files are numbered from `first`.
    [[nodiscard]] static FrameList from_range(int first, int last);
};

/// Maps the frame indices of an export to render states. If the project has no animation and no duration is requested,
/// each exported frame is one frame of the footage.
class ExportTimeline {
public:
    /// `source` must outlive the timeline.
    ExportTimeline(const project::LoadedProject& source, const ExportTiming& timing);

    [[nodiscard]] int frame_count() const { return frame_count_; }
    [[nodiscard]] FrameList list_all_frames() const { return FrameList::from_range(0, frame_count_ - 1); }
    [[nodiscard]] render::RenderState get_render_state(double frame) const;

private:
    const render::RenderState& render_state_;
    /// False if there is no keyframe after time 0.
    bool is_animated_;
    int frame_count_;
    /// Per exported frame: seconds of animation if `is_animated_`, and otherwise frames of the footage.
    double time_step_ = 1;
};

}  // namespace lume::exporting
