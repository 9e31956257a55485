#include "viewer/ui/widgets/timelapse_plots.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "engine/render/timelapse/timelapse_pass.h"
#include "engine/scene/timelapse/sampling.h"
#include "viewer/ui/widgets/widgets.h"

namespace lume::ui {

void plot_light_curves(const scene::TimelapseScene& scene, const PlotArea& plot) {
    for (const auto& [member, colour] :
         {std::pair(&scene::FrameLight::sky, kSkyColour), std::pair(&scene::FrameLight::sun, kSunColour)}) {
        const auto get_luminance = [term = member](const scene::FrameLight& light) {
            return shared::luminance(light.*term);
        };
        const float max_luminance = get_luminance(std::ranges::max(scene.frames, {}, get_luminance)) + 1e-9F;
        const float peak_height = member == &scene::FrameLight::sun ? 0.9F : 0.6F;
        plot.draw_curve(
            [&](float x) {
                return peak_height *
                       get_luminance(scene::interpolate_frame_light(scene, x * (scene.frame_count() - 1.0))) /
                       max_luminance;
            },
            colour, true);
    }
}

void draw_sun_curve_editor(const scene::TimelapseScene& scene, settings::Settings& settings) {
    constexpr float kSpanDegrees = 240;
    constexpr float kMaxShading = 4.5F;
    const PlotArea plot = add_plot_area("curve", em_to_pixels(5.5F));
    // The vertical axis is the square root of the shading, so that the matte curve stays legible beside a gloss peak.
    if (ImGui::IsItemActive()) {
        const glm::vec2 pointer = plot.get_mouse_position();
        settings.timelapse.gloss_offset = std::clamp((pointer.x - 0.5F) * kSpanDegrees, -90.0F, 90.0F);
        settings.timelapse.gloss_amount = std::clamp(pointer.y * pointer.y * kMaxShading - 0.7F, 0.0F, 4.0F);
    }
    draw_tooltip("How a surface answers as the sun passes. Drag to raise a highlight and move it.");
    for (const float amount : {0.0F, settings.timelapse.gloss_amount}) {
        const auto evaluate_curve = [&](float x) {
            const float hour_angle = glm::radians((x - 0.5F) * kSpanDegrees);
            const float matte = std::max(scene::sample_lobe(scene, hour_angle, 0), 0.0F);
            const glm::vec2 lobes = shared::compute_glossy_shading(matte, hour_angle, 0, amount,
                                                                   render::make_gloss_uniforms(scene, settings));
            return std::sqrt((lobes.x + lobes.y) / kMaxShading);
        };
        plot.draw_curve(evaluate_curve, amount == settings.timelapse.gloss_amount ? kSunColour : kSecondaryTextColour,
                        amount > 0);
    }
}

void plot_appearance_profile(const scene::TimelapseScene& scene, glm::ivec2 pixel, double& frame) {
    constexpr int kIntervalCount = 160;
    constexpr float kAxisHeadroom = 1.08F;
    const scene::ShadowSpan& day = scene.shadow_spans[scene::compute_shadow_time(scene, frame).span_index];
    // The luminance in shadow, in full sun, and with the recorded visibility; sRGB-encoded, as in the paper's plots.
    std::vector<glm::vec3> samples;
    float axis_max = 0.05F;
    for (int i = 0; i <= kIntervalCount; ++i) {
        const scene::TimelapseEvaluator evaluator(
            scene, std::lerp(day.first_frame, day.last_frame, static_cast<double>(i) / kIntervalCount));
        const auto compute_luminance = [&](float visibility) {
            return shared::srgb_from_linear(shared::luminance(evaluator.compute_colour(pixel.x, pixel.y, visibility)));
        };
        const float recorded_visibility = evaluator.compute_visibility(pixel.x, pixel.y);
        samples.emplace_back(compute_luminance(0), compute_luminance(1), compute_luminance(recorded_visibility));
        axis_max = std::max(axis_max, samples.back().y * kAxisHeadroom);
    }
    const PlotArea plot = add_plot_area("profile", em_to_pixels(7));
    if (ImGui::IsItemActive()) frame = std::lerp(day.first_frame, day.last_frame, plot.get_mouse_position().x);
    const std::array colours{kSkyColour, kSunColour, kTextColour};
    for (int curve_index = 0; curve_index < 3; ++curve_index) {
        plot.draw_curve([&](float x) { return samples[std::lround(x * kIntervalCount)][curve_index] / axis_max; },
                        colours[curve_index], curve_index == 2);
    }
    plot.draw_cursor(static_cast<float>((frame - day.first_frame) / std::max(day.last_frame - day.first_frame, 1)),
                     kSecondaryTextColour);
    for (int curve_index = 0; const char* name : {"Sky", "Sky and sun", "With its shadows"}) {
        if (curve_index > 0) ImGui::SameLine(0, em_to_pixels(1));
        draw_text(name, colours[curve_index++]);
    }
}

}  // namespace lume::ui
