#include "engine/scene/container/plane_codec.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace lume::scene {
namespace {

TEST(PlaneCodec, RoundTripsLosslessly) {
    EXPECT_TRUE(rc::check([](const std::vector<std::uint16_t>& values) {
        RC_PRE(!values.empty());
        Plane plane({*rc::gen::inRange(1, 20), *rc::gen::inRange(1, 20)});
        for (std::size_t i = 0; i < plane.size().area(); ++i) plane[i] = values[i * i % values.size()];
        RC_ASSERT(decode_plane(encode_plane(plane), plane.size()) == plane);
    }));
}

}  // namespace
}  // namespace lume::scene
