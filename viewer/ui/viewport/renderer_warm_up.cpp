#include "viewer/ui/viewport/renderer_warm_up.h"

#include <utility>

#include "engine/render/placement.h"

namespace lume::ui {

void RendererWarmUp::set_current_state(const render::RenderState& state, Size size) {
    render_state_.settings.time.frame = state.settings.time.frame;
    if (size == size_ && state.settings == render_state_.settings && state.edits == render_state_.edits) return;
    render_state_ = state;
    if (std::exchange(size_, size) != size) {
        size_jobs_ = {{{.time = {.frame = state.settings.time.frame}, .view = {.zoom = 4}}}};
        for (settings::Settings& variant : renderer_.list_shader_variants()) {
            if (variant.time.frame == 0) variant.time.frame = state.settings.time.frame;
            size_jobs_.push_back({variant});
        }
    }
    adjacent_state_jobs_.clear();
    if (commands_.device().is_software()) {
        // Drafts reuse the style planes of the full-size image, so only the unstyled image needs preparing.
        settings::Settings unstyled = state.settings;
        unstyled.style.index = 0;
        adjacent_state_jobs_ = {{unstyled, 0.5}, {unstyled, 0.25}};
    }
    for (const settings::Settings& settings : renderer_.list_prefetch_settings(state.settings))
        adjacent_state_jobs_.push_back({settings});
}

void RendererWarmUp::run_next_job() {
    std::deque<Job>& jobs = adjacent_state_jobs_.empty() ? size_jobs_ : adjacent_state_jobs_;
    const render::RenderState state{jobs.front().settings, render_state_.edits};
    const Size size = scale_size(size_, jobs.front().scale);
    if (!renderer_.record_next_style_pass(state, size)) {
        jobs.pop_front();
        commands_.ensure_texture(scratch_, size, render::kOutputFormat);
        // Drawing a single column runs every shader at negligible cost.
        renderer_.draw(state, scratch_, {.area = Rect{size.width / 2, 0, size.width / 2 + 1, size.height}});
        if (is_done()) precompile_window_shaders(commands_);
    }
    commands_.submit_and_wait();
}

void precompile_window_shaders(gpu::CommandList& commands) {
    const gpu::Texture first = commands.create_texture({7, 7}, render::kOutputFormat);
    const gpu::Texture second = commands.create_texture({7, 7}, render::kOutputFormat);
    render::draw_cross_fade(commands, first, first, 0, second);
    commands.blit(second, Rect::from_size({3, 3}), first, Rect::from_size(first.size));
}

}  // namespace lume::ui
