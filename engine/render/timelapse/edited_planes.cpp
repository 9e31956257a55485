#include "engine/render/timelapse/edited_planes.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "engine/core/parallel.h"
#include "engine/math/statistics.h"
#include "engine/render/edits/rasterisation.h"
#include "engine/render/placement.h"
#include "shaders/shared/colour.h"

namespace lume::render {
namespace {

constexpr float kAngleCodesPerRadian = 65535 / (2 * shared::kPi);
constexpr float kZeroAngleCode = 32768;
constexpr float kZeroWeightCode = 128;

glm::vec3 decode_light_texel(Rgba8 texel) {
    return shared::decode_light(glm::vec3(texel) / 255.0F);
}

/// Pixels where the alpha of `sky_mask` is nonzero are excluded.
glm::vec3 estimate_white_point(const Image<Rgba8>& image, const Image<Rgba8>& sky_mask) {
    constexpr std::size_t kMaxSampleCount = 4093;
    // White is kWhiteGain times this quantile of the luminance.
    constexpr double kBrightQuantile = 0.9;
    constexpr float kWhiteGain = 1.4F;

    std::vector<float> luminances;
    glm::vec3 sum(1e-6F);
    const std::size_t pixel_count = image.size().area();
    for (std::size_t i = 0; i < pixel_count; i += pixel_count / kMaxSampleCount + 1) {
        if (sky_mask[i].a > 0) continue;
        const glm::vec3 colour = decode_light_texel(image[i]);
        sum += colour;
        luminances.push_back(shared::luminance(colour));
    }
    const float bright_luminance = math::compute_quantile(std::move(luminances), kBrightQuantile, 1.0F);
    // The grey-world assumption rarely holds, so the square root attributes only half of the colour cast to the light.
    return glm::clamp(glm::sqrt(sum / shared::luminance(sum)) * bright_luminance * kWhiteGain, 1e-3F, 1.0F);
}

/// Blends the linear `colour` into a square-root-encoded `texel`, and keeps its alpha.
void blend_light_texel(Rgba8& texel, glm::vec3 colour, float coverage) {
    const glm::vec3 blended = glm::clamp(glm::mix(decode_light_texel(texel), colour, coverage), 0.0F, 1.0F);
    texel = {Rgb8(glm::sqrt(blended) * 255.0F + 0.5F), texel.a};
}

/// Blends `codes`, in [0, 255], into `texel` with a separate coverage for each channel.
void blend_texel_codes(Rgba8& texel, glm::vec4 codes, glm::vec4 coverage) {
    texel = glm::mix(glm::vec4(texel), codes, coverage) + 0.5F;
}

/// Adds `offset_codes` to the shift and the tilt. The shift wraps around; the tilt is clamped before the poles.
void offset_orientation(glm::u16vec2& orientation, glm::vec2 offset_codes) {
    constexpr float kMaxTiltCodes = 1.4F * kAngleCodesPerRadian;
    const float tilt = orientation.y;
    const float min_tilt = std::min(tilt, kZeroAngleCode - kMaxTiltCodes);
    const float max_tilt = std::max(tilt, kZeroAngleCode + kMaxTiltCodes);
    orientation = glm::ivec2(orientation.x + static_cast<int>(offset_codes.x),
                             std::clamp(tilt + offset_codes.y, min_tilt, max_tilt));
}

/// Rotates the interior of an imprint uniformly, and its bevels by a further angle that depends on their direction.
/// `height` is in [-1, 1].
void emboss_orientation(glm::u16vec2& orientation, float coverage, glm::vec2 coverage_gradient, float height) {
    constexpr float kInteriorShiftRadians = 0.85F;
    constexpr glm::vec2 kBevelShiftRadians(1.1F, 0.6F);
    constexpr float kBevelTiltRadians = 0.5F;
    const float shift = kInteriorShiftRadians * coverage + kBevelShiftRadians.x * coverage_gradient.x +
                        kBevelShiftRadians.y * coverage_gradient.y;
    const float tilt = kBevelTiltRadians * coverage_gradient.y;
    offset_orientation(orientation, glm::vec2(shift, tilt) * height * kAngleCodesPerRadian);
}

/// Returns the red and blue chromaticities and the down-weighted log brightness of `pixel`, clamped to the scene.
glm::vec3 compute_colour_feature(const scene::TimelapseScene& scene, glm::ivec2 pixel) {
    // Keeps the chromaticity of dark pixels stable.
    constexpr float kBiasCodes = 40;
    constexpr float kBrightnessWeight = 0.12F;
    pixel = glm::clamp(pixel, glm::ivec2(0), glm::ivec2(to_vec2(scene.size())) - 1);
    const glm::vec3 codes =
        glm::vec3(scene.skylight(pixel.x, pixel.y)) + glm::vec3(scene.sunlight(pixel.x, pixel.y)) + kBiasCodes;
    const float sum = codes.r + codes.g + codes.b;
    return {codes.r / sum, codes.b / sum, kBrightnessWeight * std::log(sum)};
}

/// Attenuates the coverage in `raster`, which covers `area`, where the colour feature differs from its 3x3 mean at
/// the first point of `edit`.
void mask_by_colour_similarity(const scene::TimelapseScene& scene, const Edit& edit, const Rect& area,
                               Image<glm::vec4>& raster) {
    // The tolerance falls geometrically with the selectivity, from kMaxTolerance to kToleranceRatio times that.
    constexpr float kMaxTolerance = 0.25F;
    constexpr float kToleranceRatio = 0.1F;
    const float tolerance = kMaxTolerance * std::pow(kToleranceRatio, edit.colour_selectivity);
    const float full_coverage_distance = 0.4F * tolerance;
    const float zero_coverage_distance = 1.2F * tolerance;

    const glm::ivec2 seed = edit.points.front() * to_vec2(scene.size());
    glm::vec3 reference(0);
    for (int i = 0; i < 9; ++i) reference += compute_colour_feature(scene, seed + glm::ivec2(i % 3, i / 3) - 1) / 9.0F;
    parallel_for(raster.height(), [&](int y) {
        for (int x = 0; x < raster.width(); ++x) {
            const float distance =
                glm::distance(compute_colour_feature(scene, {area.left + x, area.top + y}), reference);
            raster(x, y).a *= 1 - glm::smoothstep(full_coverage_distance, zero_coverage_distance, distance);
        }
    });
}

template <typename Pixel>
void restore_area(const Image<Pixel>& original, Image<Pixel>& edited, const Rect& area) {
    for (int y = area.top; y < area.bottom; ++y) {
        std::ranges::copy(original.row(y).subspan(area.left, area.size().width), &edited(area.left, y));
    }
}

}  // namespace

WhitePoints estimate_white_points(const scene::TimelapseScene& scene) {
    return {estimate_white_point(scene.skylight, scene.skylight), estimate_white_point(scene.sunlight, scene.skylight)};
}

SurfacePlanes EditedPlanes::apply_edits(const EditList& edits) {
    if (edit_masks_.empty()) {
        if (edits.empty())
            return {scene_.skylight, scene_.sunlight, scene_.orientation, scene_.term_weights, edit_masks_};
        skylight_ = scene_.skylight;
        sunlight_ = scene_.sunlight;
        orientation_ = scene_.orientation;
        terms_ = scene_.term_weights;
        edit_masks_ = Image<Rgba8>(scene_.size(), Rgba8(0));
    }
    if (const Rect dirty = compute_dirty_rect(applied_edits_, edits, scene_.size()); !dirty.empty()) {
        restore_area(scene_.skylight, skylight_, dirty);
        restore_area(scene_.sunlight, sunlight_, dirty);
        restore_area(scene_.orientation, orientation_, dirty);
        restore_area(scene_.term_weights, terms_, dirty);
        for (int y = dirty.top; y < dirty.bottom; ++y)
            std::fill_n(&edit_masks_(dirty.left, y), dirty.size().width, Rgba8(0));
        for (const auto& edit : edits)
            apply_edit(*edit, intersect_rects(dirty, compute_edit_bounds(*edit, scene_.size())));
    }
    applied_edits_ = edits;
    return {skylight_, sunlight_, orientation_, terms_, edit_masks_};
}

void EditedPlanes::apply_edit(const Edit& edit, const Rect& area) {
    if (area.empty()) return;
    const int radius = compute_bevel_radius(scene_.size());
    const Rect padded_area = area.expand(radius);
    Image<glm::vec4> raster = rasterise_edit(edit, scene_.size(), padded_area);
    if (edit.colour_selectivity > 0) mask_by_colour_similarity(scene_, edit, padded_area, raster);
    parallel_for(area.size().height, [&](int row) {
        for (int column = 0; column < area.size().width; ++column) {
            const auto fetch_brush = [&](int dx, int dy) { return raster(column + radius + dx, row + radius + dy); };
            const glm::vec2 gradient(fetch_brush(radius, 0).a - fetch_brush(-radius, 0).a,
                                     fetch_brush(0, radius).a - fetch_brush(0, -radius).a);
            if (fetch_brush(0, 0).a > 0 || gradient != glm::vec2(0))
                paint_pixel(edit, area.left + column, area.top + row, fetch_brush(0, 0), gradient);
        }
    });
}

void EditedPlanes::paint_pixel(const Edit& edit, int x, int y, glm::vec4 brush, glm::vec2 coverage_gradient) {
    const bool is_eraser = edit.tool == EditTool::kEraser;
    const float coverage = brush.a;
    // The factors are premultiplied by the ground coverage.
    const glm::vec3 colour = glm::vec3(brush) * (1 - static_cast<float>(skylight_(x, y).a) / 255);
    const auto paint_light = [&](Image<Rgba8>& image, const Image<Rgba8>& original, glm::vec3 white_point) {
        blend_light_texel(image(x, y), is_eraser ? decode_light_texel(original(x, y)) : colour * white_point, coverage);
    };
    const auto paint_orientation = [&](float height) {
        if (!is_eraser) return emboss_orientation(orientation_(x, y), coverage, coverage_gradient, height);
        // The cast wraps the shift difference to the shorter arc.
        const glm::ivec2 offset = glm::ivec2(scene_.orientation(x, y)) - glm::ivec2(orientation_(x, y));
        offset_orientation(orientation_(x, y), glm::vec2(static_cast<std::int16_t>(offset.x), offset.y) * coverage);
    };
    const auto paint_masks = [&](glm::vec4 channel_mask, glm::vec4 values) {
        blend_texel_codes(edit_masks_(x, y), is_eraser ? glm::vec4(0) : values * 255.0F, channel_mask * coverage);
    };
    switch (edit.layer) {
        case EditLayer::kSurface:
            // The term weights were fitted to the original texture and would show through the paint, so they go to 0.
            for (int i = 0; i < 2; ++i) {
                const glm::vec4 codes =
                    is_eraser ? glm::vec4(scene_.term_weights(x, y)[i]) : glm::vec4(kZeroWeightCode);
                blend_texel_codes(terms_(x, y)[i], codes, glm::vec4(coverage));
            }
            if (edit.relief != 0) paint_orientation(edit.relief);
            paint_light(sunlight_, scene_.sunlight, white_points_.sunlight);
            [[fallthrough]];
        case EditLayer::kSkylight:
            return paint_light(skylight_, scene_.skylight, white_points_.skylight);
        case EditLayer::kSunlight:
            return paint_light(sunlight_, scene_.sunlight, white_points_.sunlight);
        case EditLayer::kShift:
            return paint_orientation(2 * edit.value - 1);
        case EditLayer::kLit:
            return paint_masks({1, 1, 0, 0}, {1, 0, 0, 0});
        case EditLayer::kShade:
            return paint_masks({1, 1, 0, 0}, {0, 1, 0, 0});
        case EditLayer::kGloss:
            return paint_masks({0, 0, 1, 0}, {0, 0, 1, 0});
        case EditLayer::kTime:
            return paint_masks({0, 0, 0, 1}, {0, 0, 0, edit.value});
    }
}

}  // namespace lume::render
