#include "analysis/synthetic/render/shading.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <optional>

#include "analysis/synthetic/render/soft_shadows.h"
#include "engine/core/parallel.h"

namespace lume::synthetic {
namespace {

/// Per metre.
constexpr float kClearAirExtinction = 1.0F / 2600;

SoftShadows make_shadows(const TracedScene& scene, std::span<const Solid> pedestrians, glm::vec3 sun_direction) {
    return {scene.solids, pedestrians, sun_direction, std::clamp(scene.fragment_buffer.size().width / 4, 48, 256)};
}

float compute_fragment_visibility(const SoftShadows& shadows, const TracedScene& scene, const Fragment& fragment) {
    return shadows.compute_visibility(fragment.point, 0.6F * fragment.distance / scene.camera.focal_px, fragment.solid);
}

/// Returns the Blinn-Phong lobe, which is added to the albedo.
float compute_specular(const Fragment& fragment, glm::vec3 camera_position, glm::vec3 sun_direction) {
    const SurfaceType surface_type = fragment.solid->material.surface_type;
    if (surface_type == SurfaceType::kFoliage || surface_type == SurfaceType::kFields ||
        surface_type == SurfaceType::kRoofTiles)
        return 0;
    const glm::vec3 half_vector =
        glm::normalize((camera_position - fragment.point) / fragment.distance + sun_direction);
    const bool is_polished =
        surface_type == SurfaceType::kGlass || surface_type == SurfaceType::kWater || fragment.solid->planes.empty();
    return (is_polished ? 0.5F : 0.15F) *
           std::pow(std::max(glm::dot(half_vector, fragment.normal), 0.0F), is_polished ? 40.0F : 12.0F);
}

glm::vec3 shade_fragment(const TracedScene& scene, const FrameConditions& conditions, const SoftShadows* shadows,
                         const Fragment& fragment) {
    const Daylight& light = conditions.light;
    glm::vec3 colour =
        fragment.albedo * fragment.ambient * light.ambient + light.lamp_intensity * fragment.night_radiance;
    const float cosine = glm::dot(fragment.normal, light.sun_direction);
    if (cosine > 0 && light.sunlight.r > 0) {
        const float visibility = shadows != nullptr ? compute_fragment_visibility(*shadows, scene, fragment) : 1;
        const float specular =
            conditions.gloss ? compute_specular(fragment, scene.camera.position, light.sun_direction) : 0;
        colour += (fragment.albedo + specular) * light.sunlight * (cosine * visibility);
    }
    // Clear air has no effect within 120 metres, so that nearby surfaces are exactly Lambertian.
    const float optical_depth = kClearAirExtinction * std::max(fragment.distance - 120, 0.0F) * 2 +
                                conditions.haze_extinction * fragment.distance;
    return glm::mix(colour, glm::mix(light.horizon, light.zenith, 0.35F), optical_depth / (1 + optical_depth));
}

/// Composites `solid` over `radiance` with four depth-tested samples per pixel.
void draw_dynamic_solid(const TracedScene& scene, const FrameConditions& conditions, const SoftShadows* shadows,
                        const Solid& solid, Image<glm::vec3>& radiance) {
    const glm::vec2 centre = scene.camera.project_point(solid.centre());
    const int radius_px =
        2 + static_cast<int>(1.3F * glm::distance(centre, scene.camera.project_point(solid.bounds_max)));
    const glm::ivec2 first_pixel = glm::max(glm::ivec2(centre) - radius_px, 0);
    const glm::ivec2 last_pixel =
        glm::min(glm::ivec2(centre) + radius_px, {radiance.width() - 1, radiance.height() - 1});
    for (int y = first_pixel.y; y <= last_pixel.y; ++y) {
        for (int x = first_pixel.x; x <= last_pixel.x; ++x) {
            const auto background = scene.fragment_buffer.get_fragments(x, y);
            glm::vec3 change(0);
            for (const glm::vec2 offset : {glm::vec2(0.125, 0.375), {0.375, 0.875}, {0.875, 0.625}, {0.625, 0.125}}) {
                const Ray ray = scene.camera.generate_ray(glm::vec2(x, y) + offset);
                const auto distance = intersect_solid(solid, ray);
                if (!distance || (!background.empty() && background[0].distance < *distance)) continue;
                const glm::vec3 point = ray.origin + *distance * ray.direction;
                const Fragment fragment{
                    &solid, point, compute_normal(solid, point), solid.material.albedo, 1, *distance, glm::vec3(0.8F)};
                change += (shade_fragment(scene, conditions, shadows, fragment) - radiance(x, y)) / 4.0F;
            }
            radiance(x, y) += change;
        }
    }
}

}  // namespace

Image<glm::vec3> render_radiance(const TracedScene& scene, const FrameConditions& conditions) {
    std::optional<SoftShadows> soft_shadows;
    if (conditions.cast_shadows && conditions.light.sunlight.r > 0)
        soft_shadows = make_shadows(scene, conditions.pedestrians, conditions.light.sun_direction);
    const SoftShadows* shadows = soft_shadows ? &*soft_shadows : nullptr;
    Image<glm::vec3> radiance(scene.fragment_buffer.size());
    parallel_for(radiance.height(), [&](int y) {
        for (int x = 0; x < radiance.width(); ++x) {
            glm::vec3 sum(0);
            for (const Fragment& fragment : scene.fragment_buffer.get_fragments(x, y)) {
                sum += fragment.coverage * shade_fragment(scene, conditions, shadows, fragment);
            }
            if (const float sky_coverage = scene.fragment_buffer.compute_sky_coverage(x, y); sky_coverage > 0) {
                sum += sky_coverage * compute_sky_colour(conditions.light,
                                                         scene.camera.generate_ray(glm::vec2(x, y) + 0.5F).direction);
            }
            radiance(x, y) = sum;
        }
    });
    for (const Solid& solid : conditions.pedestrians) draw_dynamic_solid(scene, conditions, shadows, solid, radiance);
    return radiance;
}

Image<float> render_sun_visibility(const TracedScene& scene, glm::vec3 sun_direction) {
    Image<float> visibility(scene.fragment_buffer.size());
    if (sun_direction.z <= 0) return visibility;
    const SoftShadows shadows = make_shadows(scene, {}, sun_direction);
    parallel_for(visibility.height(), [&](int y) {
        for (int x = 0; x < visibility.width(); ++x) {
            for (const Fragment& fragment : scene.fragment_buffer.get_fragments(x, y)) {
                if (glm::dot(fragment.normal, sun_direction) <= 0) continue;
                visibility(x, y) += fragment.coverage * compute_fragment_visibility(shadows, scene, fragment);
            }
        }
    });
    return visibility;
}

}  // namespace lume::synthetic
