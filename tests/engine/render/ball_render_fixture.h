#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tests/fixtures/ball_scene.h"
#include "tests/fixtures/test_gpu.h"

namespace lume::test {

/// Probe points in normalised coordinates. The left one is on the wall, in shadow at frame 3 and sunlit at frame 12.
inline constexpr glm::vec2 kLeftWallUv{0.125F, 0.625F};
inline constexpr glm::vec2 kRightWallUv{0.875F, 0.625F};
inline constexpr glm::vec2 kSkyUv{0.5F, 0.1F};

/// Renders the ball scene. `assignments` are space-separated KEY=VALUE settings.
class BallRenderTest : public testing::Test {
protected:
    Image<Rgb8> render_image(const std::string& assignments, const std::vector<render::Edit>& edits = {},
                             std::optional<Size> size = {}) {
        render::RenderState state{parse_test_settings(assignments)};
        for (const render::Edit& edit : edits) state.edits.push_back(std::make_shared<const render::Edit>(edit));
        return renderer.render_image(state, size.value_or(renderer.get_image_size({})));
    }
    glm::vec3 render_and_sample(glm::vec2 uv, const std::string& assignments,
                                const std::vector<render::Edit>& edits = {}) {
        return sample_mean_colour(render_image(assignments, edits), uv);
    }
    /// Returns a brush stroke of one point.
    static render::Edit make_point_stroke(render::EditLayer layer, glm::vec2 uv = kLeftWallUv) {
        return {.layer = layer, .points = {uv}, .radius = 0.1F};
    }

    TestGpu gpu;
    const scene::Scene scene = BallScene{.has_extra_terms = false}.build_scene();
    render::Renderer renderer{gpu.commands, scene};
};

}  // namespace lume::test
