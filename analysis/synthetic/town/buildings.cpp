#include "analysis/synthetic/town/buildings.h"

#include <array>
#include <cmath>
#include <glm/trigonometric.hpp>

namespace lume::synthetic {
namespace {

constexpr Material kTravertine{{0.76F, 0.67F, 0.52F}, SurfaceType::kAshlar};
constexpr Material kRedBrick{{0.56F, 0.25F, 0.15F}, SurfaceType::kBrick};
constexpr Material kTerracotta{{0.52F, 0.19F, 0.09F}, SurfaceType::kRoofTiles};
constexpr Material kCopper{{0.17F, 0.43F, 0.38F}, SurfaceType::kPlaster};
constexpr Material kWindowGlass{{0.035F, 0.05F, 0.075F}, SurfaceType::kGlass};
constexpr Material kWalnut{{0.13F, 0.06F, 0.03F}, SurfaceType::kPlaster};
constexpr Material kGilt{{0.8F, 0.55F, 0.14F}};

/// Calls `build` with `count` x coordinates that are `spacing` apart and centred on 0.
template <typename Build>
void repeat_along_x(int count, float spacing, Build build) {
    for (int i = 0; i < count; ++i) build((static_cast<float>(i) - static_cast<float>(count - 1) / 2) * spacing);
}

/// Builds the wall above a semicircular arch whose centre is the builder's origin, and a pier on each side.
void build_arch(const SolidBuilder& builder, float radius, float pier_width, float height, float depth,
                const Material& material) {
    constexpr int kSliceCount = 8;
    const auto get_arc_point = [&](int i) {
        const float angle = glm::radians(180.0F * static_cast<float>(i) / kSliceCount);
        return radius * glm::vec2(std::cos(angle), std::sin(angle));
    };
    for (int i = 0; i < kSliceCount; ++i) {
        const glm::vec2 a = get_arc_point(i);
        const glm::vec2 b = get_arc_point(i + 1);
        builder.add_extrusion(std::array{a, b, glm::vec2(b.x, height), glm::vec2(a.x, height)}, depth, material);
    }
    repeat_along_x(2, 2 * radius + pier_width,
                   [&](float x) { builder.add_box({x, depth / 2, 0}, {pier_width, depth, height}, material); });
}

void build_column(const SolidBuilder& builder, float radius, float height) {
    builder.add_box({0, 0, 0}, {2.7F * radius, 2.7F * radius, 0.7F * radius}, kMarble);
    builder.add_cylinder({0, 0, 0}, radius, 0.84F * radius, height - radius, kMarble);
    builder.add_frustum({0, 0, height - 1.2F * radius}, glm::vec3(1.8F, 1.8F, 1.2F) * radius, glm::vec2(2.7F * radius),
                        kMarble);
}

void build_window(const SolidBuilder& builder, glm::vec3 shutter_albedo) {
    builder.add_box({0, 0, 0}, {1.15F, 0.06F, 1.85F}, kMarble).casts_shadow = false;
    repeat_along_x(2, 0.47F, [&](float x) {
        builder.add_box({x, 0, 0.1F}, {0.41F, 0.08F, 1.62F}, kWindowGlass).casts_shadow = false;
    });
    repeat_along_x(2, 1.58F, [&](float x) { builder.add_box({x, 0, 0.05F}, {0.44F, 0.16F, 1.72F}, {shutter_albedo}); });
    builder.add_box({0, 0, -0.12F}, {1.4F, 0.5F, 0.12F}, kMarble);
}

void build_hipped_roof(const SolidBuilder& builder, glm::vec2 footprint) {
    builder.add_frustum({0, 0, -0.35F}, {footprint, 0.35F}, footprint + 0.6F, kMarble);
    const float roof_span = std::min(footprint.x, footprint.y) + 1.3F;
    builder.add_frustum({0, 0, 0}, {footprint + 1.3F, 0.24F * roof_span}, footprint + 1.3F - roof_span, kTerracotta);
}

void build_dome(const SolidBuilder& builder, float radius) {
    builder.add_cylinder({0, 0, 0}, radius, radius, 0.75F * radius, kTravertine);
    for (int i = 0; i < 12; ++i) {
        const SolidBuilder side = builder.make_child({0, 0, 0}, 30.0F * static_cast<float>(i));
        side.add_box({0, -radius, 0.22F * radius}, glm::vec3(0.15F, 0.03F, 0.36F) * radius, kWindowGlass).casts_shadow =
            false;
        side.make_child({0, 0, 0}, 15).add_box({0, -radius, 0}, glm::vec3(0.12F, 0.14F, 0.72F) * radius, kMarble);
    }
    builder.add_cylinder({0, 0, 0.7F * radius}, 1.06F * radius, 1.12F * radius, 0.1F * radius, kMarble);
    builder.add_spheroid({0, 0, 0.82F * radius}, 0.97F * radius, 1.08F * radius, kCopper);
    builder.add_cylinder({0, 0, 1.8F * radius}, 0.17F * radius, 0.17F * radius, 0.4F * radius, kMarble);
    builder.add_cylinder({0, 0, 2.2F * radius}, 0.23F * radius, 0, 0.28F * radius, kCopper);
    builder.add_spheroid({0, 0, 2.5F * radius}, 0.05F * radius, 0.05F * radius, kGilt);
}

}  // namespace

void build_house(const SolidBuilder& builder, const HouseDesign& house) {
    constexpr float kBayWidth = 3;
    constexpr float kHouseDepth = 9;
    constexpr float kGroundFloorHeight = 4.6F;
    const Material wall{house.wall_albedo, SurfaceType::kPlaster};
    const float width = kBayWidth * static_cast<float>(house.bay_count);
    const float height = kGroundFloorHeight + 3 * static_cast<float>(house.floor_count - 1) + 0.4F;
    const float recess_depth = house.has_arcade ? 2.6F : 0;
    builder.add_box({0, (kHouseDepth + recess_depth) / 2, 0}, {width, kHouseDepth - recess_depth, kGroundFloorHeight},
                    wall);
    builder.add_box({0, kHouseDepth / 2, kGroundFloorHeight}, {width, kHouseDepth, height - kGroundFloorHeight}, wall);
    builder.add_box({0, kHouseDepth / 2, kGroundFloorHeight - 0.1F}, {width + 0.3F, kHouseDepth + 0.3F, 0.22F},
                    kMarble);
    build_hipped_roof(builder.make_child({0, kHouseDepth / 2, height}), {width, kHouseDepth});
    builder.add_box({width / 4, 2.4F, height}, {0.7F, 0.7F, 2.6F}, wall);
    builder.add_frustum({width / 4, 2.4F, height + 2.6F}, {1, 1, 0.35F}, {0, 0}, kTerracotta);
    repeat_along_x(house.bay_count, kBayWidth, [&](float x) {
        if (house.has_arcade)
            build_arch(builder.make_child({x, 0, 2.9F}), 1.25F, 0.25F, kGroundFloorHeight - 2.9F, 0.5F, wall);
        builder.add_box({x, recess_depth, 0}, {1.7F, 0.1F, 3}, kMarble).casts_shadow = false;
        builder.add_box({x, recess_depth, 0}, {1.3F, 0.14F, 2.8F}, kWalnut).casts_shadow = false;
    });
    if (house.has_arcade)
        repeat_along_x(house.bay_count + 1, kBayWidth,
                       [&](float x) { build_column(builder.make_child({x, 0.25F, 0}), 0.24F, 2.9F); });
    for (int floor = 1; floor < house.floor_count; ++floor) {
        const float sill_height = kGroundFloorHeight + 3 * static_cast<float>(floor - 1) + 0.75F;
        repeat_along_x(house.bay_count, kBayWidth,
                       [&](float x) { build_window(builder.make_child({x, 0, sill_height}), house.shutter_albedo); });
    }
}

void build_church(const SolidBuilder& builder) {
    for (const float step : {0.0F, 1.0F, 2.0F, 3.0F, 4.0F}) {
        builder.add_box({0, 3, 0.22F * step}, {16.4F - step, 11 - step, 0.22F}, kMarble);
    }
    repeat_along_x(6, 2.1F, [&](float x) { build_column(builder.make_child({x, 0.4F, 1.1F}), 0.4F, 6.2F); });
    builder.add_box({0, 2.2F, 7.3F}, {11.6F, 4.6F, 0.9F}, kTravertine);
    builder.add_box({0, 2.2F, 8.2F}, {12.3F, 5.3F, 0.25F}, kMarble);
    builder.add_extrusion(std::array<glm::vec2, 3>{{{-5.8F, 8.4F}, {5.8F, 8.4F}, {0, 10.7F}}}, 4.5F, kTravertine);
    for (const float eave_x : {-6.2F, 6.2F}) {
        const std::array<glm::vec2, 4> cornice{{{eave_x, 8.3F}, {0, 10.7F}, {0, 11.05F}, {eave_x, 8.65F}}};
        builder.make_child({0, -0.45F, 0}).add_extrusion(cornice, 0.6F, kMarble);
        builder.make_child({0, 0.15F, 0.02F}).add_extrusion(cornice, 4.4F, kTerracotta);
    }
    builder.add_box({0, 11, 0}, {15, 13.4F, 10.8F}, kTravertine);
    build_hipped_roof(builder.make_child({0, 11, 10.8F}), {15, 13.4F});
    builder.add_box({0, 4.3F, 1.1F}, {3.1F, 0.3F, 4.9F}, kMarble);
    builder.add_box({0, 4.3F, 1.1F}, {2.3F, 0.36F, 4.4F}, kWalnut).casts_shadow = false;
    build_dome(builder.make_child({0, 11, 11.8F}), 4.9F);
}

void build_bell_tower(const SolidBuilder& builder) {
    constexpr float kTowerWidth = 4.4F;
    constexpr float kBelfryHeight = 17.5F;
    const SolidBuilder axis = builder.make_child({0, kTowerWidth / 2, 0});
    axis.add_box({0, 0, 0}, {kTowerWidth, kTowerWidth, kBelfryHeight}, kRedBrick);
    axis.add_box({0, 0, 0}, {kTowerWidth + 0.6F, kTowerWidth + 0.6F, 2}, kTravertine);
    for (const float height : {7.0F, 12.0F, kBelfryHeight - 0.3F, kBelfryHeight + 3.9F}) {
        axis.add_frustum({0, 0, height}, {kTowerWidth + 0.3F, kTowerWidth + 0.3F, 0.4F}, glm::vec2(kTowerWidth + 0.8F),
                         kMarble);
    }
    for (const float angle_degrees : {0.0F, 90.0F, 180.0F, 270.0F}) {
        const SolidBuilder face = axis.make_child({0, 0, 0}, angle_degrees).make_child({0, -kTowerWidth / 2, 0});
        face.add_box({kTowerWidth / 2 - 0.3F, 0.3F, 0}, {0.85F, 0.85F, kBelfryHeight + 3.9F}, kRedBrick);
        repeat_along_x(2, 1.6F, [&](float x) {
            build_arch(face.make_child({x, 0, kBelfryHeight + 2.5F}), 0.62F, 0.18F, 1.4F, 0.4F, kMarble);
        });
        build_column(face.make_child({0, 0.2F, kBelfryHeight}), 0.16F, 2.5F);
        for (const float height : {3.8F, 8.8F, 13.8F}) face.add_box({0, 0, height}, {0.55F, 0.06F, 1.8F}, kWindowGlass);
    }
    axis.add_cylinder({0, 0, kBelfryHeight + 1.2F}, 0.7F, 0.3F, 1.2F, kWalnut);
    axis.add_frustum({0, 0, kBelfryHeight + 4.3F}, {kTowerWidth, kTowerWidth, 4.6F}, {0, 0}, kCopper);
    axis.add_spheroid({0, 0, kBelfryHeight + 9}, 0.25F, 0.25F, kGilt);
}

}  // namespace lume::synthetic
