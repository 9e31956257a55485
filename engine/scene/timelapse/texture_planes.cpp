#include "engine/scene/timelapse/texture_planes.h"

#include <format>

#include "engine/core/parallel.h"

namespace lume::scene {
namespace {

// Each layout defines how the texels of one texture map to 16-bit planes, which are stored as the parts NAME-0,
// NAME-1, and so on.

struct LightPlaneLayout {
    using Texel = Rgba8;
    static constexpr int kPlaneCount = 4;
    /// Red and blue correlate with green, so they are stored as differences from it, biased by 256.
    static int extract_sample(Texel texel, int plane_index) {
        return plane_index % 2 == 0 ? texel[plane_index] - texel.g + 256 : texel[plane_index];
    }
    static Texel assemble_texel(const std::array<int, kPlaneCount>& samples) {
        return {samples[0] + samples[1] - 256, samples[1], samples[2] + samples[1] - 256, samples[3]};
    }
};

struct OrientationPlaneLayout {
    using Texel = glm::u16vec2;
    static constexpr int kPlaneCount = 2;
    static int extract_sample(Texel texel, int plane_index) { return texel[plane_index]; }
    static Texel assemble_texel(const std::array<int, kPlaneCount>& samples) { return {samples[0], samples[1]}; }
};

struct TermPlaneLayout {
    using Texel = TermWeightCodes;
    static constexpr int kPlaneCount = shared::kTermCount;
    static int extract_sample(const Texel& texel, int plane_index) { return texel[plane_index / 4][plane_index % 4]; }
    static Texel assemble_texel(const std::array<int, kPlaneCount>& samples) {
        return {Rgba8(samples[0], samples[1], samples[2], samples[3]),
                Rgba8(samples[4], samples[5], samples[6], samples[7])};
    }
};

/// One plane for the 12-bit time of each edge, then one for the 4-bit softness code of each.
struct ShadowPlaneLayout {
    using Texel = SunlitIntervals;
    static constexpr int kPlaneCount = 2 * shared::kShadowEdgeCount;
    static int extract_sample(Texel texel, int plane_index) {
        const auto edge_code = static_cast<int>(get_edge_code(texel, plane_index % shared::kShadowEdgeCount));
        return plane_index < shared::kShadowEdgeCount ? edge_code >> 4 : edge_code & 15;
    }
    static Texel assemble_texel(const std::array<int, kPlaneCount>& samples) {
        Texel texel(0);
        for (int index = 0; index < shared::kShadowEdgeCount; ++index) {
            set_edge_code(texel, index,
                          (samples[index] & 0xFFF) << 4 | (samples[index + shared::kShadowEdgeCount] & 15));
        }
        return texel;
    }
};

template <typename PlaneLayout>
void write_texture(Archive& archive, const std::string& name, const Image<typename PlaneLayout::Texel>& texture) {
    parallel_for(PlaneLayout::kPlaneCount, [&](int plane_index) {
        archive.add_part(std::format("{}-{}", name, plane_index), map_pixels(texture, [&](const auto& texel) {
                             return static_cast<std::uint16_t>(PlaneLayout::extract_sample(texel, plane_index));
                         }));
    });
}

template <typename PlaneLayout>
Image<typename PlaneLayout::Texel> read_texture(const Archive& archive, const std::string& name, Size size) {
    std::array<Plane, PlaneLayout::kPlaneCount> planes;
    parallel_for(PlaneLayout::kPlaneCount, [&](int plane_index) {
        planes[plane_index] = archive.read_plane(std::format("{}-{}", name, plane_index), size);
    });
    Image<typename PlaneLayout::Texel> texture(size);
    parallel_for(size.height, [&](int y) {
        std::array<int, PlaneLayout::kPlaneCount> values{};
        for (int x = 0; x < size.width; ++x) {
            for (int plane_index = 0; plane_index < PlaneLayout::kPlaneCount; ++plane_index)
                values[plane_index] = planes[plane_index](x, y);
            texture(x, y) = PlaneLayout::assemble_texel(values);
        }
    });
    return texture;
}

std::string format_span_part_name(std::size_t index) {
    return std::format("shadows-{}", index);
}

}  // namespace

void write_textures(const TimelapseScene& scene, Archive& archive) {
    write_texture<LightPlaneLayout>(archive, "skylight", scene.skylight);
    write_texture<LightPlaneLayout>(archive, "sunlight", scene.sunlight);
    write_texture<OrientationPlaneLayout>(archive, "orientation", scene.orientation);
    write_texture<TermPlaneLayout>(archive, "terms", scene.term_weights);
    for (std::size_t i = 0; i < scene.shadow_spans.size(); ++i) {
        write_texture<ShadowPlaneLayout>(archive, format_span_part_name(i), scene.shadow_spans[i].intervals);
    }
}

void read_textures(const Archive& archive, Size size, TimelapseScene& scene) {
    scene.skylight = read_texture<LightPlaneLayout>(archive, "skylight", size);
    scene.sunlight = read_texture<LightPlaneLayout>(archive, "sunlight", size);
    scene.orientation = read_texture<OrientationPlaneLayout>(archive, "orientation", size);
    scene.term_weights = read_texture<TermPlaneLayout>(archive, "terms", size);
    for (std::size_t i = 0; i < scene.shadow_spans.size(); ++i) {
        scene.shadow_spans[i].intervals = read_texture<ShadowPlaneLayout>(archive, format_span_part_name(i), size);
    }
}

}  // namespace lume::scene
