#pragma once

#include <filesystem>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <vector>

#include "engine/core/image.h"

namespace lume::render {

enum class EditTool { kBrush, kEraser, kDecal, kArea };

/// The factor or mask that an edit modifies. The surface layer is both the skylight and the sunlight image; the lit
/// and shade layers force the sun visibility to 1 and 0; the time layer is the time of painted slices.
enum class EditLayer { kSurface, kSkylight, kSunlight, kShift, kLit, kShade, kGloss, kTime };

/// One stroke, decal or polygonal area. Positions are normalised image coordinates (0 to 1, y down) and lengths are
/// fractions of the image height, so an edit stays valid when the footage is analysed again at another resolution.
struct Edit {
    EditTool tool = EditTool::kBrush;
    EditLayer layer = EditLayer::kSurface;
    /// A stroke's polyline, a decal's centre, or an area's vertices.
    std::vector<glm::vec2> points;
    /// Half a stroke's width, or half a decal's height.
    float radius = 0.03F;
    /// Fraction of `radius` that has full coverage.
    float hardness = 0.7F;
    float opacity = 1;
    /// sRGB-encoded. For a decal it multiplies `decal_image`.
    glm::vec3 colour{1};
    /// In [0, 1]. On the time layer, the slice time; on the shift layer, the emboss height, where 0.5 is flat.
    float value = 1;
    /// In [0, 1]: how strictly coverage is limited to surfaces of the colour under the first point. 0 is no limit.
    float colour_selectivity = 0;
    /// In [-1, 1], on the surface layer: the height with which the edit is also embossed into the shift map.
    float relief = 0;
    /// Clockwise rotation of a decal.
    float rotation_degrees = 0;
    /// Vertical shear of a decal, as on a wall seen obliquely: the rise of its top edge per unit to the right.
    float slant = 0;
    std::filesystem::path decal_path;
    /// The decoded content of `decal_path`.
    std::shared_ptr<const Image<Rgba8>> decal_image;

    friend bool operator==(const Edit&, const Edit&) = default;
};

/// Edits in order of application. The elements are immutable, so lists are copied and compared by pointer.
using EditList = std::vector<std::shared_ptr<const Edit>>;

}  // namespace lume::render
