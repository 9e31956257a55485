#include "engine/scene/shapetime/layer_export.h"

#include <format>

#include "engine/media/image/image_io.h"

namespace lume::scene {

std::vector<ExportedLayer> list_exported_layers(const ShapeScene& scene) {
    std::vector<ExportedLayer> files;
    for (std::size_t view_index = 0; view_index < scene.views.size(); ++view_index) {
        const ShapeView& view = scene.views[view_index];
        const std::string prefix = view_index == 0 ? "" : "right-";
        files.emplace_back(prefix + "layers-front.png", [&] {
            return media::encode_png(view.assignments[static_cast<int>(settings::ShapeOrder::kFront)]);
        });
        files.emplace_back(prefix + "layers-back.png", [&] {
            return media::encode_png(view.assignments[static_cast<int>(settings::ShapeOrder::kBack)]);
        });
        for (std::size_t i = 0; i < view.layers.size(); ++i) {
            const ShapeLayer& layer = view.layers[i];
            const auto format_name = [&](std::string_view stem, std::string_view extension) {
                return std::format("{}{}-{:02}.{}", prefix, stem, i, extension);
            };
            files.emplace_back(format_name("picture", "png"), [&] {
                return media::encode_png(map_pixels(layer.image, [](Rgba8 pixel) { return Rgb8(pixel); }));
            });
            files.emplace_back(format_name("mask", "png"),
                               [&] { return media::encode_png(layer.extract_subject_mask()); });
            files.emplace_back(format_name("disparity", "pfm"), [&] {
                return media::encode_pfm(
                    map_pixels(layer.disparity, [&](std::uint16_t code) { return scene.decode_disparity(code); }));
            });
            files.emplace_back(format_name("sigma", "pfm"),
                               [&] { return media::encode_pfm(map_pixels(layer.sigma, decode_sigma)); });
        }
    }
    return files;
}

}  // namespace lume::scene
