#pragma once

#include <future>
#include <optional>
#include <utility>

#include "engine/core/progress.h"
#include "engine/media/image/image_io.h"
#include "engine/render/renderer.h"
#include "viewer/project/project.h"
#include "viewer/project/shape_solver.h"

namespace lume::exporting {

/// Renders full-quality images on its own Vulkan device, so it needs no display and can run concurrently with a window.
class OffscreenRenderer {
public:
    /// `size` defaults to the scene's native size. `source` must outlive the renderer. Warnings go to `progress`.
    OffscreenRenderer(const project::LoadedProject& source, std::optional<Size> size, Progress& progress);

    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] Image<Rgb8> render_image(const render::RenderState& state) {
        return renderer_.render_image(state, size_);
    }
    [[nodiscard]] Image<media::Rgb16> render_16_bit_image(const render::RenderState& state);

    /// Renders `get_state(index)` for each index below `frame_count`, and calls `write_image(image, index)` in that
    /// order. Each write runs on another thread and overlaps the rendering of the next frame.
    template <typename GetState, typename WriteImage>
    void render_frames(int frame_count, bool use_16_bit, GetState get_state, WriteImage write_image,
                       ProgressRange progress) {
        progress.begin_stage("Rendering", frame_count);
        std::future<void> pending_write;
        const auto start_write = [&](auto image, int index) {
            if (pending_write.valid()) pending_write.get();
            progress.advance();
            pending_write = std::async(std::launch::async, write_image, std::move(image), index);
        };
        for (int index = 0; index < frame_count; ++index) {
            if (use_16_bit) {
                start_write(render_16_bit_image(get_state(index)), index);
            } else {
                start_write(render_image(get_state(index)), index);
            }
        }
        if (pending_write.valid()) pending_write.get();
    }

private:
    gpu::Device device_;
    gpu::CommandList commands_{device_, render::embedded_shaders()};
    project::ShapeSolver solver_;
    render::Renderer renderer_;
    Size size_;
    gpu::Texture texture_16_bit_;
};

}  // namespace lume::exporting
