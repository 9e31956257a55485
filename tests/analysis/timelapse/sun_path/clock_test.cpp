#include <gmock/gmock.h>

#include <array>
#include <format>

#include "tests/analysis/timelapse/sun_path/retimed_footage.h"

namespace lume::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

constexpr Size kClockFrameSize{80, 48};

void remove_offset_tag(media::CaptureMetadata& capture, int /*frame*/) {
    capture.utc_offset_seconds.reset();
}

/// Removes the offset tags, and advances the clock by one hour from `first_frame` on.
EditCapture start_summer_time(int first_frame) {
    return [=](media::CaptureMetadata& capture, int frame) {
        capture.utc_offset_seconds.reset();
        if (frame >= first_frame) *capture.clock_seconds += 3600;
    };
}

TEST(Clock, CorrectsAnotherZoneFromDawnAndDusk) {
    struct ZoneCase {
        double latitude_degrees;
        int day_of_year;
        double utc_offset_hours;
    };
    // The nautical zone of the longitude is UTC+1.
    constexpr std::array kCases{ZoneCase{43, 110, 2}, ZoneCase{-34, 170, -5}, ZoneCase{12, 40, 0},
                                ZoneCase{55, 300, 9}};
    for (int seed = 1; const auto [latitude_degrees, day_of_year, offset_hours] : kCases) {
        SCOPED_TRACE(offset_hours);
        const synthetic::SyntheticTimelapse truth(
            {.size = kClockFrameSize,
             .first_hour = 3 + offset_hours,
             .last_hour = 19.5 + offset_hours,
             .days_of_year = {day_of_year},
             .location = {latitude_degrees, 11.5},
             .utc_offset_hours = offset_hours,
             .degradations = {.noise_sigma = 2, .auto_exposure = seed % 2 == 0, .night_lights = true},
             .seed = seed++});
        const scene::TimelapseScene scene = factor_retimed_footage(truth, remove_offset_tag);
        EXPECT_LT(measure_max_sun_error_degrees(scene, truth), 1);
        EXPECT_THAT(scene.fit_summary.warnings, Contains(HasSubstr(std::format("clock is at UTC{:+},", offset_hours))));
    }
}

TEST(Clock, CorrectsAnotherZoneInTwoSeasonsWithoutTwilight) {
    const synthetic::SyntheticTimelapse truth({.size = kClockFrameSize,
                                               .frames_per_day = 28,
                                               .first_hour = 1.2,
                                               .last_hour = 11.4,
                                               .days_of_year = {70, 110},
                                               .utc_offset_hours = -5});
    const scene::TimelapseScene scene = factor_retimed_footage(truth, remove_offset_tag);
    EXPECT_LT(measure_max_sun_error_degrees(scene, truth), 1);
    EXPECT_TRUE(scene.has_measured_normals);
}

TEST(Clock, FollowsAChangeToSummerTimeBetweenDays) {
    const synthetic::SyntheticTimelapse truth({.size = kClockFrameSize,
                                               .frames_per_day = 28,
                                               .days_of_year = {87, 88, 90},
                                               .degradations = {.noise_sigma = 2}});
    const scene::TimelapseScene scene = factor_retimed_footage(truth, start_summer_time(56));
    EXPECT_LT(measure_max_sun_error_degrees(scene, truth), 1);
    EXPECT_THAT(scene.fit_summary.warnings, Contains(HasSubstr("UTC+1 to UTC+2")));
}

TEST(Clock, KeepsACorrectClockOnShortFootage) {
    for (int seed = 0; seed < 12; ++seed) {
        SCOPED_TRACE(seed);
        const double first_hour = 8 + 0.55 * seed;
        const synthetic::SyntheticTimelapse truth({.size = kClockFrameSize,
                                                   .frames_per_day = 24,
                                                   .first_hour = first_hour,
                                                   .last_hour = first_hour + 1 + seed % 3,
                                                   .days_of_year = {15 + 30 * seed},
                                                   .location = {std::array{-34.0, 12.0, 28.0, 43.0}[seed % 4], 11.5},
                                                   .degradations = {.noise_sigma = 2,
                                                                    .auto_exposure = seed % 2 == 0,
                                                                    .cloudy_fraction = seed % 5 == 0 ? 0.4F : 0},
                                                   .seed = seed});
        const scene::TimelapseScene scene = factor_retimed_footage(truth, remove_offset_tag);
        EXPECT_LT(measure_max_sun_error_degrees(scene, truth), 1);
        EXPECT_THAT(scene.fit_summary.warnings, Not(Contains(HasSubstr("time zone"))));
    }
}

TEST(Clock, KeepsACorrectClockAtNight) {
    const synthetic::SyntheticTimelapse truth({.size = kClockFrameSize,
                                               .frames_per_day = 24,
                                               .first_hour = 20,
                                               .last_hour = 23.5,
                                               .degradations = {.auto_exposure = true, .night_lights = true}});
    EXPECT_LT(measure_max_sun_error_degrees(factor_retimed_footage(truth, remove_offset_tag), truth), 1);
}

TEST(Clock, NormalsAreMeasuredOnlyWithATrustedClock) {
    const synthetic::SyntheticTimelapse truth(
        {.size = kClockFrameSize, .frames_per_day = 16, .first_hour = 10, .last_hour = 13, .days_of_year = {80, 172}});
    const scene::TimelapseScene untagged = factor_retimed_footage(truth, remove_offset_tag);
    EXPECT_FALSE(untagged.has_measured_normals);
    EXPECT_THAT(untagged.fit_summary.warnings, Contains(HasSubstr("does not confirm the assumed UTC+1")));
    EXPECT_TRUE(
        factor_retimed_footage(truth, remove_offset_tag, {.site = {.utc_offset_hours = 1}}).has_measured_normals);
}

TEST(Clock, ReportsButUsesAContradictedOffset) {
    const synthetic::SyntheticTimelapse truth(
        {.size = kClockFrameSize, .frames_per_day = 24, .days_of_year = {70, 110}});
    const scene::TimelapseScene scene =
        factor_retimed_footage(truth, remove_offset_tag, {.site = {.utc_offset_hours = 7}});
    EXPECT_GT(measure_max_sun_error_degrees(scene, truth), 80);
    EXPECT_FALSE(scene.has_measured_normals);
    EXPECT_THAT(scene.fit_summary.warnings, Contains(HasSubstr("does not fit the stated time zone")));
}

TEST(Clock, ZoneNameGivesEachDateItsOffset) {
    const synthetic::SyntheticTimelapse truth(
        {.size = kClockFrameSize, .frames_per_day = 16, .first_hour = 10, .last_hour = 13, .days_of_year = {60, 172}});
    timelapse::FactorOptions options;
    timelapse::parse_time_zone("Europe/Rome", options.site);
    const scene::TimelapseScene scene = factor_retimed_footage(truth, start_summer_time(16), options);
    EXPECT_LT(measure_max_sun_error_degrees(scene, truth), 1);
    EXPECT_TRUE(scene.has_measured_normals);
}

}  // namespace
}  // namespace lume::test
