#include "viewer/project/draft_scale_controller.h"

#include <gtest/gtest.h>

namespace lume {
namespace {

/// Returns the final scale of a drag in which the scene takes `full_render_seconds` at scale 1, and the rest of each
/// frame `overhead_seconds`.
double simulate_drag(project::DraftScaleController& controller, double full_render_seconds, double overhead_seconds) {
    for (int frame = 0; frame < 21; ++frame) {
        const double render_seconds = full_render_seconds * controller.get_scale() * controller.get_scale();
        controller.record_frame_time(render_seconds, render_seconds + overhead_seconds);
    }
    return controller.get_scale();
}

TEST(DraftScaleController, SelectsTheLargestScaleThatSustains30Fps) {
    project::DraftScaleController controller;
    EXPECT_EQ(simulate_drag(controller, 0.02, 0.01), 1);
    EXPECT_EQ(simulate_drag(controller, 0.2, 0.01), 0.25);
    EXPECT_EQ(simulate_drag(controller, 0.05, 0.01), 0.5);
    EXPECT_EQ(simulate_drag(controller, 0.002, 0.01), 1);
}

TEST(DraftScaleController, IgnoresOneSlowFrameAndASlowDisplay) {
    project::DraftScaleController controller;
    controller.record_frame_time(1, 1);
    EXPECT_EQ(controller.get_scale(), 1);
    EXPECT_EQ(simulate_drag(controller, 0.002, 0.04), 1);
}

}  // namespace
}  // namespace lume
