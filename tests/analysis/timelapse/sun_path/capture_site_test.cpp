#include "analysis/timelapse/sun_path/capture_site.h"

#include <gmock/gmock.h>

#include <initializer_list>
#include <vector>

#include "engine/core/error.h"

namespace lume::test {
namespace {

/// Returns the offsets in Rome for frames at `clock_hours` after the start of 30 March 2025, when summer time began.
std::vector<double> compute_rome_offsets(std::initializer_list<double> clock_hours, std::optional<double> tag = {}) {
    constexpr double kDayStartSeconds = 1743292800;
    std::vector<media::CaptureMetadata> captures;
    for (const double hours : clock_hours)
        captures.push_back({.clock_seconds = kDayStartSeconds + 3600 * hours, .utc_offset_seconds = tag});
    timelapse::CaptureSite site;
    timelapse::parse_time_zone("Europe/Rome", site);
    return timelapse::compute_stated_utc_offsets(captures, site).value();
}

TEST(CaptureSite, ParsesHoursAndZoneNames) {
    timelapse::CaptureSite site;
    timelapse::parse_time_zone("+5.5", site);
    EXPECT_EQ(site.utc_offset_hours, 5.5);
    timelapse::parse_time_zone("America/Sao_Paulo", site);
    EXPECT_FALSE(site.utc_offset_hours);
    ASSERT_NE(site.time_zone, nullptr);
    EXPECT_EQ(site.time_zone->name(), "America/Sao_Paulo");
    for (const char* text : {"", "15", "nan", "+-3", "5h", "Europe/Atlantis"})
        EXPECT_THROW(timelapse::parse_time_zone(text, site), Error) << text;
}

TEST(CaptureSite, ZoneOffsetChangesOnlyWhereTheClockDid) {
    using testing::Each;
    using testing::ElementsAre;
    EXPECT_THAT(compute_rome_offsets({-36, -12, 12, 36}), ElementsAre(3600, 3600, 7200, 7200));
    EXPECT_THAT(compute_rome_offsets({0.5, 1, 1.5, 3, 3.5}), ElementsAre(3600, 3600, 3600, 7200, 7200));
    // The frame source has already undone the change in these.
    EXPECT_THAT(compute_rome_offsets({1, 1.5, 2, 2.5, 3, 3.5}), Each(3600));
    EXPECT_THAT(compute_rome_offsets({-12, 12}, 3600), Each(3600));
}

}  // namespace
}  // namespace lume::test
