#include "viewer/show/show_renderer.h"

#include <utility>

namespace lume::show {
namespace {

constexpr glm::vec4 kOpaqueBlack{0, 0, 0, 1};

/// A default render state with the time and framing of `settings`.
render::RenderState make_original_view_state(const settings::Settings& settings) {
    render::RenderState state;
    settings::copy_settings(settings, settings::SettingScope::kNavigation, state.settings);
    return state;
}

}  // namespace

const gpu::Texture& ShowRenderer::render_frame(ShowController& controller, Size size, double now_seconds) {
    for (gpu::Texture* texture : {&displayed_frame_, &next_frame_, &fade_source_, &fade_target_}) {
        if (commands_.ensure_texture(*texture, size, render::kOutputFormat)) commands_.clear(*texture, kOpaqueBlack);
    }
    if (std::exchange(fade_id_, controller.get_fade_id()) != controller.get_fade_id())
        commands_.blit(displayed_frame_, Rect::from_size(size), fade_source_, Rect::from_size(size));
    if (const float fade_fraction = controller.get_fade_fraction(); fade_fraction < 1) {
        draw_active_cue(controller, fade_target_);
        render::draw_cross_fade(commands_, fade_source_, fade_target_, glm::smoothstep(0.0F, 1.0F, fade_fraction),
                                next_frame_);
    } else {
        draw_active_cue(controller, next_frame_);
    }
    if (!limits_flashes_ || flash_limiter_.try_accept_frame(now_seconds, measure_zone_luminances(next_frame_)))
        std::swap(displayed_frame_, next_frame_);
    return displayed_frame_;
}

void ShowRenderer::draw_active_cue(ShowController& controller, const gpu::Texture& target) {
    if (!controller.active_cue || controller.is_blackout()) return commands_.clear(target, kOpaqueBlack);
    const project::PlaybackSession& session = controller.active_cue->session;
    try {
        if (!scene_resources_ || scene_resources_->scene != session.get_shared_scene())
            scene_resources_.emplace(commands_, session.get_shared_scene());
        scene_resources_->solver.poll_result();
        if (controller.is_original_view()) {
            scene_resources_->renderer.draw(make_original_view_state(session.get_settings()), target);
        } else {
            scene_resources_->renderer.draw(session.get_render_state(), target);
        }
    } catch (const gpu::DeviceLost&) {
        throw;
    } catch (const Error& error) {
        scene_resources_.reset();
        controller.skip_failed_cue(error.what());
    }
}

std::vector<float> ShowRenderer::measure_zone_luminances(const gpu::Texture& frame) {
    constexpr int kZonesPerAxis = 6;
    constexpr int kSamplesPerZoneAxis = 8;
    constexpr int kSamplesPerAxis = kZonesPerAxis * kSamplesPerZoneAxis;
    commands_.ensure_texture(luminance_samples_, {kSamplesPerAxis, kSamplesPerAxis}, render::kOutputFormat);
    commands_.blit(frame, Rect::from_size(frame.size), luminance_samples_, Rect::from_size(luminance_samples_.size));
    const Image<Rgb8> samples = render::read_back_image(commands_, luminance_samples_);
    std::vector<float> zone_luminances(std::size_t{kZonesPerAxis} * kZonesPerAxis);
    for (int y = 0; y < kSamplesPerAxis; ++y) {
        for (int x = 0; x < kSamplesPerAxis; ++x) {
            const glm::vec3 linear_colour = shared::linear_from_srgb(glm::vec3(samples(x, y)) / 255.0F);
            zone_luminances[y / kSamplesPerZoneAxis * kZonesPerAxis + x / kSamplesPerZoneAxis] +=
                shared::luminance(linear_colour) / (kSamplesPerZoneAxis * kSamplesPerZoneAxis);
        }
    }
    return zone_luminances;
}

}  // namespace lume::show
