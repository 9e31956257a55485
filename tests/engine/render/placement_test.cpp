#include "engine/render/placement.h"

#include <gtest/gtest.h>

namespace lume::test {
namespace {

TEST(Placement, FitsCentresAndClampsThePan) {
    EXPECT_EQ(render::compute_image_rect({200, 100}, {400, 400}, {}), (Rect{0, 100, 400, 300}));
    EXPECT_EQ(render::compute_image_rect({200, 100}, {400, 400}, {.view = {.fit = settings::FitMode::kCover}}),
              (Rect{-200, 0, 600, 400}));
    EXPECT_EQ(render::compute_image_rect({200, 100}, {200, 100}, {.view = {.zoom = 2, .x = 0, .y = 1}}),
              (Rect{0, -100, 400, 100}));
    EXPECT_EQ(render::compute_image_rect({648, 330}, {1280, 651}, {}), (Rect{0, 0, 1280, 651}));
}

}  // namespace
}  // namespace lume::test
