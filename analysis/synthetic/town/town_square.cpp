#include "analysis/synthetic/town/town_square.h"

#include <cmath>
#include <glm/trigonometric.hpp>

#include "analysis/synthetic/noise.h"
#include "analysis/synthetic/town/buildings.h"

namespace lume::synthetic {
namespace {

void build_fountain(const SolidBuilder& builder) {
    constexpr Material kPoolWater{{0.08F, 0.36F, 0.42F}, SurfaceType::kWater};
    builder.add_cylinder({0, 0, 0}, 4, 4, 0.16F, kMarble);
    builder.add_cylinder({0, 0, 0}, 3.1F, 3.1F, 0.6F, kPoolWater);
    for (int i = 0; i < 12; ++i) {
        const SolidBuilder side = builder.make_child({0, 0, 0}, 30.0F * static_cast<float>(i));
        side.add_box({0, -3.1F, 0}, {1.7F, 0.32F, 0.8F}, kMarble);
        side.make_child({0, 0, 0}, 15).add_box({0, -3.22F, 0}, {0.42F, 0.5F, 0.92F}, kMarble);
    }
    builder.add_box({0, 0, 0}, {1.5F, 1.5F, 1.9F}, kMarble);
    builder.add_box({0, 0, 1.9F}, {1.8F, 1.8F, 0.2F}, kMarble);
    constexpr Material kGranite{{0.62F, 0.42F, 0.33F}, SurfaceType::kPlaster};
    builder.add_frustum({0, 0, 2.1F}, {0.95F, 0.95F, 5.6F}, {0.55F, 0.55F}, kGranite);
    builder.add_frustum({0, 0, 7.7F}, {0.55F, 0.55F, 0.6F}, {0, 0}, kGranite);
}

/// Builds a trunk, and a spheroid crown between the heights `crown_bottom` and `crown_top` that is covered with clumps
/// of foliage on a golden-angle spiral.
void build_tree(const SolidBuilder& builder, float radius, float crown_bottom, float crown_top, glm::vec3 leaf_albedo,
                int seed) {
    const float half_height = (crown_top - crown_bottom) / 2;
    const bool is_columnar = half_height > 2 * radius;
    builder.add_cylinder({0, 0, 0}, 0.16F, 0.1F, crown_bottom + half_height, {{0.12F, 0.08F, 0.05F}});
    builder.add_spheroid({0, 0, crown_bottom + half_height}, 0.72F * radius, 0.85F * half_height,
                         {leaf_albedo, SurfaceType::kFoliage});
    constexpr int kClumpCount = 90;
    for (int i = 0; i < kClumpCount; ++i) {
        const float relative_height = (2 * static_cast<float>(i) + 1) / kClumpCount - 1;
        const float section_radius = radius * std::sqrt(1 - relative_height * relative_height) *
                                     (is_columnar ? 0.8F - 0.35F * relative_height : 1);
        const float clump_radius =
            (0.15F + 0.15F * hash_uniform(i, seed)) * radius * (is_columnar ? 1.15F - 0.4F * relative_height : 1);
        builder
            .make_child({0, 0, crown_bottom + half_height + 0.85F * half_height * relative_height},
                        137.5F * static_cast<float>(i + seed))
            .add_spheroid({(0.7F + 0.2F * hash_uniform(i, seed, 2)) * section_radius, 0, 0}, clump_radius,
                          clump_radius * (is_columnar ? 2.8F : 0.85F),
                          {leaf_albedo * (0.8F + 0.5F * hash_uniform(i, seed, 1)), SurfaceType::kFoliage});
    }
}

void build_parasol(const SolidBuilder& builder, glm::vec3 albedo) {
    builder.add_cylinder({0, 0, 0}, 0.035F, 0.035F, 2.4F, kIron);
    builder.add_cylinder({0, 0, 2.2F}, 1.45F, 0, 0.65F, {albedo}).has_smooth_sides = false;
    builder.add_cylinder({0, 0, 0.7F}, 0.5F, 0.5F, 0.05F, kMarble);
    for (const float angle_degrees : {20.0F, 140.0F, 260.0F}) {
        builder.make_child({0, 0, 0}, angle_degrees)
            .add_cylinder({0.9F, 0, 0}, 0.16F, 0.21F, 0.45F, {{0.25F, 0.12F, 0.05F}});
    }
}

void build_street_lamp(const SolidBuilder& builder) {
    builder.add_cylinder({0, 0, 0}, 0.17F, 0.08F, 0.9F, kIron);
    builder.add_cylinder({0, 0, 0}, 0.065F, 0.05F, 3.7F, kIron);
    builder.add_spheroid({0, 0, 3.9F}, 0.26F, 0.26F, {{0.8F, 0.78F, 0.72F}, SurfaceType::kEmissive});
}

void build_landscape(const SolidBuilder& builder) {
    builder.add_box({0, -10, -1}, {130, 100, 1}, {{0.56F, 0.48F, 0.39F}, SurfaceType::kPaving}).casts_shadow = false;
    builder.add_box({0, 0, -2}, {9000, 9000, 1.9F}, {{0.2F, 0.24F, 0.08F}, SurfaceType::kFields}).casts_shadow = false;
    // The boundary wall of the square, the trees in the fields behind it, and then the hills.
    builder.add_box({0, 40, 0}, {130, 0.6F, 1.3F}, kMarble);
    for (int i = 0; i < 160; ++i) {
        const float radius = 2 + 2 * hash_uniform(i, 4);
        builder.make_child({0, 0, 0}, 70 * hash_uniform(i, 5) - 35)
            .add_spheroid({0, 75 + 330 * hash_uniform(i, 6) * hash_uniform(i, 3), 0.5F * radius}, radius, 0.8F * radius,
                          {{0.08F, 0.15F, 0.04F}, SurfaceType::kFoliage})
            .casts_shadow = false;
    }
    for (int i = 0; i < 22; ++i) {
        const float distance = 520 + 2600 * hash_uniform(i, 7) * hash_uniform(i, 8);
        const float height = distance * (0.045F + 0.05F * hash_uniform(i, 9));
        builder.make_child({0, 0, 0}, 5.0F * static_cast<float>(i - 11))
            .add_spheroid({0, distance, -1.6F * height}, 0.4F * distance, 2.6F * height,
                          {{0.13F, 0.19F, 0.07F}, SurfaceType::kFields})
            .casts_shadow = false;
    }
}

}  // namespace

std::vector<Solid> build_town_square() {
    constexpr glm::vec3 kBlue(0.08F, 0.18F, 0.3F);
    constexpr glm::vec3 kCypress(0.05F, 0.11F, 0.04F);
    constexpr glm::vec3 kLime(0.13F, 0.22F, 0.045F);
    std::vector<Solid> solids;
    const SolidBuilder builder(solids);
    build_landscape(builder);
    build_fountain(builder.make_child({0, 0, 0}, 25));
    build_church(builder.make_child({9, 19, 0}, -14));
    build_bell_tower(builder.make_child({-5.5F, 24, 0}, 18));
    build_house(builder.make_child({-18.5F, 15, 0}, 36),
                {.bay_count = 6, .floor_count = 3, .wall_albedo = {0.8F, 0.5F, 0.18F}, .has_arcade = true});
    build_house(builder.make_child({-28.5F, 4.5F, 0}, 58),
                {.floor_count = 2, .wall_albedo = {0.72F, 0.3F, 0.2F}, .shutter_albedo = kBlue});
    build_house(builder.make_child({-13, 36, 0}, 8),
                {.bay_count = 4, .floor_count = 3, .wall_albedo = {0.78F, 0.68F, 0.52F}});
    build_house(builder.make_child({24, 14, 0}, -38), {.floor_count = 3, .wall_albedo = {0.76F, 0.38F, 0.27F}});
    build_house(builder.make_child({29.5F, 5.2F, 0}, -56), {.bay_count = 4,
                                                            .floor_count = 2,
                                                            .wall_albedo = {0.8F, 0.66F, 0.4F},
                                                            .shutter_albedo = kBlue,
                                                            .has_arcade = true});
    // These two are outside the view frustum, but cast shadows into it.
    build_bell_tower(builder.make_child({-15.5F, -23.5F, 0}, 30));
    build_house(builder.make_child({17, -19, 0}, -125), {.floor_count = 4});
    build_tree(builder.make_child({-1.2F, 21, 0}), 1.2F, 0.6F, 10.5F, kCypress, 1);
    build_tree(builder.make_child({-9.6F, 22.5F, 0}), 1.1F, 0.6F, 9, kCypress, 2);
    build_tree(builder.make_child({18, 13.5F, 0}), 1.15F, 0.6F, 9.5F, kCypress, 3);
    build_tree(builder.make_child({17.5F, -2.5F, 0}), 2.5F, 2, 6.2F, kLime, 4);
    build_tree(builder.make_child({-18.5F, -1.5F, 0}), 2.2F, 1.9F, 5.6F, kLime, 5);
    build_parasol(builder.make_child({-14.5F, 5.5F, 0}), {0.8F, 0.75F, 0.64F});
    build_parasol(builder.make_child({-11.5F, 9, 0}), {0.62F, 0.1F, 0.07F});
    build_parasol(builder.make_child({-11, 3.5F, 0}), {0.62F, 0.1F, 0.07F});
    build_parasol(builder.make_child({-7.8F, 11.5F, 0}), {0.8F, 0.75F, 0.64F});
    for (const float angle_degrees : {-45.0F, 0.0F, 225.0F})
        build_street_lamp(builder.make_child({0, 0, 0}, angle_degrees).make_child({10.8F, 0, 0}));
    return solids;
}

std::vector<Solid> build_pedestrians(int count, int seed) {
    std::vector<Solid> solids;
    for (int i = 0; i < count; ++i) {
        const SolidBuilder pedestrian = SolidBuilder(solids)
                                            .make_child({0, 0, 0}, 360 * hash_uniform(i, seed, 0))
                                            .make_child({4.6F + 8 * hash_uniform(i, seed, 1), 0, 0});
        const glm::vec3 coat_colour(hash_uniform(i, seed, 2), hash_uniform(i, seed, 3), hash_uniform(i, seed, 4));
        pedestrian.add_spheroid({0, 0, 0.5F}, 0.2F, 0.55F, {{0.03F, 0.04F, 0.07F}});
        pedestrian.add_spheroid({0, 0, 1.15F}, 0.28F, 0.45F, {0.7F * coat_colour * coat_colour});
        pedestrian.add_spheroid({0, 0, 1.68F}, 0.12F, 0.14F, {{0.5F, 0.3F, 0.2F}});
    }
    return solids;
}

}  // namespace lume::synthetic
