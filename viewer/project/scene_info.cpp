#include "viewer/project/scene_info.h"

#include <algorithm>
#include <chrono>
#include <format>
#include <variant>

#include "engine/scene/timelapse/sampling.h"

namespace lume::project {
namespace {

/// The median frame of the middle day, weighted by sun intensity.
int find_median_sunlit_frame(const scene::TimelapseScene& scene) {
    // Gives a day without sun uniform weights.
    constexpr double kMinWeight = 1e-6;
    const auto get_weight = [&](int frame) { return scene.frames[frame].sun.g + kMinWeight; };
    const scene::ShadowSpan& day = scene.shadow_spans[scene.shadow_spans.size() / 2];
    double total_weight = 0;
    for (int frame = day.first_frame; frame <= day.last_frame; ++frame) total_weight += get_weight(frame);
    int frame = day.first_frame;
    for (double cumulative_weight = 0; frame < day.last_frame && cumulative_weight < total_weight / 2; ++frame)
        cumulative_weight += get_weight(frame);
    return frame;
}

SceneInfo make_scene_info(const scene::TimelapseScene& scene) {
    constexpr double kPlaybackSecondsPerDay = 20;
    const auto day_count = static_cast<double>(scene.shadow_spans.size());
    using enum settings::ViewLayer;
    return {.kind = settings::SceneKinds::kTimelapse,
            .frame_count = scene.frame_count(),
            .initial_frame = static_cast<double>(find_median_sunlit_frame(scene)),
            .frames_per_second = scene.frame_count() / (kPlaybackSecondsPerDay * day_count),
            .view_layers = {kComposite, kSky, kSun, kShadow, kShift, kNormals, kSkylight, kSunlight},
            .has_clock = scene.has_timestamps,
            .has_sun = true};
}

SceneInfo make_scene_info(const scene::ShapeScene& scene) {
    constexpr double kMinFramesPerSecond = 1.5;
    constexpr double kMaxPlaybackSeconds = 8;
    constexpr double kEndHoldSeconds = 2.5;
    using enum settings::ViewLayer;
    return {.kind = settings::SceneKinds::kShapetime,
            .frame_count = scene.frame_count(),
            .initial_frame = scene.frame_count() - 1.0,
            .frames_per_second = std::max(kMinFramesPerSecond, scene.frame_count() / kMaxPlaybackSeconds),
            .view_layers = {kComposite, kLayers, kDepth, kNormals},
            .has_layer_order = true,
            .has_right_view = scene.views.size() > 1,
            .end_hold_seconds = kEndHoldSeconds};
}

std::string format_frame_number(double frame) {
    return std::format("frame {:.1f}", frame);
}

std::string format_scene_time(const scene::TimelapseScene& scene, double frame) {
    if (!scene.has_timestamps) return format_frame_number(frame);
    using Seconds = std::chrono::duration<double>;
    const Seconds since_epoch(scene::interpolate_frame_light(scene, frame).clock_seconds);
    const std::chrono::local_seconds local_time(std::chrono::floor<std::chrono::seconds>(since_epoch));
    const Seconds duration(scene.frames.back().clock_seconds - scene.frames.front().clock_seconds);
    return duration > std::chrono::days(1) ? std::format("{:%d %b %H:%M}", local_time)
                                           : std::format("{:%H:%M}", local_time);
}

std::string format_scene_time(const scene::ShapeScene& /*scene*/, double frame) {
    return format_frame_number(frame);
}

}  // namespace

SceneInfo get_scene_info(const scene::Scene& scene) {
    return std::visit([](const auto& typed_scene) { return make_scene_info(typed_scene); }, scene);
}

std::string format_time_label(const scene::Scene& scene, double frame) {
    return std::visit([&](const auto& typed_scene) { return format_scene_time(typed_scene, frame); }, scene);
}

}  // namespace lume::project
