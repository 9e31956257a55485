#include "engine/scene/timelapse/serialisation.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "engine/core/error.h"
#include "engine/core/parallel.h"
#include "engine/media/video/clip_codec.h"
#include "engine/scene/limits.h"
#include "engine/scene/timelapse/texture_planes.h"

namespace lume::scene {
namespace {

/// The dimensions in the manifest, which are validated before any plane is allocated. The field names are the
/// manifest's keys.
struct TimelapseLayout {
    int width = 0;
    int height = 0;
    int frames = 0;
    /// The last frame of each shadow span.
    std::vector<int> span_ends;
    int sky_width = 0;
    int sky_height = 0;
    /// The number of sky images.
    int sky_pictures = 0;
    /// Whether the scene has residual JPEGs.
    bool has_detail = false;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimelapseLayout, width, height, frames, span_ends, sky_width, sky_height,
                                   sky_pictures, has_detail)

void validate_layout(const TimelapseLayout& layout) {
    const auto is_in_range = [](int value, int min_value, int max_value) {
        return value >= min_value && value <= max_value;
    };
    require_valid(is_in_range(layout.width, 1, kMaxSceneDimension) && is_in_range(layout.height, 1, kMaxSceneDimension),
                  "invalid image size {}x{}", layout.width, layout.height);
    require_valid(is_in_range(layout.frames, 1, kMaxSceneFrameCount), "invalid frame count {}", layout.frames);
    const auto& ends = layout.span_ends;
    require_valid(!ends.empty() && ends.front() >= 0 && ends.back() == layout.frames - 1 &&
                      std::ranges::adjacent_find(ends, std::greater_equal()) == ends.end() &&
                      ends.size() * Size{layout.width, layout.height}.area() <= kMaxShadowTexels,
                  "invalid shadow spans: their ends must increase to frame {}, with at most {} texels in total",
                  layout.frames - 1, kMaxShadowTexels);
    const int min_sky_dimension = layout.sky_pictures > 0 ? 1 : 0;
    require_valid(is_in_range(layout.sky_pictures, 0, layout.frames) &&
                      is_in_range(layout.sky_width, min_sky_dimension, kMaxSceneDimension) &&
                      is_in_range(layout.sky_height, min_sky_dimension, kMaxSceneDimension) &&
                      layout.sky_pictures * Size{layout.sky_width, layout.sky_height}.area() <= kMaxSkyTexels,
                  "invalid sky size: {} images of {}x{}", layout.sky_pictures, layout.sky_width, layout.sky_height);
}

/// Calls `visit` on each float of the FrameLight `light`, in file order.
template <typename Light, typename Visit>
void visit_curve_values(Light& light, Visit visit) {
    const auto visit_colour = [&](auto& rgb) {
        for (int channel = 0; channel < 3; ++channel) visit(rgb[channel]);
    };
    visit_colour(light.sky);
    visit_colour(light.sun);
    visit_colour(light.exposure);
    for (auto& term : light.term_colours) visit_colour(term);
    visit(light.sun_position.hour_angle);
    visit(light.sun_position.declination);
}
constexpr int kCurveValuesPerFrame = 3 * (3 + shared::kTermCount) + 2;

void validate_value_ranges(const TimelapseScene& scene) {
    // The bound is far above any real value, and low enough that no product in a shader overflows. It also rejects NaN.
    const auto require_bounded = [](double value) {
        require_valid(std::abs(value) < 1e6, "invalid value {} in the basis curves", value);
    };
    for (const FrameLight& light : scene.frames) {
        visit_curve_values(light, require_bounded);
        require_bounded(light.clock_seconds * 1e-6);
        require_valid(std::min({light.exposure.r, light.exposure.g, light.exposure.b}) > 1e-6F,
                      "invalid exposure ({}, {}, {})", light.exposure.r, light.exposure.g, light.exposure.b);
    }
    std::ranges::for_each(scene.lobe, require_bounded);
    require_bounded(scene.radians_per_frame);
    require_bounded(scene.fit_summary.relative_rms_error);
    require_valid(std::abs(scene.latitude_degrees) <= 90, "invalid latitude {}", scene.latitude_degrees);
    require_valid(scene.sky.height_fraction > 1e-5F && scene.sky.height_fraction <= 2, "invalid sky height fraction {}",
                  scene.sky.height_fraction);
}

TimelapseLayout make_layout(const TimelapseScene& scene) {
    const Size size = scene.size();
    const Size sky_size = scene.sky.images.empty() ? Size{} : scene.sky.images.front().size();
    TimelapseLayout layout{size.width,
                           size.height,
                           scene.frame_count(),
                           {},
                           sky_size.width,
                           sky_size.height,
                           static_cast<int>(scene.sky.images.size()),
                           !scene.residual_jpegs.empty()};
    require_valid(
        scene.sunlight.size() == size && scene.orientation.size() == size && scene.term_weights.size() == size,
        "invalid texture size: expected {}x{}", size.width, size.height);
    require_valid(scene.residual_jpegs.empty() || scene.residual_jpegs.size() == scene.frames.size(),
                  "invalid residual image count {} for {} frames", scene.residual_jpegs.size(), scene.frames.size());
    for (const ShadowSpan& span : scene.shadow_spans) {
        const int first_frame = layout.span_ends.empty() ? 0 : layout.span_ends.back() + 1;
        require_valid(span.intervals.size() == size && span.first_frame == first_frame,
                      "invalid shadow span: expected {}x{} texels from frame {}", size.width, size.height, first_frame);
        layout.span_ends.push_back(span.last_frame);
    }
    return layout;
}

/// Packs the basis curves into a plane with one column per frame. The top half of the rows holds the high 16 bits of
/// each float, and the bottom half the low 16 bits.
Plane pack_curves(const TimelapseScene& scene) {
    Plane plane({scene.frame_count(), 2 * kCurveValuesPerFrame});
    for (int frame = 0; frame < scene.frame_count(); ++frame) {
        int row = 0;
        visit_curve_values(scene.frames[frame], [&](float value) {
            const auto bits = std::bit_cast<std::uint32_t>(value);
            plane(frame, row) = static_cast<std::uint16_t>(bits >> 16);
            plane(frame, kCurveValuesPerFrame + row++) = static_cast<std::uint16_t>(bits);
        });
    }
    return plane;
}

std::vector<FrameLight> unpack_curves(const Plane& plane) {
    std::vector<FrameLight> frames(plane.width());
    for (int frame = 0; frame < plane.width(); ++frame) {
        int row = 0;
        visit_curve_values(frames[frame], [&](float& value) {
            value =
                std::bit_cast<float>(std::uint32_t{plane(frame, row)} << 16 | plane(frame, kCurveValuesPerFrame + row));
            ++row;
        });
    }
    return frames;
}

/// Encodes the sky images as H.264 at the constant rate factor kMinCrf. If that exceeds kMaxBytesPerPixel of the scene,
/// so that the sky would dominate the file size, they are encoded again for about 1 byte per pixel.
Bytes encode_sky_clip(const TimelapseScene& scene) {
    constexpr float kMinCrf = 17;
    constexpr float kMaxCrf = 30;
    constexpr float kCrfStepPerHalving = 6;
    constexpr float kMaxBytesPerPixel = 1.3F;
    Bytes clip = media::encode_clip(scene.sky.images, kMinCrf);
    const float bytes_per_pixel = static_cast<float>(clip.size()) / static_cast<float>(scene.size().area());
    if (bytes_per_pixel < kMaxBytesPerPixel) return clip;
    return media::encode_clip(scene.sky.images,
                              std::min(kMinCrf + kCrfStepPerHalving * std::log2(bytes_per_pixel), kMaxCrf));
}

std::string format_residual_part_name(int frame) {
    return std::format("detail/{:06}.jpg", frame);
}

}  // namespace

nlohmann::json write_scene_parts(const TimelapseScene& scene, Archive& archive) {
    const TimelapseLayout layout = make_layout(scene);
    validate_layout(layout);
    validate_value_ranges(scene);
    parallel_for(2, [&](int job_index) {
        if (job_index == 0 && layout.sky_pictures > 0) archive.add_part("sky.h264", encode_sky_clip(scene));
        if (job_index == 1) write_textures(scene, archive);
    });
    archive.add_part("curves", pack_curves(scene));
    for (int frame = 0; frame < std::ssize(scene.residual_jpegs); ++frame)
        archive.add_part(format_residual_part_name(frame), scene.residual_jpegs[frame]);

    nlohmann::json manifest = layout;
    manifest.update({{"kind", kTimelapseKind},
                     {"sky_height_share", scene.sky.height_fraction},
                     {"lobe", scene.lobe},
                     {"radians_per_frame", scene.radians_per_frame},
                     {"latitude", scene.latitude_degrees},
                     {"has_place", scene.has_location},
                     {"has_true_normals", scene.has_measured_normals},
                     {"error", scene.fit_summary.relative_rms_error},
                     {"warnings", scene.fit_summary.warnings}});
    if (scene.has_timestamps) {
        for (const FrameLight& light : scene.frames) manifest["clock_seconds"].push_back(light.clock_seconds);
    }
    return manifest;
}

TimelapseScene read_timelapse_scene(const Archive& archive, const nlohmann::json& manifest) {
    const TimelapseLayout layout = manifest;
    validate_layout(layout);

    TimelapseScene scene;
    scene.frames = unpack_curves(archive.read_plane("curves", {layout.frames, 2 * kCurveValuesPerFrame}));
    scene.sky.height_fraction = manifest.at("sky_height_share");
    scene.lobe = manifest.at("lobe");
    scene.radians_per_frame = manifest.at("radians_per_frame");
    scene.latitude_degrees = manifest.at("latitude");
    scene.has_location = manifest.at("has_place");
    scene.has_measured_normals = manifest.at("has_true_normals");
    scene.fit_summary = {manifest.at("error"), manifest.at("warnings")};
    scene.has_timestamps = manifest.contains("clock_seconds");
    for (int frame = 0; frame < layout.frames; ++frame) {
        if (scene.has_timestamps) scene.frames[frame].clock_seconds = manifest["clock_seconds"].at(frame);
        if (layout.has_detail) scene.residual_jpegs.push_back(archive.get_part(format_residual_part_name(frame)));
    }
    validate_value_ranges(scene);

    for (const int last_frame : layout.span_ends) {
        scene.shadow_spans.push_back(
            {scene.shadow_spans.empty() ? 0 : scene.shadow_spans.back().last_frame + 1, last_frame, {}});
    }
    parallel_for(2, [&](int job_index) {
        if (job_index == 0 && layout.sky_pictures > 0) {
            scene.sky.images = media::decode_clip(archive.get_part("sky.h264"), {layout.sky_width, layout.sky_height},
                                                  layout.sky_pictures);
        }
        if (job_index == 1) read_textures(archive, {layout.width, layout.height}, scene);
    });
    return scene;
}

}  // namespace lume::scene
