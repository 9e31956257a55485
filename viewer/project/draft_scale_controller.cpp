#include "viewer/project/draft_scale_controller.h"

#include <utility>

namespace lume::project {
namespace {

constexpr double kTargetFrameSeconds = 1.0 / 30;
/// Below this render time the scene is not the bottleneck, so a lower scale would not help.
constexpr double kNegligibleRenderSeconds = 0.005;
constexpr double kMinDraftScale = 0.125;

}  // namespace

void DraftScaleController::record_frame_time(double render_seconds, double frame_seconds) {
    double target_scale = scale_;
    if (frame_seconds > kTargetFrameSeconds && render_seconds > kNegligibleRenderSeconds && scale_ > kMinDraftScale)
        target_scale /= 2;
    // Doubling the scale quadruples the pixel count, which adds three times the render time.
    if (frame_seconds + 3 * render_seconds < kTargetFrameSeconds && scale_ < 1) target_scale *= 2;
    if (std::exchange(previous_target_scale_, target_scale) == target_scale) scale_ = target_scale;
}

}  // namespace lume::project
