#include <gmock/gmock.h>

#include <numeric>
#include <ostream>
#include <vector>

#include "engine/math/statistics.h"
#include "engine/scene/timelapse/sampling.h"
#include "tests/analysis/timelapse/factor_fixture.h"

namespace lume::test {
namespace {

constexpr Size kFrameSize{256, 144};

TEST(Factor, RecoversAClearDay) {
    const FactorFixture fixture({.size = kFrameSize});
    EXPECT_LT(fixture.measure_sky_mask_error(), 0.002);
    EXPECT_LT(fixture.measure_shadow_error(), 0.01);
    EXPECT_LT(fixture.measure_shadow_error(0.5), 0.012);
    EXPECT_LT(fixture.measure_error_without_sun(), 0.11);
    EXPECT_LT(fixture.measure_error_without_shadows(), 0.08);
    EXPECT_LT(fixture.measure_shift_error_degrees(), 4);
    EXPECT_LT(fixture.scene.fit_summary.relative_rms_error, 0.035);
    EXPECT_EQ(fixture.join_warnings(), "");
}

TEST(Factor, RecoversCloseUpShadowsAtAndBetweenFrames) {
    const FactorFixture fixture({.size = kFrameSize, .degradations = {.no_sky = true}});
    EXPECT_EQ(fixture.measure_sky_mask_error(), 0);
    EXPECT_LT(fixture.measure_shadow_error(), 0.008);
    EXPECT_LT(fixture.measure_shadow_error(0.5), 0.012);
}

struct DegradationCase {
    const char* name;
    synthetic::SyntheticTimelapseOptions footage;
    float max_shadow_error = 0.015F;

