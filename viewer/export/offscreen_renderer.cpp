#include "viewer/export/offscreen_renderer.h"

#include <algorithm>
#include <cstdint>

namespace lume::exporting {

OffscreenRenderer::OffscreenRenderer(const project::LoadedProject& source, std::optional<Size> size, Progress& progress)
    : solver_(*source.scene),
      renderer_(commands_, *source.scene),
      size_(size.value_or(renderer_.get_image_size(source.project.render_state.settings))) {
    renderer_.set_solution_provider(solver_.make_blocking_provider());
    if (const auto warning = renderer_.get_downscale_warning()) progress.add_note(*warning);
}

Image<media::Rgb16> OffscreenRenderer::render_16_bit_image(const render::RenderState& state) {
    using Rgba16 = glm::vec<4, std::uint16_t>;
    commands_.ensure_texture(texture_16_bit_, size_, VK_FORMAT_R16G16B16A16_UNORM);
    renderer_.draw(state, texture_16_bit_);
    Image<media::Rgb16> image(size_);
    std::ranges::transform(commands_.download<Rgba16>(texture_16_bit_), image.pixels().begin(),
                           [](Rgba16 pixel) { return media::Rgb16(pixel); });
    return image;
}

}  // namespace lume::exporting
