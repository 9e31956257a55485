#include "engine/scene/timelapse/sampling.h"

#include <gtest/gtest.h>

namespace lume::scene {
namespace {

TEST(Illumination, GlowFollowsSunGainUnlessItCancelsSkyTerm) {
    FrameLight light{.sky = glm::vec3(1), .sun = glm::vec3(2)};
    light.term_colours[0] = light.term_colours[kFirstGlowTerm] = glm::vec3(1);
    const auto compute_ambient_without_sun = [&](float sky_term_weight, float glow_weight) {
        const shared::SurfaceFactors surface{.skylight = glm::vec3(0.2F),
                                             .low_term_weights = {sky_term_weight, 0, 0, 0},
                                             .high_term_weights = {0, 0, glow_weight, 0}};
        return shared::compute_ambient_light(surface, make_illumination(light, glm::vec3(1), glm::vec3(0))).g;
    };
    EXPECT_NEAR(compute_ambient_without_sun(3, -0.6F), 0.2, 1e-4);
    EXPECT_NEAR(compute_ambient_without_sun(0, 0.3F), 0.2, 1e-4);
    EXPECT_NEAR(compute_ambient_without_sun(0, -0.6F), 0.1, 1e-4);
}

}  // namespace
}  // namespace lume::scene
