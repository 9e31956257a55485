#include "analysis/timelapse/sky/sky_mask.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/glm.hpp>
#include <random>
#include <vector>

#include "analysis/synthetic/timelapse.h"
#include "engine/core/rect.h"

namespace lume::test {
namespace {

constexpr Size kSkylineSize{320, 180};
constexpr int kCityTopRow = 110;
constexpr Rect kWhiteRoof{200, 56, 240, 80};

int get_ridge_row(int x) {
    return 84 + static_cast<int>(6 * std::sin(static_cast<float>(x) / 40));
}

bool contains_pixel(const Rect& rect, int x, int y) {
    return x >= rect.left && x < rect.right && y >= rect.top && y < rect.bottom;
}

/// sRGB codes of a pale sky with a faint spot of flare, a ridge that is 5 codes darker, a chequered city, and a tower
/// whose white top has the sky's own colour at one point of its upper edge.
glm::vec3 get_skyline_colour(int x, int y) {
    const glm::vec3 sky = glm::vec3(205, 225, 240) + 0.1F * static_cast<float>(y);
    if (contains_pixel(kWhiteRoof, x, y)) {
        const float distance = glm::distance(glm::vec2(x, y), glm::vec2(220, kWhiteRoof.top));
        return sky + glm::vec3(12, 8, 0) * std::min(distance / 6, 1.0F);
    }
    const bool is_tower =
        contains_pixel({kWhiteRoof.left - 4, kWhiteRoof.top, kWhiteRoof.right + 4, kCityTopRow}, x, y);
    if (is_tower || y >= kCityTopRow) return glm::vec3((x / 4 + y / 4) % 2 == 0 ? 60 : 110);
    if (contains_pixel({60, 30, 64, 34}, x, y)) return sky - 30.0F;
    return y >= get_ridge_row(x) ? sky - 5.0F : sky;
}

/// The mask of 12 noisy frames whose sRGB codes are `get_colour(x, y, frame_index)`.
template <typename GetColour>
Image<std::uint8_t> detect_skyline_mask(unsigned seed, GetColour get_colour) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> noise(-1.5F, 1.5F);
    std::vector<media::Frame> frames(12, {.image = Image<Rgb8>(kSkylineSize)});
    for (int index = 0; index < std::ssize(frames); ++index) {
        for (int y = 0; y < kSkylineSize.height; ++y) {
            for (int x = 0; x < kSkylineSize.width; ++x)
                frames[index].image(x, y) = Rgb8(glm::round(get_colour(x, y, index) + noise(random)));
        }
    }
    return timelapse::detect_sky_mask(timelapse::build_reference_frames(frames), {});
}

int count_sky_pixels(const Image<std::uint8_t>& mask, const Rect& area) {
    int count = 0;
    for (int y = area.top; y < area.bottom; ++y) {
        for (int x = area.left; x < area.right; ++x) count += mask(x, y) > 127 ? 1 : 0;
    }
    return count;
}

class SeededSkyMask : public testing::TestWithParam<int> {};

TEST_P(SeededSkyMask, FollowsAHazyRidgeKeepsAWhiteRoofAndIgnoresFlare) {
    const Image<std::uint8_t> mask =
        detect_skyline_mask(GetParam(), [](int x, int y, int) { return get_skyline_colour(x, y); });
    int max_ridge_error_rows = 0;
    for (int x = 0; x < kWhiteRoof.left - 10; ++x) {
        const int sky_row_count = count_sky_pixels(mask, {x, 0, x + 1, kSkylineSize.height});
        max_ridge_error_rows = std::max(max_ridge_error_rows, std::abs(sky_row_count - get_ridge_row(x)));
    }
    EXPECT_LE(max_ridge_error_rows, 2);
    EXPECT_LT(count_sky_pixels(mask, kWhiteRoof), 40) << "of " << kWhiteRoof.size().area();
    EXPECT_EQ(count_sky_pixels(mask, {0, 0, kSkylineSize.width, 50}), kSkylineSize.width * 50);
}

TEST_P(SeededSkyMask, KeepsARoofThatIsFirstBrighterAndThenDarkerThanTheSky) {
    constexpr Rect kLongRoof{0, kCityTopRow - 8, 180, kCityTopRow};
    const Image<std::uint8_t> mask = detect_skyline_mask(GetParam(), [&](int x, int y, int frame_index) {
        if (y >= kCityTopRow) return get_skyline_colour(x, y);
        const float roof_contrast = frame_index < 6 ? 20 : -20;
        return glm::vec3(170, 190, 220) + (contains_pixel(kLongRoof, x, y) ? roof_contrast : 0);
    });
    EXPECT_LT(count_sky_pixels(mask, kLongRoof), 10) << "of " << kLongRoof.size().area();
    EXPECT_EQ(count_sky_pixels(mask, {0, 0, kSkylineSize.width, 100}), kSkylineSize.width * 100);
}

TEST_P(SeededSkyMask, IncludesMostSlowCloudsOfTwoHazyHours) {
    const synthetic::SyntheticTimelapse footage({.size = {320, 180},
                                                 .frames_per_day = 12,
                                                 .first_hour = 9,
                                                 .last_hour = 11,
                                                 .cloud_speed = 0.4,
                                                 .degradations = {.noise_sigma = 1.5F, .haze = 1},
                                                 .seed = GetParam()});
    const Image<std::uint8_t> mask =
        timelapse::detect_sky_mask(timelapse::build_reference_frames(footage.render_frames()), {});
    const Image<std::uint8_t> expected = footage.compute_sky_mask();
    double error_count = 0;
    for (std::size_t pixel = 0; pixel < mask.size().area(); ++pixel)
        error_count += std::abs(mask[pixel] - expected[pixel]) > 160 ? 1 : 0;
    EXPECT_LT(error_count / static_cast<double>(mask.size().area()), 0.06);
}

INSTANTIATE_TEST_SUITE_P(SkyMask, SeededSkyMask, testing::Values(1, 2, 3));

}  // namespace
}  // namespace lume::test
