#include "viewer/ui/viewport/viewport.h"

#include <utility>

#include "engine/core/stopwatch.h"
#include "engine/render/placement.h"
#include "engine/settings/setting.h"

namespace lume::ui {
namespace {

/// A draft is upscaled bilinearly to at most this many pixels. A larger target is interpolated only horizontally, and
/// its rows are replicated.
constexpr std::size_t kMaxBilinearPixelCount = 2'500'000;

bool produces_same_image(const ViewportState& a, const ViewportState& b) {
    return a.render_state.settings == b.render_state.settings && a.render_state.edits == b.render_state.edits &&
           a.size == b.size && a.fade_source_weight == b.fade_source_weight && a.wipe_fraction == b.wipe_fraction &&
           a.background_colour == b.background_colour;
}

}  // namespace

Viewport::Viewport(gpu::CommandList& commands, const scene::Scene& scene)
    : commands_(commands), scene_(scene), renderer_(commands, scene) {}

const gpu::Texture& Viewport::render_image(const ViewportState& state, bool is_interactive) {
    const bool has_changed = std::exchange(is_stale_, false) || !produces_same_image(state, drawn_state_);
    if (!has_changed && (is_interactive || !is_draft_)) return image_;
    if (!has_changed && renderer_.record_next_style_pass(state.render_state, state.size)) return image_;
    const double scale = is_interactive ? draft_scale_.get_scale() : 1;
    const Stopwatch render_timer;
    is_draft_ = !draw_state(state, scale_size(state.size, scale),
                            is_interactive || state.render_state.edits != drawn_state_.render_state.edits) ||
                scale < 1;
    commands_.submit_and_wait();
    if (is_interactive) interactive_render_seconds_ = render_timer.get_elapsed_seconds();
    drawn_state_ = state;
    warm_up_.set_current_state(state.render_state, state.size);
    return image_;
}

void Viewport::blit_image(const gpu::Texture& target, const Rect& area) {
    if (image_.size == area.size() || area.size().area() <= kMaxBilinearPixelCount)
        return commands_.blit(image_, Rect::from_size(image_.size), target, area);
    commands_.ensure_texture(upscaled_image_, {area.size().width, image_.size.height}, target.format);
    commands_.blit(image_, Rect::from_size(image_.size), upscaled_image_, Rect::from_size(upscaled_image_.size));
    commands_.replicate_rows(upscaled_image_, target, area);
}

void Viewport::end_frame(double frame_seconds) {
    if (const auto render_seconds = std::exchange(interactive_render_seconds_, std::nullopt))
        draft_scale_.record_frame_time(*render_seconds, frame_seconds);
}

bool Viewport::draw_state(const ViewportState& state, Size size, bool allow_draft) {
    commands_.ensure_texture(image_, size, render::kOutputFormat);
    render::DrawOptions options{.draft = allow_draft, .background_colour = state.background_colour};
    bool is_exact = false;
    if (state.fade_source_settings) {
        render::RenderState fade_source{state.render_state};
        settings::copy_settings(*state.fade_source_settings, settings::SettingScope::kLook, fade_source.settings);
        for (gpu::Texture& texture : scratch_) commands_.ensure_texture(texture, size, render::kOutputFormat);
        renderer_.draw(state.render_state, scratch_[0], options);
        renderer_.draw(fade_source, scratch_[1], options);
        render::draw_cross_fade(commands_, scratch_[0], scratch_[1], state.fade_source_weight, image_);
    } else {
        is_exact = renderer_.draw(state.render_state, image_, options);
    }
    if (!state.wipe_fraction) return is_exact;
    render::RenderState unedited;
    settings::copy_settings(state.render_state.settings, settings::SettingScope::kNavigation, unedited.settings);
    options.area = Rect{0, 0, static_cast<int>(*state.wipe_fraction * static_cast<float>(size.width)), size.height};
    if (!original_renderer_) original_renderer_.emplace(commands_, scene_);
    return original_renderer_->draw(unedited, image_, options) && is_exact;
}

}  // namespace lume::ui
