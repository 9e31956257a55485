#include "engine/media/metadata/frame_timing.h"

#include <rapidcheck.h>

#include <ctime>
#include <format>
#include <functional>
#include <numeric>

#include "engine/media/metadata/natural_order.h"
#include "engine/media/metadata/timestamp.h"
#include "tests/engine/media/fixtures.h"

namespace lume {
namespace {

using test::kSolsticeNoonUnixSeconds;
using testing::HasSubstr;

constexpr int kFrameCount = 40;
/// Midnight on the Sundays of the European daylight saving transitions of 2024.
constexpr double kDstStartDaySeconds = 1711843200;
constexpr double kDstEndDaySeconds = 1729987200;

/// Passes frames 0 to kFrameCount - 1 in natural order of their paths, and expects the inferred order to be by index.
media::FrameTiming infer_and_check_order(const std::function<media::FrameMetadata(int)>& make_metadata) {
    std::vector<int> frames(kFrameCount);
    std::iota(frames.begin(), frames.end(), 0);
    std::ranges::sort(frames, media::is_natural_less, [&](int frame) { return make_metadata(frame).path; });
    std::vector<media::FrameMetadata> metadata(kFrameCount);
    std::ranges::transform(frames, metadata.begin(), make_metadata);
    media::FrameTiming timing = media::infer_frame_timing(metadata);
    for (int i = 0; i < kFrameCount; ++i) EXPECT_EQ(frames[timing.order[i]], i) << timing.order_description;
    return timing;
}

void expect_uniform_times(const media::FrameTiming& timing, double first_value, double interval) {
    ASSERT_EQ(timing.seconds.size(), kFrameCount);
    for (int i = 0; i < kFrameCount; ++i) ASSERT_NEAR(timing.seconds[i], first_value + i * interval, 1e-3) << i;
}

media::FrameMetadata make_numbered_metadata(int i, std::optional<double> clock_seconds) {
    return {std::format("IMG_{:04}.JPG", i), {.clock_seconds = clock_seconds}};
}

TEST(FrameTiming, OrdersUnpaddedNumbersAndCounterRollOver) {
    EXPECT_EQ(infer_and_check_order([](int i) {
                  return media::FrameMetadata{std::format("frame{}.jpg", i + 1)};
              }).order_description,
              "file name");
    EXPECT_THAT(infer_and_check_order([](int i) {
                    return make_numbered_metadata((9979 + i) % 9999 + 1, {});
                }).order_description,
                HasSubstr("roll-over"));
    infer_and_check_order(
        [](int i) { return media::FrameMetadata{std::format("{}CANON/IMG_{:04}.JPG", 100 + i / 25, i % 25)}; });
}

TEST(FrameTiming, PrefersExifTimesToNameOrder) {
    const media::FrameTiming timing = infer_and_check_order(
        [](int i) { return make_numbered_metadata(i * 17 % kFrameCount, kSolsticeNoonUnixSeconds + 600 * i); });
    expect_uniform_times(timing, kSolsticeNoonUnixSeconds, 600);
    EXPECT_EQ(timing.order_description, "capture time");
    EXPECT_TRUE(timing.has_absolute_time);
    // Two batches, renamed in the wrong order.
    expect_uniform_times(infer_and_check_order([](int i) {
                             return make_numbered_metadata((i + 15) % kFrameCount, kSolsticeNoonUnixSeconds + 60 * i);
                         }),
                         kSolsticeNoonUnixSeconds, 60);
}

TEST(FrameTiming, RemovesDstTransitionsButKeepsRecordingGaps) {
    for (const double interval : {30.0, 600.0, 3600.0}) {
        for (const double change : {-3600.0, 3600.0}) {
            const double first_value = (change < 0 ? kDstEndDaySeconds : kDstStartDaySeconds) + 7200 - 10 * interval;
            const media::FrameTiming timing = infer_and_check_order([&](int i) {
                return make_numbered_metadata((9979 + i) % 9999 + 1,
                                              first_value + interval * i + (i >= 10 ? change : 0));
            });
            expect_uniform_times(timing, first_value, interval);
            EXPECT_THAT(timing.order_description, HasSubstr("change of the clock"));
        }
    }
    const media::FrameTiming gap = infer_and_check_order(
        [](int i) { return make_numbered_metadata(i, kSolsticeNoonUnixSeconds + 600 * i + (i >= 10 ? 3600 : 0)); });
    EXPECT_EQ(gap.seconds[10] - gap.seconds[9], 4200);
}

TEST(FrameTiming, ConvertsAllTimesToTheFirstUtcOffset) {
    const media::FrameTiming timing = infer_and_check_order([](int i) {
        const double offset = i < 20 ? 7200 : 3600;
        return media::FrameMetadata{std::format("{}.jpg", i), {1, kSolsticeNoonUnixSeconds + 60 * i + offset, offset}};
    });
    expect_uniform_times(timing, kSolsticeNoonUnixSeconds + 7200, 60);
    EXPECT_EQ(timing.utc_offset_seconds, 7200);
}

TEST(FrameTiming, IgnoresTheDateOfAnUnsetClock) {
    const media::FrameTiming stopped = infer_and_check_order([](int i) { return make_numbered_metadata(i, 0); });
    EXPECT_TRUE(stopped.seconds.empty());
    EXPECT_THAT(stopped.order_description, HasSubstr("not set"));
    const double year_2000 = 946684800;
    const media::FrameTiming running =
        infer_and_check_order([&](int i) { return make_numbered_metadata(i, year_2000 + 60 * i); });
    expect_uniform_times(running, year_2000, 60);
    EXPECT_FALSE(running.has_absolute_time);
    EXPECT_TRUE(infer_and_check_order([&](int i) {
                    return make_numbered_metadata(i, (i < 20 ? kSolsticeNoonUnixSeconds : year_2000) + 60 * i);
                }).seconds.empty());
}

TEST(FrameTiming, InterpolatesMissingTimesAndSpreadsEqualOnes) {
    expect_uniform_times(infer_and_check_order([](int i) {
                             return make_numbered_metadata(
                                 i, i % 13 == 0 ? std::nullopt : std::optional(kSolsticeNoonUnixSeconds + 60 * i));
                         }),
                         kSolsticeNoonUnixSeconds, 60);
    expect_uniform_times(infer_and_check_order([](int i) {
                             return make_numbered_metadata(i, kSolsticeNoonUnixSeconds + std::floor(i / 4.0));
                         }),
                         kSolsticeNoonUnixSeconds, 0.25);
}

TEST(FrameTiming, ParsesTimesInFileNames) {
    // The range crosses the end of June, where day-first names sort out of order.
    constexpr double kFirstSeconds = kSolsticeNoonUnixSeconds + 9 * 86400;
    for (const char* name_format :
         {"cam_%Y%m%d_%H%M%S.jpg", "%Y-%m-%dT%H.%M.jpg", "%Y/%m/%d/%H%M.jpg", "%d-%m-%Y %H-%M-%S.jpg",
          "%m.%d.%Y_%Hh%M.jpg", "Shot %Y-%m-%d at %-I.%M.%S %p.png", "%s.jpg"}) {
        SCOPED_TRACE(name_format);
        const media::FrameTiming timing = infer_and_check_order([&](int i) {
            const auto time = static_cast<std::time_t>(kFirstSeconds + 1800 * i);
            std::array<char, 64> name{};
            std::strftime(name.data(), name.size(), name_format, std::gmtime(&time));
            return media::FrameMetadata{name_format[1] == 's' ? std::format("{}.jpg", time) : name.data()};
        });
        expect_uniform_times(timing, kFirstSeconds, 1800);
        EXPECT_TRUE(timing.has_absolute_time);
    }
}

TEST(Exif, RoundTripsTimeAndUtcOffset) {
    for (const double offset_seconds : {0.0, 20700.0, -12600.0}) {
        const media::Exif exif = media::decode_exif(media::encode_exif({1, kSolsticeNoonUnixSeconds, offset_seconds}));
        EXPECT_EQ(exif.clock_seconds, kSolsticeNoonUnixSeconds);
        EXPECT_EQ(exif.utc_offset_seconds, offset_seconds);
    }
}

TEST(FrameTiming, DoesNotParseACounterAsATime) {
    for (const char* name_format :
         {"20240621-{:04}.jpg", "2024-06-21/{:06}.jpg", "20240621_DSC{:04}.jpg", "2024-06-21 0830/{}.jpg"}) {
        for (const int first_value : {1, 1230}) {
            EXPECT_TRUE(infer_and_check_order([&](int i) {
                            const auto number = first_value + i;
                            return media::FrameMetadata{std::vformat(name_format, std::make_format_args(number))};
                        }).seconds.empty())
                << name_format << first_value;
        }
    }
    EXPECT_FALSE(media::parse_timestamp("0000:00:00 00:00:00"));
}

TEST(FrameTiming, MatchesAmAndPmOnlyAsWholeWords) {
    EXPECT_EQ(media::parse_timestamp("20240621_143000_amsterdam"), media::parse_timestamp("20240621_143000"));
    EXPECT_EQ(media::parse_timestamp("20240621_093000_pmc"), media::parse_timestamp("20240621_093000"));
    EXPECT_EQ(media::parse_timestamp("2024-06-21 2.30.00 pm_roof"), media::parse_timestamp("20240621_143000"));
}

TEST(FrameTiming, AlwaysReturnsAPermutationWithNonDecreasingTimes) {
    EXPECT_TRUE(rc::check([](const std::vector<std::pair<std::string, std::uint16_t>>& frames) {
        RC_PRE(!frames.empty());
        std::vector<media::FrameMetadata> metadata;
        metadata.reserve(frames.size());
        for (const auto& [name, time] : frames) {
            metadata.push_back(
                {name, {.clock_seconds = time % 11 == 0 ? std::nullopt : std::optional(kDstEndDaySeconds + time)}});
        }
        std::ranges::sort(metadata, media::is_natural_less, &media::FrameMetadata::path);
        media::FrameTiming timing = media::infer_frame_timing(metadata);
        RC_ASSERT(std::ranges::is_sorted(timing.seconds));
        std::ranges::sort(timing.order);
        for (std::size_t i = 0; i < frames.size(); ++i) RC_ASSERT(timing.order.at(i) == static_cast<int>(i));
    }));
}

}  // namespace
}  // namespace lume
