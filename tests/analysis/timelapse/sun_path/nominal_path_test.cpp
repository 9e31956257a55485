#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "tests/analysis/timelapse/sun_path/retimed_footage.h"

namespace lume::test {
namespace {

constexpr Size kNominalFrameSize{80, 48};

void remove_metadata(media::CaptureMetadata& capture, int /*frame*/) {
    capture = {.name = capture.name};
}

/// Expects the nominal sun within `tolerance_degrees` of the horizon wherever the true sun crosses it.
void expect_horizon_crossings(const scene::TimelapseScene& scene, const synthetic::SyntheticTimelapse& truth,
                              int expected_count, float tolerance_degrees) {
    ASSERT_EQ(scene.frame_count(), truth.frame_count());
    int count = 0;
    for (int frame = 1; frame < truth.frame_count(); ++frame) {
        if (truth.get_sun_direction(frame - 1).z * truth.get_sun_direction(frame).z > 0) continue;
        ++count;
        EXPECT_NEAR(math::to_horizontal(scene.frames[frame].sun_position, scene.latitude_degrees).elevation_degrees,
                    glm::degrees(std::asin(truth.get_sun_direction(frame).z)), tolerance_degrees)
            << "frame " << frame;
    }
    EXPECT_EQ(count, expected_count);
}

TEST(NominalPath, FindsDaysJoinedWithoutNights) {
    for (const int seed : {1, 2, 3}) {
        SCOPED_TRACE(seed);
        const synthetic::SyntheticTimelapse truth(
            {.size = kNominalFrameSize,
             .frames_per_day = 40,
             .days_of_year = {70 * seed, 70 * seed + 1, 70 * seed + 3},
             .location = {50.0 - 10 * seed, 11.5},
             .degradations = {.noise_sigma = 2, .auto_exposure = seed == 2, .cloudy_fraction = seed == 3 ? 0.25F : 0},
             .seed = seed});
        const scene::TimelapseScene scene = factor_retimed_footage(truth, remove_metadata);
        const auto get_degrees = [&](int frame) { return glm::degrees(scene.frames[frame].sun_position.hour_angle); };
        EXPECT_NEAR(get_degrees(39) - get_degrees(0), 9.5 * 15, 45);
        for (const int frame : {40, 79, 80, 119}) EXPECT_NEAR(get_degrees(frame), get_degrees(frame % 40), 6);
    }
}

TEST(NominalPath, DoesNotCutOneCloudyDay) {
    for (const int seed : {1, 2, 3, 4}) {
        const synthetic::SyntheticTimelapse truth({.size = kNominalFrameSize,
                                                   .degradations = {.auto_exposure = true, .cloudy_fraction = 0.45F},
                                                   .seed = seed});
        const scene::TimelapseScene scene = factor_retimed_footage(truth, remove_metadata);
        EXPECT_TRUE(std::ranges::is_sorted(
            scene.frames, {}, [](const scene::FrameLight& light) { return light.sun_position.hour_angle; }))
            << "seed " << seed;
    }
}

TEST(NominalPath, HorizonLiesAtSunriseAndSunset) {
    for (const int day_of_year : {80, 172, 355}) {
        SCOPED_TRACE(day_of_year);
        const synthetic::SyntheticTimelapse truth({.size = kNominalFrameSize,
                                                   .frames_per_day = 72,
                                                   .first_hour = 3,
                                                   .last_hour = 21.5,
                                                   .days_of_year = {day_of_year},
                                                   .degradations = {.noise_sigma = 1, .auto_exposure = true}});
        expect_horizon_crossings(factor_retimed_footage(truth, remove_metadata), truth, 2, 10);
    }
}

TEST(NominalPath, CloudlessMorningHasASunriseAndNoCloudWarning) {
    const synthetic::SyntheticTimelapse truth({.size = kNominalFrameSize,
                                               .first_hour = 5.2,
                                               .last_hour = 8.5,
                                               .degradations = {.noise_sigma = 1, .auto_exposure = true}});
    const scene::TimelapseScene nominal = factor_retimed_footage(truth, remove_metadata);
    expect_horizon_crossings(nominal, truth, 1, 10);
    const auto has_no_cloud_warning = testing::Not(testing::Contains(testing::HasSubstr("direct sun")));
    EXPECT_THAT(nominal.fit_summary.warnings, has_no_cloud_warning);
    EXPECT_THAT(factor_retimed_footage(truth, [](media::CaptureMetadata&, int) {}).fit_summary.warnings,
                has_no_cloud_warning);
}

TEST(FootageChecks, ReportIntermittentSunAndFitErrorWithStoredResiduals) {
    const synthetic::SyntheticTimelapse truth({.size = kNominalFrameSize, .degradations = {.cloudy_fraction = 0.6F}});
    const scene::TimelapseScene scene = factor_retimed_footage(
        truth, [](media::CaptureMetadata&, int) {}, {.stores_residuals = true, .checks = {.high_fit_error = 0}});
    EXPECT_THAT(scene.fit_summary.warnings, testing::Contains(testing::HasSubstr("frames have direct sun")));
    EXPECT_THAT(scene.fit_summary.warnings, testing::Contains(testing::HasSubstr("differs from the footage")));
}

}  // namespace
}  // namespace lume::test
