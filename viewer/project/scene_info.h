#pragma once

#include <string>
#include <vector>

#include "engine/scene/scene.h"
#include "engine/settings/setting.h"

namespace lume::project {

/// The properties of a scene that playback and the UI need, so that they do not branch on its type.
struct SceneInfo {
    settings::SceneKinds kind = settings::SceneKinds::kTimelapse;
    int frame_count = 1;
    /// The default of time.frame: a representative frame.
    double initial_frame = 0;
    /// Source frames per second of playback at time.speed = 1.
    double frames_per_second = 1;
    /// The supported values of view.layer.
    std::vector<settings::ViewLayer> view_layers;
    /// Whether the frames have capture timestamps.
    bool has_clock = false;
    /// Whether the scene can be relit from another sun direction.
    bool has_sun = false;
    /// Whether shape.order applies.
    bool has_layer_order = false;
    /// Whether the scene holds both views of a stereo pair.
    bool has_right_view = false;
    /// How long playback holds the last frame before it loops.
    double end_hold_seconds = 0;

    [[nodiscard]] double get_last_frame() const { return frame_count - 1; }
    [[nodiscard]] bool supports_setting(const settings::Setting& setting) const {
        return setting.scene_kinds == settings::SceneKinds::kAll || setting.scene_kinds == kind;
    }
};

[[nodiscard]] SceneInfo get_scene_info(const scene::Scene& scene);

/// The local capture time of `frame`, with the date if the scene spans more than a day. For a scene without
/// timestamps, the frame number.
[[nodiscard]] std::string format_time_label(const scene::Scene& scene, double frame);

}  // namespace lume::project