    friend std::ostream& operator<<(std::ostream& out, const DegradationCase& test_case) {
        return out << test_case.name;
    }
};

class DegradedFootage : public testing::TestWithParam<DegradationCase> {};

TEST_P(DegradedFootage, RecoversSkyMaskShadowsAndShifts) {
    synthetic::SyntheticTimelapseOptions footage = GetParam().footage;
    footage.size = kFrameSize;
    const FactorFixture fixture(footage);
    EXPECT_LT(fixture.measure_sky_mask_error(), 0.03);
    EXPECT_LT(fixture.measure_shadow_error(), GetParam().max_shadow_error);
    EXPECT_LT(fixture.measure_shift_error_degrees(), 5);
    EXPECT_LT(fixture.scene.fit_summary.relative_rms_error, 0.11);
}

INSTANTIATE_TEST_SUITE_P(
    Factor, DegradedFootage,
    testing::Values(DegradationCase{"Noise", {.degradations = {.noise_sigma = 4}}},
                    DegradationCase{"Shake", {.degradations = {.shake_px = 1, .drift_px = 3}}, 0.04F},
                    DegradationCase{"AutoExposure",
                                    {.degradations = {.exposure_flicker_stops = 0.2F,
                                                      .white_balance_flicker_stops = 0.1F,
                                                      .auto_exposure = true}}},
                    DegradationCase{"ToneCurve", {.degradations = {.tone_curve = 1}}},
                    DegradationCase{"PassingCloud", {.degradations = {.cloudy_fraction = 0.25F}}},
                    DegradationCase{"Haze", {.degradations = {.haze = 1}}, 0.06F},
                    DegradationCase{"Pedestrians", {.degradations = {.pedestrian_count = 12}}, 0.025F},
                    DegradationCase{"Gloss", {.degradations = {.gloss = true}}},
                    DegradationCase{"BurnedInClock", {.degradations = {.burned_in_clock = true}}},
                    DegradationCase{"IrregularIntervals", {.degradations = {.uneven_spacing = true}}},
                    DegradationCase{"NightAtBothEnds",
                                    {.frames_per_day = 64,
                                     .first_hour = 4.5,
                                     .last_hour = 20,
                                     .degradations = {.auto_exposure = true, .night_lights = true}}},
                    DegradationCase{"SeveralFramesPerBin",
                                    {.frames_per_day = 330, .degradations = {.exposure_flicker_stops = 0.2F}}},
                    DegradationCase{"Summer", {.days_of_year = {172}}}),
    [](const auto& test_case) { return test_case.param.name; });

TEST(Factor, ClassifiesBlackBarsAsUnlitGround) {
    const FactorFixture fixture({.size = kFrameSize, .degradations = {.noise_sigma = 2, .black_bars_px = 24}});
    const scene::TimelapseEvaluator noon(fixture.scene, 24);
    for (int y = 0; y < kFrameSize.height; y += 10) {
        EXPECT_EQ(fixture.scene.skylight(8, y).a, 0);
        EXPECT_LT(timelapse::average_channels(noon.compute_colour(8, y, 1)), 0.0005);
    }
    EXPECT_GT(fixture.scene.skylight(kFrameSize.width / 3, 2).a, 250);
}

TEST(Factor, ExcludesABlueDomeFromTheSkyMask) {
    const FactorFixture fixture({.size = {648, 330},
                                 .frames_per_day = 16,
                                 .days_of_year = {110},
                                 .cloud_speed = 4,
                                 .degradations = {.noise_sigma = 2, .gloss = true},
                                 .seed = 8});
    EXPECT_LT(fixture.measure_sky_mask_error(), 0.003);
}

TEST(Factor, EstimatesAngularVelocityWithoutTimestamps) {
    const FactorFixture fixture({.size = kFrameSize}, {}, FactorFixture::Metadata::kNone);
    EXPECT_FALSE(fixture.scene.has_timestamps);
    EXPECT_NEAR(glm::degrees(fixture.scene.radians_per_frame) * 47, 9.5 * 15, 20);
    EXPECT_LT(fixture.measure_shadow_error(), 0.015);
}

TEST(Factor, UsesFrameIntervalsFromAnUnsetClock) {
    const FactorFixture fixture({.size = kFrameSize, .frames_per_day = 30, .days_of_year = {80, 81}}, {},
                                FactorFixture::Metadata::kUnsetClock);
    EXPECT_FALSE(fixture.scene.has_timestamps);
    EXPECT_NEAR(glm::degrees(fixture.scene.radians_per_frame) * 29, 9.5 * 15, 1);
    EXPECT_NEAR(fixture.scene.frames[40].sun_position.hour_angle, fixture.scene.frames[10].sun_position.hour_angle,
                0.01);
    EXPECT_LT(fixture.measure_shadow_error(), 0.015);
}

TEST(Factor, ShiftMapIsSmoothOnSurfacesAndSharpAtDiscontinuities) {
    const FactorFixture fixture({.size = kFrameSize, .degradations = {.noise_sigma = 3}});
    const Image<glm::vec3> normals = fixture.truth.compute_normals();
    std::vector<float> surface_differences;
    std::vector<float> discontinuity_differences;
    for (int y = 0; y < kFrameSize.height; ++y) {
        for (int x = 0; x + 3 < kFrameSize.width; ++x) {
            const float difference_degrees =
                glm::degrees(std::abs(scene::decode_surface_factors(fixture.scene, x + 3, y).shift -
                                      scene::decode_surface_factors(fixture.scene, x, y).shift));
            if (normals(x, y) == glm::vec3(0) || normals(x + 3, y) == glm::vec3(0)) continue;
            if (normals(x, y) != normals(x + 1, y) || normals(x + 2, y) != normals(x + 3, y)) continue;
            if (normals(x, y) == normals(x + 3, y)) surface_differences.push_back(difference_degrees);
            if (std::abs(normals(x, y).x - normals(x + 3, y).x) > 0.5F)
                discontinuity_differences.push_back(difference_degrees);
        }
    }
    EXPECT_LT(math::compute_quantile(surface_differences, 0.9), 5);
    ASSERT_GT(discontinuity_differences.size(), 10);
    EXPECT_GT(math::compute_quantile(discontinuity_differences, 0.5), 20);
}

TEST(Factor, SkylightIsRobustToPedestriansGlossHazeAndLamps) {
    const auto measure_skylight_error = [](synthetic::SyntheticTimelapseOptions footage) {
        footage.size = kFrameSize;
        return FactorFixture(footage).measure_error_without_sun();
    };
    EXPECT_LT(measure_skylight_error({.degradations = {.pedestrian_count = 8}}), 0.13);
    EXPECT_LT(measure_skylight_error({.degradations = {.gloss = true}}), 0.13);
    EXPECT_LT(measure_skylight_error({.degradations = {.haze = 1}}), 0.1);
    EXPECT_LT(measure_skylight_error(
                  {.frames_per_day = 64, .first_hour = 4.5, .last_hour = 20, .degradations = {.night_lights = true}}),
              0.11);
}

TEST(Factor, RecoversFullNormalsFromTwoSeasons) {
    const FactorFixture fixture({.size = kFrameSize,
                                 .frames_per_day = 28,
                                 .first_hour = 8.5,
                                 .last_hour = 16,
                                 .days_of_year = {172, 355},
                                 .degradations = {.no_sky = true}});
    EXPECT_TRUE(fixture.scene.has_measured_normals);
    EXPECT_LT(fixture.measure_normal_error_degrees(), 5);
    EXPECT_LT(fixture.measure_shadow_error(), 0.015);
}

TEST(Factor, UserLocationOverridesExifLocation) {
    const FactorFixture fixture({}, {.site = {.location = math::GeoCoordinate{-20, 26.5}, .utc_offset_hours = 1}});
    EXPECT_FLOAT_EQ(fixture.scene.latitude_degrees, -20);
    const float hour_angle_difference =
        fixture.scene.frames[0].sun_position.hour_angle - fixture.factor_again().frames[0].sun_position.hour_angle;
    EXPECT_NEAR(glm::degrees(hour_angle_difference), 26.5 - 11.5, 0.1);
}

TEST(Factor, ReportsAnIgnoredLocationWithoutStoringAWarning) {
    const FactorFixture fixture({}, {}, FactorFixture::Metadata::kNone);
    media::FrameSource footage = fixture.open_footage();
    Progress progress;
    const scene::TimelapseScene scene =
        timelapse::factor_footage(footage, {.site = {.location = math::GeoCoordinate{-20, 26.5}}}, progress);
    EXPECT_THAT(progress.take_notes(), testing::Contains(testing::HasSubstr("location was not used")));
    EXPECT_EQ(scene.fit_summary.warnings, fixture.scene.fit_summary.warnings);
}

TEST(Factor, RemovesFlickerFromTheIlluminationCurves) {
    const FactorFixture fixture(
        {.degradations = {.exposure_flicker_stops = 0.25F, .white_balance_flicker_stops = 0.1F}});
    // Mean magnitude of the second difference of the log colour over time.
    const auto measure_roughness = [&](auto get_colour) {
        math::WeightedMean<float> second_difference;
        for (int frame = 4; frame < 44; ++frame)
            second_difference.add(glm::length(
                glm::log(get_colour(frame - 1) * get_colour(frame + 1) / (get_colour(frame) * get_colour(frame)))));
        return second_difference.get_mean();
    };
    const float input_roughness = measure_roughness([&](int frame) { return fixture.truth.get_camera_gain(frame); });
    EXPECT_LT(measure_roughness([&](int frame) { return fixture.scene.frames[frame].sky; }), input_roughness / 10);
    EXPECT_LT(measure_roughness([&](int frame) { return fixture.scene.frames[frame].sun; }), input_roughness / 5);
}

TEST(Factor, HasLowerShadowErrorThanThePapersEstimator) {
    const FactorFixture paper_fixture({}, {.shadow_estimator = timelapse::ShadowEstimator::kPaper});
    EXPECT_LT(paper_fixture.measure_shadow_error(), 0.3);
    EXPECT_LT(FactorFixture({}).measure_shadow_error(), paper_fixture.measure_shadow_error() / 2);
}

TEST(FootageChecks, ReportOvercastShortAndMovingFootage) {
    using testing::HasSubstr;
    const FactorFixture overcast({.degradations = {.noise_sigma = 1, .overcast = true}});
    EXPECT_THAT(overcast.join_warnings(), HasSubstr("overcast"));
    EXPECT_LT(overcast.scene.fit_summary.relative_rms_error, 0.03);
    EXPECT_THAT(FactorFixture({.first_hour = 11, .last_hour = 12}).join_warnings(), HasSubstr("short: 60 minutes"));
    EXPECT_THAT(FactorFixture({.frames_per_day = 12}).join_warnings(), HasSubstr("short: 12 frames"));
    EXPECT_THAT(FactorFixture({.size = kFrameSize, .degradations = {.drift_px = 16}}).join_warnings(),
                HasSubstr("camera moved"));
}

TEST(FootageChecks, ReportAFitErrorAboveTheThreshold) {
    EXPECT_FALSE(timelapse::check_fit_error(0.19F, {}));
    EXPECT_TRUE(timelapse::check_fit_error(0.19F, {.high_fit_error = 0.1F}));
    const timelapse::Diagnostic diagnostic = timelapse::check_fit_error(0.25F, {}).value();
    EXPECT_EQ(diagnostic.code, timelapse::Diagnostic::Code::kHighFitError);
    EXPECT_EQ(diagnostic.severity, timelapse::Diagnostic::Severity::kWarning);
    EXPECT_THAT(timelapse::format_diagnostic(diagnostic), testing::HasSubstr("by 25%"));
}

TEST(FootageChecks, ReportTooFewHoursAndTooManyDays) {
    using testing::HasSubstr;
    std::vector<int> days(150);
    std::iota(days.begin(), days.end(), 20);
    const FactorFixture noon_only(
        {.size = {48, 32}, .frames_per_day = 2, .first_hour = 12, .last_hour = 12.1, .days_of_year = days});
    EXPECT_THAT(noon_only.join_warnings(), HasSubstr("sun hardly moves"));
    EXPECT_FALSE(noon_only.scene.has_measured_normals);
    EXPECT_THAT(FactorFixture({.size = {48, 32}, .frames_per_day = 20, .days_of_year = days}).join_warnings(),
                HasSubstr("too many days"));
    EXPECT_THAT(FactorFixture({.first_hour = 12, .last_hour = 12.1}).join_warnings(), HasSubstr("under 10 minutes"));
}

}  // namespace
}  // namespace lume::test
