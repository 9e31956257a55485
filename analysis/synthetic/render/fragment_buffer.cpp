#include "analysis/synthetic/render/fragment_buffer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>

#include "analysis/synthetic/noise.h"
#include "analysis/synthetic/render/bvh.h"
#include "engine/core/parallel.h"

namespace lume::synthetic {
namespace {

constexpr int kCoverageRayCount = 16;
/// Interleaved sampling: the pixels of a tile with this side trace different ambient directions, which a filter of the
/// same size then averages.
constexpr int kInterleaveSide = 5;
constexpr int kAmbientRayCount = 8;
/// Moves a point along its normal to avoid self-intersection, in metres.
constexpr float kSurfaceOffset = 0.004F;

/// Appends the fragments of pixel (`x`, `y`) to `row`. The first four rays span the pixel. If they all hit one surface
/// or all miss, the others are skipped.
void trace_pixel(const Bvh& bvh, const ShiftLensCamera& camera, int x, int y, std::vector<Fragment>& row) {
    static constexpr std::array<int, kCoverageRayCount> kSampleColumns{0, 3, 15, 12, 1,  2,  4,  5,
                                                                       6, 7, 8,  9,  10, 11, 13, 14};
    static constexpr std::array<int, kCoverageRayCount> kSampleRows{3,  15, 12, 0, 8, 13, 1, 6,
                                                                    10, 4,  14, 2, 9, 5,  7, 11};
    const auto first_index = std::ssize(row);
    int ray_count = 0;
    for (int miss_count = 0; ray_count < kCoverageRayCount; ++ray_count) {
        if (ray_count == 4 && (miss_count == 4 || (miss_count == 0 && std::ssize(row) == first_index + 1))) break;
        const Ray ray = camera.generate_ray(
            glm::vec2(x, y) + (glm::vec2(kSampleColumns[ray_count], kSampleRows[ray_count]) + 0.5F) / 16.0F);
        const RayHit hit = bvh.trace_ray(ray);
        if (hit.solid == nullptr) {
            ++miss_count;
            continue;
        }
        const glm::vec3 point = ray.origin + hit.distance * ray.direction;
        const glm::vec3 normal = compute_normal(*hit.solid, point);
        auto fragment = std::find_if(row.begin() + first_index, row.end(), [&](const Fragment& other) {
            return other.solid == hit.solid && glm::dot(glm::normalize(other.normal), normal) > 0.9F;
        });
        if (fragment == row.end()) fragment = row.insert(fragment, Fragment{.solid = hit.solid});
        fragment->point += point;
        fragment->normal += normal;
        fragment->albedo += compute_albedo(hit.solid->material, point, normal);
        fragment->coverage += 1;
    }
    for (Fragment& fragment : std::span(row).subspan(first_index)) {
        fragment.normal = glm::normalize(fragment.normal);
        fragment.point = fragment.point / fragment.coverage + kSurfaceOffset * fragment.normal;
        fragment.albedo /= fragment.coverage;
        fragment.coverage /= static_cast<float>(ray_count);
        fragment.distance = glm::distance(fragment.point, camera.position);
    }
    std::sort(row.begin() + first_index, row.end(),
              [](const Fragment& a, const Fragment& b) { return a.coverage > b.coverage; });
}

/// Estimates Fragment::ambient with cosine-weighted rays. Other surfaces count as uniformly lit at all times, so that
/// the skylight component is exactly one image times one curve.
glm::vec3 gather_ambient(const Bvh& bvh, const Fragment& fragment, int interleave_index, int ray_count) {
    const glm::vec3 tangent = glm::normalize(glm::cross(fragment.normal, glm::vec3(0.6F, 0.8F, 0.01F)));
    const glm::vec3 bitangent = glm::cross(fragment.normal, tangent);
    glm::vec3 sum(0);
    for (int i = 0; i < ray_count; ++i) {
        const auto n = static_cast<float>(i * kInterleaveSide * kInterleaveSide + interleave_index);
        const float squared_radius = (n + 0.5F) / static_cast<float>(ray_count * kInterleaveSide * kInterleaveSide);
        const float angle = glm::two_pi<float>() * 0.381966F * n;
        const glm::vec3 direction =
            std::sqrt(squared_radius) * (std::cos(angle) * tangent + std::sin(angle) * bitangent) +
            std::sqrt(1 - squared_radius) * fragment.normal;
        const RayHit hit = bvh.trace_ray({fragment.point, direction}, 60);
        if (hit.solid == nullptr) {
            sum += 1;
        } else {
            // A nearby surface is occluded much as this point is, so its contribution is attenuated.
            sum += hit.solid->material.albedo * glm::vec3(1.9F, 1.45F, 1) * (hit.distance + 0.3F) / (hit.distance + 2);
        }
    }
    return sum / static_cast<float>(ray_count);
}

glm::vec3 gather_night_radiance(const Bvh& bvh, const Fragment& fragment, std::span<const Solid* const> lamps) {
    constexpr glm::vec3 kLampColour(1, 0.62F, 0.27F);
    const SurfaceType surface_type = fragment.solid->material.surface_type;
    if (surface_type == SurfaceType::kEmissive) return 1.0F * kLampColour;
    const glm::ivec3 room_cell(fragment.solid->centre() / 3.0F);
    if (surface_type == SurfaceType::kGlass && hash_uniform(room_cell.x, room_cell.y, room_cell.z) < 0.55F)
        return 0.16F * kLampColour;
    float irradiance = 0;
    for (const Solid* lamp : lamps) {
        const float distance = glm::distance(lamp->centre(), fragment.point);
        const Ray ray{fragment.point, (lamp->centre() - fragment.point) / distance};
        const float cosine = glm::dot(ray.direction, fragment.normal);
        if (cosine > 0 && bvh.trace_ray(ray, distance).solid == lamp)
            irradiance += 3 * cosine / (distance * distance + 4);
    }
    return irradiance * kLampColour * fragment.albedo;
}

}  // namespace

FragmentBuffer::FragmentBuffer(std::span<const Solid> solids, const ShiftLensCamera& camera, Size size, bool with_lamps)
    : size_(size), rows_(size.height) {
    const Bvh bvh(solids);
    std::vector<const Solid*> lamps;
    for (const Solid& solid : solids) {
        if (solid.material.surface_type == SurfaceType::kEmissive) lamps.push_back(&solid);
    }
    parallel_for(size.height, [&](int y) {
        Row& row = rows_[y];
        for (int x = 0; x < size.width; ++x) {
            trace_pixel(bvh, camera, x, y, row.fragments);
            for (Fragment& fragment : std::span(row.fragments).subspan(row.pixel_offsets.back())) {
                const int interleave_index = (x % kInterleaveSide) * kInterleaveSide + (y + 2 * x) % kInterleaveSide;
                fragment.ambient =
                    gather_ambient(bvh, fragment, interleave_index, fragment.coverage > 0.2F ? kAmbientRayCount : 2);
                if (with_lamps) fragment.night_radiance = gather_night_radiance(bvh, fragment, lamps);
            }
            row.pixel_offsets.push_back(row.fragments.size());
        }
    });
    std::vector<Row> filtered = rows_;
    parallel_for(size.height, [&](int y) {
        Row& row = filtered[y];
        for (int x = 0; x < size.width; ++x) {
            for (std::size_t i = row.pixel_offsets[x]; i < row.pixel_offsets[x + 1]; ++i) {
                row.fragments[i].ambient = filter_ambient(row.fragments[i], x, y);
            }
        }
    });
    rows_ = std::move(filtered);
}

glm::vec3 FragmentBuffer::filter_ambient(const Fragment& fragment, int x, int y) const {
    glm::vec4 sum(0);
    for (int v = std::max(y - kInterleaveSide / 2, 0); v <= std::min(y + kInterleaveSide / 2, size_.height - 1); ++v) {
        for (int u = std::max(x - kInterleaveSide / 2, 0); u <= std::min(x + kInterleaveSide / 2, size_.width - 1);
             ++u) {
            for (const Fragment& other : get_fragments(u, v)) {
                const float plane_distance = std::abs(glm::dot(other.point - fragment.point, fragment.normal));
                if (glm::dot(other.normal, fragment.normal) > 0.75F && plane_distance < 0.003F * fragment.distance) {
                    sum += other.coverage * glm::vec4(other.ambient, 1);
                }
            }
        }
    }
    return glm::vec3(sum) / sum.w;
}

float FragmentBuffer::compute_sky_coverage(int x, int y) const {
    float coverage = 1;
    for (const Fragment& fragment : get_fragments(x, y)) coverage -= fragment.coverage;
    return coverage;
}

}  // namespace lume::synthetic
