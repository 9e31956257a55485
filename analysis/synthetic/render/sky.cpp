#include "analysis/synthetic/render/sky.h"

#include <algorithm>
#include <cmath>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>

#include "analysis/synthetic/noise.h"
#include "engine/core/image.h"

namespace lume::synthetic {
namespace {

constexpr int kCloudTextureSide = 512;

/// Returns tileable fractal value noise.
Image<float> make_cloud_texture() {
    Image<float> texture({kCloudTextureSide, kCloudTextureSide});
    for (int y = 0; y < kCloudTextureSide; ++y) {
        for (int x = 0; x < kCloudTextureSide; ++x) {
            float weight = 0.46F;
            for (int period = 8; period <= 256; period *= 2, weight *= 0.55F) {
                const glm::vec2 position = glm::vec2(x, y) * (static_cast<float>(period) / kCloudTextureSide) + 0.37F;
                texture(x, y) += weight * sample_value_noise(position, period, period);
            }
        }
    }
    return texture;
}

float sample_cloud_thickness(glm::vec2 position) {
    static const Image<float> texture = make_cloud_texture();
    // The offset keeps coordinates positive, so that truncation equals floor().
    const glm::vec2 texel = position + 16.0F * kCloudTextureSide;
    const glm::ivec2 cell(texel);
    const glm::vec2 fraction = texel - glm::vec2(cell);
    const auto fetch_texel = [&](int dx, int dy) {
        return texture((cell.x + dx) & (kCloudTextureSide - 1), (cell.y + dy) & (kCloudTextureSide - 1));
    };
    return glm::mix(glm::mix(fetch_texel(0, 0), fetch_texel(1, 0), fraction.x),
                    glm::mix(fetch_texel(0, 1), fetch_texel(1, 1), fraction.x), fraction.y);
}

}  // namespace

Daylight compute_daylight(glm::vec3 sun_direction, float overcast, double hours) {
    const float elevation_sine = sun_direction.z;
    // Scattering attenuates blue most, and the air mass grows as the sun descends.
    const float air_mass = 1 / (std::max(elevation_sine, 0.0F) + 0.05F);
    const glm::vec3 transmittance = glm::exp(-air_mass * glm::vec3(0.012F, 0.075F, 0.19F));
    const float day_fraction = glm::smoothstep(-0.16F, 0.14F, elevation_sine);
    const float high_sun_fraction = glm::smoothstep(0.0F, 0.45F, elevation_sine);
    const float intensity = day_fraction * day_fraction * (0.85F + 0.15F * high_sun_fraction);
    const glm::vec3 starlight(0.002F, 0.003F, 0.007F);
    const auto blend_colour = [&](glm::vec3 low_sun, glm::vec3 high_sun, float overcast_luminance) {
        return starlight + intensity * glm::mix(glm::mix(low_sun, high_sun, high_sun_fraction),
                                                overcast_luminance * glm::vec3(0.96F, 0.98F, 1), overcast);
    };
    return {
        .sun_direction = sun_direction,
        .sunlight = glm::vec3(1.0F, 1.02F, 1.05F) * transmittance * glm::smoothstep(0.0F, 0.05F, elevation_sine) *
                    (1 - overcast),
        .ambient = blend_colour({0.21F, 0.23F, 0.33F}, {0.2F, 0.255F, 0.36F}, 0.5F),
        .zenith = blend_colour({0.045F, 0.22F, 0.5F}, {0.05F, 0.24F, 0.62F}, 0.55F),
        .horizon = blend_colour({1.15F, 0.8F, 0.5F}, {0.54F, 0.73F, 0.88F}, 0.7F),
        .cloud_top = blend_colour({1.15F, 0.82F, 0.58F}, {0.95F, 0.93F, 0.9F}, 0.75F),
        .cloud_base = blend_colour({0.48F, 0.42F, 0.54F}, {0.5F, 0.57F, 0.7F}, 0.5F),
        .lamp_intensity = 1 - glm::smoothstep(-0.08F, 0.02F, elevation_sine),
        .overcast = overcast,
        .cloud_offset = glm::vec2(std::fmod(hours * 14, kCloudTextureSide), std::fmod(hours * 3, kCloudTextureSide))};
}

glm::vec3 compute_sky_colour(const Daylight& light, glm::vec3 direction) {
    const float elevation_sine = std::max(direction.z, 0.0F);
    const float horizon_weight = 1 / (1 + 5 * elevation_sine + 34 * elevation_sine * elevation_sine);
    const glm::vec3 clear_sky = glm::mix(light.zenith, light.horizon, horizon_weight);
    // The offset in the denominator curves the cloud layer down to the horizon.
    const glm::vec2 position = glm::vec2(direction) * (70 / (elevation_sine + 0.16F)) - light.cloud_offset;
    const float thickness = sample_cloud_thickness(position) + 0.25F * light.overcast;
    if (thickness < 0.53F) return clear_sky;
    const float thickness_toward_light =
        sample_cloud_thickness(position + 3.0F * glm::vec2(light.sun_direction) - glm::vec2(0, 4)) +
        0.25F * light.overcast;
    const float lit_fraction =
        std::clamp(0.85F + 3.5F * (thickness - thickness_toward_light) - 2.2F * (thickness - 0.55F), 0.0F, 1.0F);
    const float opacity = glm::smoothstep(0.53F, 0.66F, thickness) * glm::smoothstep(0.0F, 0.12F, elevation_sine);
    return glm::mix(clear_sky, glm::mix(light.cloud_base, light.cloud_top, lit_fraction), opacity);
}

}  // namespace lume::synthetic
