#pragma once

#include <deque>

#include "engine/render/renderer.h"

namespace lume::ui {

/// Fills a renderer's caches in short jobs during idle time, so that interaction does not stall on shader compilation,
/// texture uploads for other sizes and frames, or the precomputation of style planes.
class RendererWarmUp {
public:
    RendererWarmUp(gpu::CommandList& commands, render::Renderer& renderer) : commands_(commands), renderer_(renderer) {}

    /// Queues the jobs for the state and size that the window displays.
    void set_current_state(const render::RenderState& state, Size size);
    [[nodiscard]] bool is_done() const { return size_jobs_.empty() && adjacent_state_jobs_.empty(); }
    /// Runs one job, or one style pass of it, and waits for the device. Requires !is_done().
    void run_next_job();

private:
    struct Job {
        settings::Settings settings;
        /// Relative to the displayed size.
        double scale = 1;
    };

    gpu::CommandList& commands_;
    render::Renderer& renderer_;
    render::RenderState render_state_;
    Size size_;
    /// Jobs that depend only on the displayed size.
    std::deque<Job> size_jobs_;
    /// Jobs for the states that one interaction can reach from the displayed state.
    std::deque<Job> adjacent_state_jobs_;
    gpu::Texture scratch_;
};

/// Compiles the pipelines that only a window uses, by running them: the cross-fade and the upscaling blit.
void precompile_window_shaders(gpu::CommandList& commands);

}  // namespace lume::ui
