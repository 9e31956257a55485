#include <gtest/gtest.h>

#include <algorithm>

#include "tests/fixtures/test_gpu.h"

namespace lume::test {
namespace {

TEST(CommandList, ReplicateRowsWritesOnlyTheTargetArea) {
    TestGpu gpu;
    Image<Rgba8> rows({3, 2}, Rgba8(40));
    std::ranges::fill(rows.row(1), Rgba8(200));
    const gpu::Texture target = gpu.commands.create_texture({5, 6}, render::kOutputFormat);
    gpu.commands.clear(target, glm::vec4(0));
    gpu.commands.replicate_rows(gpu.commands.create_texture(rows, render::kOutputFormat), target, {1, 1, 4, 5});
    const Image<Rgb8> image = render::read_back_image(gpu.commands, target);
    for (int y = 0; const int expected : {0, 40, 40, 200, 200, 0}) {
        EXPECT_EQ(image(3, y).g, expected);
        EXPECT_EQ(image(4, y++).g, 0);
    }
}

}  // namespace
}  // namespace lume::test
