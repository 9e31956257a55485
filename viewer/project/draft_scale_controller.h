#pragma once

namespace lume::project {

/// Selects the render scale used while a control is dragged, so that the window sustains 30 frames per second.
/// The scale is a power of two from 1/8 to 1: with few distinct sizes, the GPU resources of each stay cached.
class DraftScaleController {
public:
    [[nodiscard]] double get_scale() const { return scale_; }
    /// Reports a frame drawn at get_scale(). It took `frame_seconds`, of which the scene took `render_seconds`.
    void record_frame_time(double render_seconds, double frame_seconds);

private:
    double scale_ = 1;
    /// The scale changes only when two consecutive frames agree, since one frame may include one-off setup costs.
    double previous_target_scale_ = 1;
};

}  // namespace lume::project
