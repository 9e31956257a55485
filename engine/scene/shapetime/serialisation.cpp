#include "engine/scene/shapetime/serialisation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <functional>
#include <nlohmann/json.hpp>

#include "engine/core/error.h"
#include "engine/core/parallel.h"
#include "engine/scene/limits.h"

namespace lume::scene {

void to_json(nlohmann::json& json, const LayerSource& source) {
    json = {{"frame", source.frame_index}, {"name", source.name}};
}

void from_json(const nlohmann::json& json, LayerSource& source) {
    json.at("frame").get_to(source.frame_index);
    json.at("name").get_to(source.name);
}

namespace {

/// The scene's metadata, which is validated before any plane is allocated. The field names are the manifest's keys.
struct ShapeManifest {
    int width = 0;
    int height = 0;
    int frames = 0;
    std::vector<LayerSource> sources;
    /// RGB gains, indexed by view and then by layer.
    std::vector<std::vector<std::array<float, 3>>> gains;
    float disparity_origin = 0;
    float disparity_step = 0;
    /// ShapeScene::subject_disparity_range.
    float subject_depth = 0;
    float subject_disparity = 0;
    /// ShapeScene::depth_per_disparity.
    float relief = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShapeManifest, width, height, frames, sources, gains, disparity_origin,
                                   disparity_step, subject_depth, subject_disparity, relief)

void validate_manifest(const ShapeManifest& manifest) {
    constexpr float kMinScale = 1e-6F;
    constexpr float kMaxMagnitude = 1e6F;
    const auto is_valid_scale = [](float value) { return value > kMinScale && value < kMaxMagnitude; };
    require_valid(std::min(manifest.width, manifest.height) >= 1 &&
                      std::max(manifest.width, manifest.height) <= kMaxSceneDimension,
                  "invalid image size {}x{}", manifest.width, manifest.height);
    require_valid(manifest.frames >= 1 && manifest.frames <= settings::kMaxShapeLayerCount &&
                      std::ssize(manifest.sources) == manifest.frames,
                  "invalid layer count {}, with {} sources", manifest.frames, manifest.sources.size());
    require_valid(manifest.gains.size() == 1 || manifest.gains.size() == 2, "invalid view count {}",
                  manifest.gains.size());
    require_valid(
        manifest.gains.size() * manifest.frames * Size{manifest.width, manifest.height}.area() <= kMaxShapeTexels,
        "invalid total size: the layers exceed {} texels", kMaxShapeTexels);
    for (const auto& view : manifest.gains) {
        require_valid(std::ssize(view) == manifest.frames, "invalid gain count {} for {} layers", view.size(),
                      manifest.frames);
        for (const auto& gain : view)
            require_valid(std::ranges::all_of(gain, is_valid_scale), "invalid exposure gain ({}, {}, {})", gain[0],
                          gain[1], gain[2]);
    }
    require_valid(
        std::abs(manifest.disparity_origin) + std::abs(manifest.subject_disparity) < kMaxMagnitude &&
            is_valid_scale(manifest.disparity_step) && is_valid_scale(manifest.subject_depth) &&
            is_valid_scale(manifest.relief),
        "invalid disparity scale: origin {}, step {}, subject disparity {}, subject range {}, depth per disparity {}",
        manifest.disparity_origin, manifest.disparity_step, manifest.subject_disparity, manifest.subject_depth,
        manifest.relief);
}

void validate_layer_planes(const ShapeScene& scene) {
    const Size size = scene.size();
    for (const ShapeView& view : scene.views) {
        for (const ShapeLayer& layer : view.layers) {
            require_valid(layer.image.size() == size && layer.disparity.size() == size && layer.sigma.size() == size,
                          "invalid layer size: expected {}x{}", size.width, size.height);
        }
        for (const LayerAssignment& assignment : view.assignments) {
            require_valid(assignment.size() == size && std::ranges::max(assignment.pixels()) < scene.frame_count(),
                          "invalid layer assignment: expected {}x{} indices less than {}", size.width, size.height,
                          scene.frame_count());
        }
    }
}

std::string format_part_name(int view_index, std::string_view part) {
    return std::format("{}/{}", view_index == 0 ? "left" : "right", part);
}

std::string format_part_name(int view_index, int layer_index, std::string_view part) {
    return format_part_name(view_index, std::format("{:02}/{}", layer_index, part));
}

/// Indexed by settings::ShapeOrder.
constexpr std::array kAssignmentPartNames{"layers-front", "layers-back"};

Plane widen_to_plane(const Image<std::uint8_t>& plane) {
    return map_pixels(plane, [](std::uint8_t value) -> std::uint16_t { return value; });
}

Image<std::uint8_t> narrow_to_bytes(const Plane& plane) {
    return map_pixels(plane, [](std::uint16_t value) { return static_cast<std::uint8_t>(value); });
}

void write_layer(const ShapeLayer& layer, int view_index, int layer_index, Archive& archive) {
    const auto extract_plane = [&](auto get_channel) {
        return map_pixels(layer.image, [&](Rgba8 pixel) { return static_cast<std::uint16_t>(get_channel(pixel)); });
    };
    // Red and blue correlate with green, so they are stored as differences from it. The bias of 256 keeps the
    // differences positive, and vanishes when read_layer() truncates to 8 bits.
    const std::array<std::pair<std::string_view, std::function<Plane()>>, 6> parts{{
        {"green", [&] { return extract_plane([](Rgba8 pixel) { return pixel.g; }); }},
        {"red", [&] { return extract_plane([](Rgba8 pixel) { return 256 + pixel.r - pixel.g; }); }},
        {"blue", [&] { return extract_plane([](Rgba8 pixel) { return 256 + pixel.b - pixel.g; }); }},
        {"subject", [&] { return extract_plane([](Rgba8 pixel) { return pixel.a; }); }},
        {"disparity", [&] { return layer.disparity; }},
        {"sigma", [&] { return widen_to_plane(layer.sigma); }},
    }};
    parallel_for(parts.size(), [&](int i) {
        archive.add_part(format_part_name(view_index, layer_index, parts[i].first), parts[i].second());
    });
}

ShapeLayer read_layer(const Archive& archive, int view_index, int layer_index, Size size) {
    const auto read_part = [&](std::string_view part) {
        return archive.read_plane(format_part_name(view_index, layer_index, part), size);
    };
    const std::array channels{read_part("red"), read_part("green"), read_part("blue"), read_part("subject")};
    ShapeLayer layer{Image<Rgba8>(size), read_part("disparity"), narrow_to_bytes(read_part("sigma"))};
    for (std::size_t i = 0; i < size.area(); ++i) {
        const int green = channels[1][i];
        layer.image[i] = Rgba8(channels[0][i] + green, green, channels[2][i] + green, channels[3][i]);
    }
    return layer;
}

}  // namespace

nlohmann::json write_scene_parts(const ShapeScene& scene, Archive& archive) {
    require_valid(!scene.views.empty() && !scene.views[0].layers.empty(), "invalid layer count 0");
    const int layer_count = scene.frame_count();
    ShapeManifest manifest{scene.size().width,
                           scene.size().height,
                           layer_count,
                           scene.sources,
                           {},
                           scene.disparity_origin,
                           scene.disparity_step,
                           scene.subject_disparity_range,
                           scene.subject_disparity,
                           scene.depth_per_disparity};
    for (const ShapeView& view : scene.views) {
        auto& gains = manifest.gains.emplace_back();
        for (const ShapeLayer& layer : view.layers) gains.push_back({layer.gain.r, layer.gain.g, layer.gain.b});
    }
    validate_manifest(manifest);
    validate_layer_planes(scene);
    for (int view_index = 0; view_index < std::ssize(scene.views); ++view_index) {
        parallel_for(layer_count + 2, [&](int i) {
            if (i < layer_count) return write_layer(scene.views[view_index].layers[i], view_index, i, archive);
            archive.add_part(format_part_name(view_index, kAssignmentPartNames[i - layer_count]),
                             widen_to_plane(scene.views[view_index].assignments[i - layer_count]));
        });
    }
    nlohmann::json json = manifest;
    json["kind"] = kShapeKind;
    return json;
}

ShapeScene read_shape_scene(const Archive& archive, const nlohmann::json& manifest_json) {
    const auto manifest = manifest_json.get<ShapeManifest>();
    validate_manifest(manifest);
    const Size size{manifest.width, manifest.height};
    ShapeScene scene{{},
                     manifest.sources,
                     manifest.disparity_origin,
                     manifest.disparity_step,
                     manifest.subject_depth,
                     manifest.subject_disparity,
                     manifest.relief};
    for (int view_index = 0; view_index < std::ssize(manifest.gains); ++view_index) {
        ShapeView& view = scene.views.emplace_back(std::vector<ShapeLayer>(manifest.frames));
        parallel_for(manifest.frames + 2, [&](int i) {
            if (i >= manifest.frames) {
                view.assignments[i - manifest.frames] = narrow_to_bytes(
                    archive.read_plane(format_part_name(view_index, kAssignmentPartNames[i - manifest.frames]), size));
                return;
            }
            view.layers[i] = read_layer(archive, view_index, i, size);
            view.layers[i].gain = {manifest.gains[view_index][i][0], manifest.gains[view_index][i][1],
                                   manifest.gains[view_index][i][2]};
        });
    }
    validate_layer_planes(scene);
    return scene;
}

}  // namespace lume::scene
