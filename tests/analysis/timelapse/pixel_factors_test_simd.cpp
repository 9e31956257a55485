#include "analysis/timelapse/pixel_fit/simd_targets.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <random>

#include "analysis/timelapse/pixel_fit/tile_fit.h"
#include "engine/scene/timelapse/sampling.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/analysis/timelapse/pixel_factors_test_simd.cpp"
#include <hwy/foreach_target.h>

#include "analysis/timelapse/pixel_fit/pixel_factors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lume::timelapse::HWY_NAMESPACE {
namespace {

float extract_lane(V vector, int lane) {
    std::array<float, kLanes> values{};
    store(vector, values.data());
    return values[lane];
}

}  // namespace

/// Compares predict_lighting with the model that the shaders use, for one random bin and kLanes random surfaces.
void compare_with_shared_model(unsigned seed) {
    std::mt19937 random(seed);
    const auto draw_value = [&](float magnitude) {
        return std::uniform_real_distribution(-magnitude, magnitude)(random);
    };
    const SunLobe lobe{draw_value(0.3F), draw_value(0.5F), draw_value(0.5F)};
    BinIllumination light{.sky = {0.6F, 0.8F, 1}, .sun_position = {draw_value(2), draw_value(0.41F)}};
    for (int k = 0; k < shared::kSkyTermCount; ++k)
        light.terms[k] = {draw_value(0.2F), draw_value(0.2F), draw_value(0.2F)};
    const shared::Illumination daylight =
        scene::make_illumination({.sky = light.sky, .term_colours = light.terms, .sun_position = light.sun_position});

    std::array<shared::SurfaceFactors, kLanes> surfaces{};
    std::array<PixelParameters, kLanes> lane_parameters{};
    for (int lane = 0; lane < kLanes; ++lane) {
        shared::SurfaceFactors& surface = surfaces[lane];
        surface = {.skylight = glm::vec3(1), .shift = draw_value(shared::kPi), .tilt = draw_value(1.3F)};
        lane_parameters[lane][kShift] = surface.shift;
        lane_parameters[lane][kTanTilt] = std::tan(surface.tilt);
        for (int k = 0; k < shared::kSkyTermCount; ++k)
            lane_parameters[lane][kFirstSkyTerm + k] = surface.low_term_weights[k] = draw_value(2);
    }
    const PixelFactors factors =
        gather_factors(0, IlluminationCurves{}, [&](int lane) { return lane_parameters[lane]; });
    const ModelLighting lighting = predict_lighting(factors, light, SunAngles(light.sun_position), lobe);

    for (int lane = 0; lane < kLanes; ++lane) {
        const shared::SurfaceFactors& surface = surfaces[lane];
        const auto evaluate_lobe = [&](float shift) {
            return lobe.evaluate(std::cos(light.sun_position.hour_angle - shift));
        };
        // The shared model's rational tangent has an error of up to 4e-5 at these tilts.
        EXPECT_NEAR(std::max(extract_lane(lighting.shading, lane), 0.0F),
                    shared::compute_sun_shading(evaluate_lobe(surface.shift), surface.tilt, daylight), 5e-5);
        const glm::vec3 expected_ambient = shared::compute_reflected_skylight(surface, daylight);
        for (int c = 0; c < 3; ++c)
            EXPECT_NEAR(std::max(extract_lane(lighting.ambient[c], lane), 0.0F), expected_ambient[c], 1e-5);

        constexpr float kDifferenceStep = 2e-3F;
        const float central_difference =
            (evaluate_lobe(surface.shift + kDifferenceStep) - evaluate_lobe(surface.shift - kDifferenceStep)) /
            (2 * kDifferenceStep);
        EXPECT_NEAR(extract_lane(lighting.lobe_derivative, lane),
                    central_difference * std::cos(light.sun_position.declination), 1e-3);
    }
}

}  // namespace lume::timelapse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lume::timelapse {

HWY_EXPORT(compare_with_shared_model);

TEST(PixelFactors, LightingAndDerivativeMatchSharedModelOnEveryTarget) {
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        for (unsigned seed = 1; seed <= 100; ++seed) {
            SCOPED_TRACE(testing::Message() << hwy::TargetName(target) << ", seed " << seed);
            HWY_DYNAMIC_DISPATCH(compare_with_shared_model)(seed);
        }
    }
    hwy::SetSupportedTargetsForTest(0);
}

}  // namespace lume::timelapse
#endif
