#include "engine/scene/timelapse/layer_export.h"

#include <format>

#include "engine/media/image/image_io.h"
#include "engine/scene/timelapse/sampling.h"
#include "shaders/shared/colour.h"

namespace lume::scene {
namespace {

/// Returns the image of `function(surface_factors)` for each pixel of `scene`.
template <typename Function>
auto map_surfaces(const TimelapseScene& scene, Function function) {
    Image<decltype(function(shared::SurfaceFactors{}))> result(scene.size());
    for (int y = 0; y < result.height(); ++y) {
        for (int x = 0; x < result.width(); ++x) result(x, y) = function(decode_surface_factors(scene, x, y));
    }
    return result;
}

/// Encodes the skylight or sunlight image as a 16-bit sRGB PNG.
Bytes encode_light_png(const TimelapseScene& scene, glm::vec3 shared::SurfaceFactors::* factor) {
    return media::encode_png(map_surfaces(scene, [&](const shared::SurfaceFactors& surface) {
        return media::Rgb16(shared::srgb_from_linear(surface.*factor) * 65535.0F + 0.5F);
    }));
}

Bytes encode_curves_csv(const TimelapseScene& scene) {
    std::string text =
        "frame,hour_angle_degrees,declination_degrees,sky_r,sky_g,sky_b,sun_r,sun_g,sun_b,exposure_r,exposure_g,"
        "exposure_b\n";
    for (int frame = 0; frame < scene.frame_count(); ++frame) {
        const FrameLight& light = scene.frames[frame];
        text += std::format("{},{:.3f},{:.3f}", frame, glm::degrees(light.sun_position.hour_angle),
                            glm::degrees(light.sun_position.declination));
        for (const glm::vec3 colour : {light.sky, light.sun, light.exposure})
            text += std::format(",{:.5g},{:.5g},{:.5g}", colour.r, colour.g, colour.b);
        text += '\n';
    }
    return {text.begin(), text.end()};
}

Bytes encode_lobe_csv(const TimelapseScene& scene) {
    std::string text = "degrees_from_peak,sunlight\n";
    for (int degrees = -180; degrees <= 180; degrees += 3) {
        text += std::format("{},{:.5g}\n", degrees,
                            std::max(sample_lobe(scene, glm::radians(static_cast<float>(degrees)), 0), 0.0F));
    }
    return {text.begin(), text.end()};
}

/// Encodes the shift map as a PFM of the fractional frame index at which each pixel's sunlight peaks.
Bytes encode_shift_map(const TimelapseScene& scene) {
    // Shifts are periodic, so each is unwrapped to within pi of a reference in the middle of the first day.
    // `reference_offset` is the reference's hour angle relative to frame 0, in radians.
    const float first_hour_angle = scene.frames.front().sun_position.hour_angle;
    const float reference_offset = std::min(scene.radians_per_frame * static_cast<float>(scene.frame_count() - 1) / 2,
                                            std::fmod(4 * shared::kPi - first_hour_angle, 2 * shared::kPi));
    return media::encode_pfm(map_surfaces(scene, [&](const shared::SurfaceFactors& surface) {
        return (reference_offset +
                std::remainder(surface.shift - first_hour_angle - reference_offset, 2 * shared::kPi)) /
               scene.radians_per_frame;
    }));
}

/// Encodes the (east, north, up) unit normals as a PFM. Sky pixels are zero.
Bytes encode_normal_map(const TimelapseScene& scene) {
    const float latitude = glm::radians(scene.latitude_degrees);
    return media::encode_pfm(map_surfaces(scene, [&](const shared::SurfaceFactors& surface) {
        return surface.sky_mask < 1 ? shared::enu_from_equatorial(surface.shift, surface.tilt, latitude) : glm::vec3(0);
    }));
}

}  // namespace

std::vector<ExportedLayer> list_exported_layers(const TimelapseScene& scene) {
    return {{"sky-mask.png",
             [&] { return media::encode_png(map_pixels(scene.skylight, [](Rgba8 texel) { return texel.a; })); }},
            {"skylight.png", [&] { return encode_light_png(scene, &shared::SurfaceFactors::skylight); }},
            {"sunlight.png", [&] { return encode_light_png(scene, &shared::SurfaceFactors::sunlight); }},
            {"shift.pfm", [&] { return encode_shift_map(scene); }},
            {"normals.pfm", [&] { return encode_normal_map(scene); }},
            {"curves.csv", [&] { return encode_curves_csv(scene); }},
            {"sun-curve.csv", [&] { return encode_lobe_csv(scene); }}};
}

}  // namespace lume::scene
