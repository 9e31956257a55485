#pragma once

#include <glm/vec3.hpp>

namespace lume::synthetic {

/// Selects the procedural texture, the specular lobe and the emission.
enum class SurfaceType {
    kPlain,
    kPlaster,
    kAshlar,
    kBrick,
    kRoofTiles,
    kPaving,
    kFoliage,
    kFields,
    kGlass,
    kWater,
    kEmissive
};

struct Material {
    /// The base colour, in linear RGB.
    glm::vec3 albedo{0.5F};
    SurfaceType surface_type = SurfaceType::kPlain;
};

/// Returns the linear albedo of `material` at a world-space `point`, with its procedural texture applied.
[[nodiscard]] glm::vec3 compute_albedo(const Material& material, glm::vec3 point, glm::vec3 normal);

}  // namespace lume::synthetic
