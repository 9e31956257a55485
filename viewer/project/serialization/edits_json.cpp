#include "viewer/project/serialization/edits_json.h"

#include <array>
#include <format>
#include <map>
#include <memory>
#include <utility>

#include "engine/media/image/image_io.h"
#include "viewer/project/serialization/path_json.h"

namespace lume::project {
namespace {

/// In normalised image coordinates. Points may lie outside the image.
constexpr settings::ValueRange kPointCoordinateRange{-4, 5};

/// In the order of render::EditTool and render::EditLayer.
constexpr std::array<std::string_view, 4> kEditToolNames{"brush", "eraser", "decal", "area"};
constexpr std::array<std::string_view, 8> kEditLayerNames{"surface", "skylight", "sunlight", "shift",
                                                          "lit",     "shade",    "gloss",    "time"};
const settings::Setting kColourField{.type = settings::SettingType::kColour};

struct NumberField {
    std::string_view key;
    float render::Edit::* member;
    settings::ValueRange range;
};
constexpr std::array<NumberField, 8> kNumberFields{{{"radius", &render::Edit::radius, {0.0001, 2}},
                                                    {"hardness", &render::Edit::hardness, {0, 1}},
                                                    {"opacity", &render::Edit::opacity, {0, 1}},
                                                    {"value", &render::Edit::value, {0, 1}},
                                                    {"cling", &render::Edit::colour_selectivity, {0, 1}},
                                                    {"relief", &render::Edit::relief, {-1, 1}},
                                                    {"slant", &render::Edit::slant, {-1, 1}},
                                                    {"degrees", &render::Edit::rotation_degrees, {-360, 360}}}};

/// The double with the same shortest decimal form as `value`, so that 0.1F is written as 0.1, not 0.10000000149.
double to_shortest_double(float value) {
    return std::stod(std::format("{}", value));
}

using DecalImageCache = std::map<std::filesystem::path, std::shared_ptr<const Image<Rgba8>>>;

render::Edit decode_edit(const JsonCursor& cursor, const std::filesystem::path& directory,
                         DecalImageCache& decal_images) {
    std::vector<std::string_view> allowed_keys{"tool", "layer", "points", "colour", "picture"};
    for (const NumberField& field : kNumberFields) allowed_keys.push_back(field.key);
    cursor.validate_keys(allowed_keys);
    render::Edit edit{.tool = cursor["tool"].get_enum<render::EditTool>(kEditToolNames),
                      .layer = cursor["layer"].get_enum<render::EditLayer>(kEditLayerNames)};
    for (const NumberField& field : kNumberFields) {
        if (const auto number = cursor.find_member(field.key)) edit.*field.member = number->get_number(field.range);
    }
    if (const auto colour = cursor.find_member("colour"))
        edit.colour = std::get<glm::vec3>(colour->to_setting_value(kColourField));
    for (const JsonCursor& point : cursor["points"].get_items()) {
        const std::vector<JsonCursor> coordinates = point.get_items();
        if (coordinates.size() != 2) throw point.make_error("must be [x, y]");
        edit.points.emplace_back(coordinates[0].get_number(kPointCoordinateRange),
                                 coordinates[1].get_number(kPointCoordinateRange));
    }
    if (edit.points.empty()) throw cursor["points"].make_error("needs at least one point");
    if (edit.tool == render::EditTool::kDecal) {
        edit.decal_path = (directory / decode_path(cursor["picture"])).lexically_normal();
        auto& image = decal_images[edit.decal_path];
        if (!image) image = std::make_shared<const Image<Rgba8>>(media::read_image_with_alpha(edit.decal_path));
        edit.decal_image = image;
    }
    return edit;
}

}  // namespace

Json encode_edit(const render::Edit& edit, const std::filesystem::path& directory) {
    const render::Edit defaults;
    Json json{{"tool", kEditToolNames[std::to_underlying(edit.tool)]},
              {"layer", kEditLayerNames[std::to_underlying(edit.layer)]}};
    if (edit.tool == render::EditTool::kDecal)
        json["picture"] = encode_path(to_project_relative_path(directory, edit.decal_path));
    if (edit.colour != defaults.colour) json["colour"] = settings::format_setting(kColourField, edit.colour);
    for (const NumberField& field : kNumberFields) {
        if (edit.*field.member != defaults.*field.member) json[field.key] = to_shortest_double(edit.*field.member);
    }
    for (const glm::vec2 point : edit.points)
        json["points"].push_back({to_shortest_double(point.x), to_shortest_double(point.y)});
    return json;
}

render::EditList decode_edits(const JsonCursor& cursor, const std::filesystem::path& directory) {
    render::EditList edits;
    DecalImageCache decal_images;
    for (const JsonCursor& item : cursor.get_items())
        edits.push_back(std::make_shared<const render::Edit>(decode_edit(item, directory, decal_images)));
    return edits;
}

}  // namespace lume::project
