#include "analysis/synthetic/timelapse.h"

#include <gmock/gmock.h>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "analysis/synthetic/noise.h"
#include "analysis/synthetic/render/bvh.h"
#include "analysis/synthetic/render/soft_shadows.h"
#include "analysis/synthetic/town/solid_builder.h"
#include "analysis/synthetic/town/town_square.h"
#include "engine/core/parallel.h"
#include "tests/support/image_comparison.h"
#include "tests/support/scratch_directory.h"

namespace lume {
namespace {

TEST(SoftShadows, MatchRayTracingOutsidePenumbra) {
    std::vector<synthetic::Solid> solids = synthetic::build_town_square();
    std::erase_if(solids, [](const synthetic::Solid& solid) { return !solid.casts_shadow; });
    const synthetic::Bvh bvh(solids);
    for (const glm::vec3 direction : {glm::vec3(3, -1, 1), {0, -1, 1}, {-4, -2, 1}}) {
        const glm::vec3 sun_direction = glm::normalize(direction);
        const synthetic::SoftShadows shadows(solids, {}, sun_direction, 64);
        std::array<int, 2> class_counts{};
        for (int i = 0; i < 4000; ++i) {
            const glm::vec3 point(30 * synthetic::hash_uniform(i, 0) - 15, -4.5F - 12 * synthetic::hash_uniform(i, 1),
                                  0.01F);
            const float visibility = shadows.compute_visibility(point, 0, nullptr);
            if (visibility > 0 && visibility < 1) continue;
            ASSERT_EQ(visibility == 1, bvh.trace_ray({point, sun_direction}).solid == nullptr)
                << point.x << ' ' << point.y;
            ++class_counts[visibility == 1 ? 1 : 0];
        }
        EXPECT_THAT(class_counts, testing::Each(testing::Gt(50)));
    }
}

TEST(SoftShadows, PenumbraGrowsWithDistanceAndAdjacentBoxesLeakNoLight) {
    std::vector<synthetic::Solid> solids;
    for (const float x : {-3.0F, -1.0F}) synthetic::SolidBuilder(solids).add_box({x, 0, 10}, {2, 4, 0.01F}, {});
    const synthetic::SoftShadows shadows(solids, {}, glm::normalize(glm::vec3(0, -1e-3, 1)), 16);
    EXPECT_EQ(shadows.compute_visibility({-2, 0, 0}, 0, nullptr), 0);
    EXPECT_NEAR(shadows.compute_visibility({0, 0, 0}, 0, nullptr), 0.5, 0.05);
    EXPECT_NEAR(shadows.compute_visibility({0.045F, 0, 0}, 0, nullptr), 0.8, 0.05);
    EXPECT_EQ(shadows.compute_visibility({0.045F, 0, 9}, 0, nullptr), 1);
}

TEST(SyntheticTimelapse, GroundTruthIsConsistentWithFrames) {
    const synthetic::SyntheticTimelapse timelapse({});
    const double frame = 10.5;
    const auto visibility = timelapse.compute_sun_visibility(frame);
    const auto sky_mask = timelapse.compute_sky_mask();
    const auto image = timelapse.render_ground_truth(frame);
    const auto without_sun = timelapse.render_without_sun(frame);
    const auto without_shadows = timelapse.render_without_shadows(frame);
    int lit_count = 0;
    int shadowed_count = 0;
    for (std::size_t i = 0; i < sky_mask.size().area(); ++i) {
        if (visibility[i] == 0) {
            ASSERT_EQ(image[i], without_sun[i]);
        }
        if (visibility[i] == 1) {
            ASSERT_EQ(image[i], without_shadows[i]);
        }
        lit_count += static_cast<int>(visibility[i] == 1 && image[i] != without_sun[i]);
        shadowed_count += static_cast<int>(visibility[i] == 0 && image[i] != without_shadows[i]);
    }
    EXPECT_GT(lit_count, 3000);
    EXPECT_GT(shadowed_count, 500);
    EXPECT_EQ(sky_mask(0, 0), 255);
    EXPECT_EQ(timelapse.compute_normals()(80, 95), glm::vec3(0, 0, 1));
    EXPECT_EQ(timelapse.render_frame(10).image, timelapse.render_ground_truth(10));
}

TEST(SyntheticTimelapse, SunElevationDependsOnDateAndHour) {
    const synthetic::SyntheticTimelapse timelapse(
        {.size = {48, 32}, .frames_per_day = 2, .first_hour = 1, .last_hour = 12.25, .days_of_year = {172, 355}});
    EXPECT_NEAR(glm::degrees(std::asin(timelapse.get_sun_direction(1).z)), 90 - 43 + 23.4, 0.3);
    EXPECT_NEAR(glm::degrees(std::asin(timelapse.get_sun_direction(3).z)), 90 - 43 - 23.4, 0.3);
    EXPECT_LT(test::compute_mean_difference(timelapse.render_ground_truth(0), Image<Rgb8>({48, 32})), 15);
}

TEST(SyntheticTimelapse, EachDegradationChangesFramesIndependentlyOfThreadCount) {
    synthetic::SyntheticTimelapseOptions options{.size = {64, 40}, .frames_per_day = 8, .first_hour = 5};
    const auto render_images = [&] {
        std::vector<Image<Rgb8>> images;
        for (const media::Frame& frame : synthetic::SyntheticTimelapse(options).render_frames())
            images.push_back(frame.image);
        return images;
    };
    const auto clean_images = render_images();
    const std::vector<synthetic::Degradations> degradations{{.noise_sigma = 2},
                                                            {.shake_px = 1},
                                                            {.drift_px = 2},
                                                            {.exposure_flicker_stops = 0.2F},
                                                            {.white_balance_flicker_stops = 0.1F},
                                                            {.auto_exposure = true},
                                                            {.tone_curve = 1},
                                                            {.cloudy_fraction = 0.7F},
                                                            {.haze = 1},
                                                            {.pedestrian_count = 5},
                                                            {.gloss = true},
                                                            {.night_lights = true},
                                                            {.overcast = true},
                                                            {.black_bars_px = 4},
                                                            {.burned_in_clock = true},
                                                            {.no_sky = true},
                                                            {.uneven_spacing = true}};
    for (std::size_t i = 0; i < degradations.size(); ++i) {
        options.degradations = degradations[i];
        EXPECT_FALSE(render_images() == clean_images) << i;
    }
    options.degradations = {.noise_sigma = 2, .shake_px = 1, .pedestrian_count = 5};
    const auto threaded_images = render_images();
    run_with_thread_limit(1, [&] { EXPECT_TRUE(render_images() == threaded_images); });
}

TEST(SyntheticTimelapse, JpegsContainTimeAndLocation) {
    const test::ScratchDirectory scratch;
    const synthetic::SyntheticTimelapse timelapse({.size = {64, 40}, .frames_per_day = 4, .location = {-33.5, -70.25}});
    timelapse.write_jpegs(scratch.path());
    const auto frames = media::FrameSource(std::array{scratch.path()}, {}).read_frames(9);
    ASSERT_EQ(frames.size(), 4);
    EXPECT_EQ(frames[2].capture.clock_seconds, timelapse.render_frame(2).capture.clock_seconds);
    EXPECT_EQ(frames[2].capture.utc_offset_seconds, -5 * 3600);
    EXPECT_NEAR(frames[2].capture.location->latitude_degrees, -33.5, 1e-6);
    EXPECT_NEAR(frames[2].capture.location->longitude_degrees, -70.5, 1e-6);
    EXPECT_LT(test::compute_mean_difference(frames[2].image, timelapse.render_ground_truth(2)), 3);
}

TEST(SyntheticTimelapse, ExplicitUtcOffsetShiftsSolarTime) {
    const synthetic::SyntheticTimelapse nautical({.size = {16, 12}, .frames_per_day = 1, .first_hour = 9});
    const synthetic::SyntheticTimelapse summer_time(
        {.size = {16, 12}, .frames_per_day = 1, .first_hour = 10, .utc_offset_hours = 2});
    EXPECT_EQ(summer_time.get_sun_direction(0), nautical.get_sun_direction(0));
    EXPECT_EQ(summer_time.render_frame(0).capture.utc_offset_seconds, 2 * 3600);
}

}  // namespace
}  // namespace lume
