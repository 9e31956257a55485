#pragma once

#include <vector>

#include "engine/scene/timelapse/timelapse_scene.h"
#include "viewer/ui/widgets/widgets.h"

namespace lume::ui {

/// A polar plot of the sky that shows the recorded sun path and, around it, the shadow confidence. Dragging along the
/// path sets the time; dragging away from it enables the free sun.
class SunDome {
public:
    explicit SunDome(const scene::TimelapseScene& scene);

    /// Draws the plot and applies any drag to `settings`. Returns whether a drag is in progress.
    bool draw_dome(settings::Settings& settings);

    /// Returns the sun's position in dome coordinates: the zenith is the origin, east is +x, north is -y, and the
    /// horizon has radius 1.
    [[nodiscard]] glm::vec2 get_sun_position(const settings::Settings& settings) const;
    /// Moves the sun to `point`, in dome coordinates.
    void set_sun_position(glm::vec2 point, settings::Settings& settings) const;

private:
    const scene::TimelapseScene& scene_;
    /// The sun path in dome coordinates: one polyline per run of sunlit frames.
    std::vector<std::vector<glm::vec2>> sun_paths_;
    /// The shadow confidence at each mesh vertex, indexed by (ring, spoke).
    Image<float> shadow_confidence_;
};

}  // namespace lume::ui
