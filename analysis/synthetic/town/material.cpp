#include "analysis/synthetic/town/material.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "analysis/synthetic/noise.h"

namespace lume::synthetic {
namespace {

/// Returns the albedo factor of a running bond of blocks, whose tones vary over `tone_range`, with darker joints.
float sample_masonry(glm::vec2 uv, glm::vec2 block_size, float joint_width, float tone_range) {
    const float row = std::floor(uv.y / block_size.y);
    const glm::vec2 cell(uv.x / block_size.x + 0.5F * row, uv.y / block_size.y);
    const glm::vec2 position_in_block = glm::fract(cell) * block_size;
    const float block_tone =
        1 + tone_range * (hash_uniform(static_cast<int>(std::floor(cell.x)), static_cast<int>(row)) - 0.5F);
    return std::min(position_in_block.x, position_in_block.y) < joint_width ? 0.72F * block_tone : block_tone;
}

float sample_weathering(glm::vec2 uv) {
    return 0.88F + 0.14F * sample_value_noise(uv * glm::vec2(0.7F, 0.3F), 1) + 0.08F * sample_value_noise(uv * 3.1F, 2);
}

/// Returns the albedo of concentric rings of paving blocks around the origin, crossed by spokes of pale stone.
glm::vec3 sample_paving(glm::vec3 albedo, glm::vec2 uv) {
    constexpr float kSpokeSpacingRadians = std::numbers::pi_v<float> / 8;
    const float radius = glm::length(uv);
    const float angle = std::atan2(uv.y, uv.x);
    const bool is_ring = radius < 17 && std::abs(std::remainder(radius - 5.2F, 5.6F)) < 0.26F;
    const bool is_spoke =
        radius > 5.2F && radius < 16.4F && std::abs(std::remainder(angle, kSpokeSpacingRadians)) * radius < 0.17F;
    if (is_ring || is_spoke) return glm::vec3(0.74F, 0.69F, 0.59F) * sample_weathering(uv);
    if (radius > 16.4F) return albedo * sample_masonry(uv, {1.3F, 0.8F}, 0.04F, 0.14F) * sample_weathering(uv);
    const glm::vec3 tint = radius < 5.2F || radius > 10.8F ? glm::vec3(1) : glm::vec3(1.02F, 0.83F, 0.72F);
    const float arc_length = angle * (std::floor(radius / 0.56F) + 0.5F) * 0.56F;
    return albedo * tint * sample_masonry({arc_length, radius}, {0.9F, 0.56F}, 0.035F, 0.18F) * sample_weathering(uv);
}

}  // namespace

glm::vec3 compute_albedo(const Material& material, glm::vec3 point, glm::vec3 normal) {
    // Texture coordinates in metres: horizontal and upslope, or world x and y on a horizontal surface.
    const float tilt_sine = glm::length(glm::vec2(normal));
    const glm::vec2 uv =
        tilt_sine < 0.05F ? glm::vec2(point) : glm::vec2(point.y * normal.x - point.x * normal.y, point.z) / tilt_sine;
    switch (material.surface_type) {
        case SurfaceType::kPlaster:
            return material.albedo * sample_weathering(uv) * (0.8F + 0.2F * glm::smoothstep(0.0F, 1.6F, point.z));
        case SurfaceType::kAshlar:
            return material.albedo * sample_masonry(uv, {1.3F, 0.6F}, 0.03F, 0.12F) * sample_weathering(uv);
        case SurfaceType::kBrick:
            return material.albedo * sample_masonry(uv, {0.6F, 0.22F}, 0.025F, 0.3F) * sample_weathering(uv);
        case SurfaceType::kRoofTiles:
            return material.albedo * sample_masonry({uv.y, uv.x}, {0.6F, 0.34F}, 0.08F, 0.4F) * sample_weathering(uv);
        case SurfaceType::kPaving:
            return sample_paving(material.albedo, point);
        case SurfaceType::kFoliage:
            return material.albedo * (0.45F + 1.1F * sample_value_noise({5 * (point.x + point.y), 4 * point.z}, 3));
        case SurfaceType::kFields:
            return material.albedo * (0.5F + 0.6F * sample_value_noise(glm::vec2(point) / 45.0F, 4) +
                                      0.4F * sample_value_noise(glm::vec2(point) / 11.0F, 5));
        default:
            return material.albedo;
    }
}

}  // namespace lume::synthetic
