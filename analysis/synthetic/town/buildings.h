#pragma once

#include "analysis/synthetic/town/solid_builder.h"

// Each building has the bottom centre of its facade at the builder's origin. Lengths are in metres.
namespace lume::synthetic {

inline constexpr Material kMarble{{0.78F, 0.73F, 0.63F}, SurfaceType::kPlaster};
inline constexpr Material kIron{{0.03F, 0.035F, 0.035F}};

struct HouseDesign {
    int bay_count = 3;
    int floor_count = 3;
    glm::vec3 wall_albedo{0.7F};
    glm::vec3 shutter_albedo{0.05F, 0.14F, 0.11F};
    bool has_arcade = false;
};

void build_house(const SolidBuilder& builder, const HouseDesign& house);
void build_church(const SolidBuilder& builder);
void build_bell_tower(const SolidBuilder& builder);

}  // namespace lume::synthetic
