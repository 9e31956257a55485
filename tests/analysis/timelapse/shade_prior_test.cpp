#include <gmock/gmock.h>

#include <random>

#include "analysis/common/guided_smoother.h"
#include "analysis/timelapse/shade_prior/shade_prior.h"
#include "tests/analysis/timelapse/factor_fixture.h"

namespace lume::test {
namespace {

using timelapse::ProfileSummary;

/// One to three hours of sunshine, with the season, the latitude and the camera's effects drawn from `seed`.
synthetic::SyntheticTimelapseOptions make_short_footage(int seed) {
    std::mt19937 generator(seed);
    const auto draw = [&](float low, float high) {
        return std::lerp(low, high, static_cast<float>(generator() % 1000) / 1000);
    };
    synthetic::SyntheticTimelapseOptions options{.size = {256, 144}, .frames_per_day = 24, .seed = seed};
    const float hours = draw(1, 3);
    options.first_hour = draw(8.5F, 16.5F - hours);
    options.last_hour = options.first_hour + hours;
    options.days_of_year = {static_cast<int>(draw(40, 300))};
    options.location.latitude_degrees = std::round(draw(30, 52));
    options.degradations = {.noise_sigma = draw(0, 2.5F),
                            .exposure_flicker_stops = draw(0, 0.1F),
                            .auto_exposure = seed % 2 == 0,
                            .tone_curve = draw(0, 0.3F),
                            .haze = draw(0, 1)};
    return options;
}

TEST(ShadePrior, SplitsShortFootageWithoutTwilight) {
    math::WeightedMean<float> label_error;
    math::WeightedMean<float> skylight_error;
    for (int seed = 101; seed <= 106; ++seed) {
        const auto metadata = seed % 2 == 0 ? FactorFixture::Metadata::kComplete : FactorFixture::Metadata::kNone;
        const FactorFixture fixture(make_short_footage(seed), {}, metadata);
        EXPECT_LT(fixture.measure_shadow_error(), 0.13) << "seed " << seed;
        EXPECT_THAT(fixture.join_warnings(), testing::HasSubstr("inferred from colour")) << "seed " << seed;
        label_error.add(fixture.measure_shadow_error());
        skylight_error.add(fixture.measure_error_without_sun());
    }
    EXPECT_LT(label_error.get_mean(), 0.09);
    EXPECT_LT(skylight_error.get_mean(), 0.23);
}

/// A crossed pixel of grey `log_albedo`, whose sunlight adds a warm log contrast with a mean of 1.5.
ProfileSummary make_crossed_summary(float log_albedo) {
    return {.log_bright = log_albedo + glm::vec3(1.8F, 1.5F, 1.2F),
            .log_dim = glm::vec3(log_albedo),
            .log_jump = 1.5F,
            .dim_slice_count = 5,
            .weight = 1};
}

TEST(SunClassifier, SeparatesSunFromShadowByColourAcrossAlbedos) {
    std::vector<ProfileSummary> summaries(60);
    for (int i = 0; i < std::ssize(summaries); ++i)
        summaries[i] = make_crossed_summary(-4 + 0.05F * static_cast<float>(i));
    const auto classifier = timelapse::SunClassifier::train(summaries, {});
    ASSERT_TRUE(classifier);
    // The darkest sunlit surface is darker than the brightest shadowed one.
    EXPECT_GT(classifier->predict_log_odds(summaries.front().log_bright), 1);
    EXPECT_LT(classifier->predict_log_odds(summaries.back().log_dim), -1);
    EXPECT_NEAR(classifier->predict_log_contrast(summaries[30].log_bright), 1.5, 0.01);
}

TEST(SunClassifier, NeedsCrossedPixels) {
    std::vector summaries(1000, ProfileSummary{.log_jump = 0.1F, .dim_slice_count = 5, .weight = 1});
    summaries[0] = make_crossed_summary(-2);
    EXPECT_FALSE(timelapse::SunClassifier::train(summaries, {}));
}

TEST(Airlight, FollowsDistantHazeAndIgnoresABrightForeground) {
    // Every fourth column is black. The top third is seen through haze, and the bottom third is uniformly bright.
    constexpr float kHaze = 0.1F;
    constexpr float kOffset = 0.004F;
    Image<ProfileSummary> summaries({160, 96});
    for (int y = 0; y < summaries.height(); ++y) {
        for (int x = 0; x < summaries.width(); ++x) {
            const glm::vec3 log_colour(std::log((x % 4 == 0 && y < 64 ? 0 : 0.3F) + (y < 32 ? kHaze : 0) + kOffset));
            summaries(x, y) = {.log_bright = log_colour, .log_dim = log_colour, .log_mean = log_colour, .weight = 1};
        }
    }
    const Image<glm::vec3> airlight = timelapse::estimate_airlight(summaries, glm::vec3(kOffset), {.dark_fraction = 1});
    EXPECT_NEAR(airlight(81, 10).g, kHaze, 1e-4);
    EXPECT_NEAR(airlight(81, 50).g, 0, 1e-4);
    EXPECT_NEAR(airlight(81, 90).g, 0, 1e-4);
}

TEST(GuidedSmoother, AveragesEachLinkedRegionAndStopsAtItsBorder) {
    const Size size{20, 10};
    Image<float> values(size);
    Image<glm::vec2> links(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            values(x, y) = static_cast<float>((x < 10 ? 0 : 10) + (x + y) % 2);
            links(x, y) = {x % 10 == 9 ? 0 : 1, y + 1 == size.height ? 0 : 1};
        }
    }
    analysis::smooth_along_links(values, links, 400, 3);
    for (int x = 0; x < size.width; ++x) EXPECT_NEAR(values(x, 4), x < 10 ? 0.5 : 10.5, 0.01) << x;
}

}  // namespace
}  // namespace lume::test
