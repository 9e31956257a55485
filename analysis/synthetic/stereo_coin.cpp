#include "analysis/synthetic/stereo_coin.h"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <glm/glm.hpp>
#include <optional>
#include <string>

#include "analysis/synthetic/noise.h"
#include "engine/core/parallel.h"
#include "engine/media/image/image_io.h"

namespace lume::synthetic {
namespace {

// Lengths are in coin radii. The table is the plane y = 0, and the cameras look along -z and down.
constexpr float kCoinHalfThickness = 0.07F;
constexpr float kBaseline = 0.7F;
constexpr glm::vec3 kLeftCameraPosition{0, 4.6F, 7.4F};
constexpr glm::vec3 kLightDirection{-0.45F, 0.8F, 0.397F};

float compute_coin_focal_px(Size size) {
    return 1.75F * std::min(static_cast<float>(size.height), static_cast<float>(size.width) * 0.7F);
}

struct CoinCamera {
    glm::vec3 position;
    glm::mat3 world_from_camera;
    Size size;
    float distortion = 0;

    /// Returns a direction whose component along the optical axis is 1, so that the ray parameter is depth.
    [[nodiscard]] glm::vec3 generate_ray(glm::vec2 pixel) const {
        glm::vec2 normalised =
            (pixel - glm::vec2(size.width - 1, size.height - 1) / 2.0F) / compute_coin_focal_px(size);
        normalised *= 1 + distortion * glm::dot(normalised, normalised);
        return world_from_camera * glm::vec3(normalised.x, -normalised.y, -1);
    }
};

CoinCamera make_coin_camera(int eye, const SyntheticCoinOptions& options) {
    const float misalignment = options.misaligned && eye == 1 ? 1 : 0;
    glm::mat4 rotation = glm::rotate(glm::mat4(1), -0.47F + 0.012F * misalignment, {1, 0, 0});
    rotation = glm::rotate(glm::rotate(rotation, 0.03F * misalignment, {0, 1, 0}), 0.02F * misalignment, {0, 0, 1});
    return {kLeftCameraPosition + glm::vec3(kBaseline * static_cast<float>(eye), 0, 0), glm::mat3(rotation),
            options.size, options.misaligned ? 0.12F : 0};
}

/// The coin's axis of symmetry is its local z axis.
struct CoinPose {
    glm::vec3 centre;
    glm::mat3 world_from_coin;
};

/// As `time` goes from 0 to 1, the coin rolls along an inward spiral and tilts toward the table.
CoinPose compute_coin_pose(float time) {
    const float orbit_angle = -2.5F + 5.6F * time;
    const float tilt = glm::mix(1.3F, 0.4F, time);
    glm::mat4 rotation = glm::rotate(glm::mat4(1), 0.75F * std::sin(orbit_angle * 1.3F + 1), {0, 1, 0});
    rotation = glm::rotate(glm::rotate(rotation, tilt - 1.5708F, {1, 0, 0}), 5 * time, {0, 0, 1});
    const float radius = glm::mix(2.1F, 1.1F, time);
    return {{radius * std::sin(orbit_angle) * 1.15F, std::sin(tilt) + kCoinHalfThickness * std::cos(tilt),
             radius * std::cos(orbit_angle) * 0.55F},
            glm::mat3(rotation)};
}

float sample_fractal_noise(glm::vec2 position, int seed) {
    return 0.5F * sample_value_noise(position, seed) + 0.3F * sample_value_noise(position * 2.3F, seed + 1) +
           0.2F * sample_value_noise(position * 5.1F, seed + 2);
}

/// Returns the unshadowed linear radiance of the blue slate table.
glm::vec3 shade_table(glm::vec3 point) {
    const glm::vec2 position(point.x, point.z);
    const float vein = std::abs(sample_fractal_noise(position * glm::vec2(0.5F, 0.9F), 1) - 0.5F);
    const float speckle = 0.55F + 0.9F * sample_fractal_noise(position * 7.0F, 4);
    const float vignette = 1.25F / (1 + 0.035F * glm::dot(position, position));
    return vignette * speckle *
           glm::mix(glm::vec3(0.11F, 0.16F, 0.21F), glm::vec3(0.04F, 0.075F, 0.125F),
                    glm::smoothstep(0.0F, 0.09F, vein));
}

/// Returns the fraction of the light source that is visible past the coin from `point`.
float compute_light_visibility(glm::vec3 point, const CoinPose& pose) {
    const glm::vec3 local_origin = (point - pose.centre) * pose.world_from_coin;
    const glm::vec3 local_light = kLightDirection * pose.world_from_coin;
    const float distance = std::abs(local_origin.z / local_light.z);
    const float penumbra_radius = 0.03F + 0.07F * distance;
    return glm::smoothstep(1 - penumbra_radius, 1 + penumbra_radius,
                           glm::length(glm::vec2(local_origin - local_light * (local_origin.z / local_light.z))));
}

/// Returns the height field of the coin's faces: a rim, a ring of beads and a star.
float compute_relief_height(glm::vec2 position) {
    const float radius = glm::length(position);
    const float angle = std::atan2(position.y, position.x);
    const float beads = glm::smoothstep(0.05F, 0.02F, std::hypot(radius - 0.78F, std::sin(14 * angle) / 18));
    const float star = std::max(0.0F, 0.66F - 0.3F * std::abs(std::sin(6 * angle)) - radius);
    return 0.03F * glm::smoothstep(0.87F, 0.92F, radius) + 0.02F * beads + 0.22F * std::min(star, 0.17F) +
           0.03F * glm::smoothstep(0.22F, 0.1F, radius);
}

struct CoinHit {
    glm::vec3 colour;
    float depth = 0;
};

/// Intersects the ray with the coin, a capped cylinder, and shades the hit.
std::optional<CoinHit> trace_coin(glm::vec3 origin, glm::vec3 ray, const CoinPose& pose) {
    const glm::vec3 local_origin = (origin - pose.centre) * pose.world_from_coin;
    const glm::vec3 local_direction = ray * pose.world_from_coin;
    const float a = glm::dot(glm::vec2(local_direction), glm::vec2(local_direction));
    const float b = glm::dot(glm::vec2(local_origin), glm::vec2(local_direction));
    const float discriminant = b * b - a * (glm::dot(glm::vec2(local_origin), glm::vec2(local_origin)) - 1);
    if (discriminant < 0) return std::nullopt;
    const float t_rim = (-b - std::sqrt(discriminant)) / a;
    const float t_face = -local_origin.z / local_direction.z - std::abs(kCoinHalfThickness / local_direction.z);
    const float depth = std::max(t_rim, t_face);
    if (depth >
        std::min((-b + std::sqrt(discriminant)) / a, t_face + 2 * std::abs(kCoinHalfThickness / local_direction.z)))
        return std::nullopt;

    const glm::vec3 point = local_origin + depth * local_direction;
    const glm::vec2 position(point);
    glm::vec3 normal(
        position + 0.4F * glm::vec2(-position.y, position.x) * std::sin(70 * std::atan2(position.y, position.x)), 0);
    if (t_face > t_rim) {
        constexpr float kDifferenceStep = 0.008F;
        const float height = compute_relief_height(position);
        normal = {height - compute_relief_height(position + glm::vec2(kDifferenceStep, 0)),
                  height - compute_relief_height(position + glm::vec2(0, kDifferenceStep)),
                  std::copysign(kDifferenceStep, point.z)};
    }
    normal = glm::normalize(pose.world_from_coin * normal);
    const glm::vec3 albedo =
        glm::vec3(0.78F, 0.47F, 0.12F) * (0.6F + 0.7F * sample_fractal_noise(position * 9.0F + point.z * 20, 8));
    const float specular =
        std::pow(std::max(glm::dot(normal, glm::normalize(kLightDirection - glm::normalize(ray))), 0.0F), 14.0F);
    return CoinHit{albedo * (0.14F + 0.62F * std::max(glm::dot(normal, kLightDirection), 0.0F) + 0.4F * specular),
                   depth};
}

/// Renders row `y` of `eye` in all `frames`, which share the shading of the table.
void render_coin_row(int eye, int y, const SyntheticCoinOptions& options, std::span<const CoinPose> poses,
                     std::span<CoinFrame> frames) {
    const CoinCamera camera = make_coin_camera(eye, options);
    const float eye_gain = options.misaligned && eye == 1 ? 0.85F : 1;
    for (int x = 0; x < options.size.width; ++x) {
        const glm::vec3 ray = camera.generate_ray({x, y});
        const float table_depth = camera.position.y / std::max(-ray.y, 0.05F);
        const glm::vec3 point = camera.position + table_depth * ray;
        const glm::vec3 table = shade_table(point);
        for (int i = 0; i < std::ssize(frames); ++i) {
            const glm::vec3 background = table * glm::mix(0.4F, 1.0F, compute_light_visibility(point, poses[i]));
            glm::vec3 radiance = background;
            std::optional<CoinHit> centre_hit;
            if (glm::length(glm::cross(poses[i].centre - camera.position, glm::normalize(ray))) < 1.1F) {
                centre_hit = trace_coin(camera.position, ray, poses[i]);
                radiance = centre_hit ? centre_hit->colour : background;
                for (const glm::vec2 offset :
                     {glm::vec2(0.38F, 0.13F), {-0.13F, 0.38F}, {-0.38F, -0.13F}, {0.13F, -0.38F}}) {
                    const auto hit =
                        trace_coin(camera.position, camera.generate_ray(glm::vec2(x, y) + offset), poses[i]);
                    radiance += hit ? hit->colour : background;
                }
                radiance /= 5;
            }
            const float gain = eye_gain * (1 + options.gain_sigma * hash_normal(i, 0, 7));
            const float noise = options.noise_sigma * hash_normal(x, y, 2 * i + eye);
            frames[i].eyes[eye](x, y) = glm::clamp(255.0F * glm::sqrt(gain * radiance) + noise + 0.5F, 0.0F, 255.0F);
            if (eye != 0) continue;
            frames[i].depth(x, y) = centre_hit ? centre_hit->depth : table_depth;
            frames[i].coin_mask(x, y) = centre_hit ? 255 : 0;
        }
    }
}

}  // namespace

std::vector<CoinFrame> render_coin_frames(const SyntheticCoinOptions& options) {
    const Size size = options.size;
    std::vector<CoinFrame> frames(
        options.frame_count, {{Image<Rgb8>(size), Image<Rgb8>(size)}, Image<float>(size), Image<std::uint8_t>(size)});
    std::vector<CoinPose> poses(options.frame_count);
    for (int i = 0; i < options.frame_count; ++i)
        poses[i] = compute_coin_pose(static_cast<float>(i) / static_cast<float>(std::max(options.frame_count - 1, 1)));
    parallel_for(2 * size.height,
                 [&](int job_index) { render_coin_row(job_index % 2, job_index / 2, options, poses, frames); });
    return frames;
}

void write_coin_jpegs(std::span<const CoinFrame> frames, const std::filesystem::path& directory) {
    parallel_for(2 * static_cast<int>(frames.size()), [&](int job_index) {
        const int eye = job_index % 2;
        write_file(directory / (eye == 0 ? "left" : "right") / (std::to_string(job_index / 2) + ".jpg"),
                   media::encode_jpeg(frames[job_index / 2].eyes[eye], 96));
    });
}

float compute_coin_disparity_scale(Size size) {
    return kBaseline * compute_coin_focal_px(size);
}

}  // namespace lume::synthetic
