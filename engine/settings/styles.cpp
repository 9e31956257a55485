#include "engine/settings/styles.h"

#include <algorithm>

namespace lume::settings {

std::span<const Style> get_styles() {
    using enum SettingType;
    const auto make_lines_parameter = [](float default_value) {
        return StyleParameter{"lines", "Outlines", "Higher values also draw fainter edges; 0 draws none.",
                              default_value};
    };
    const auto make_tint_parameter = [](float default_value) {
        return StyleParameter{"tint", "Tint", "Fraction of the scene's colour that tints the paper.", default_value};
    };
    static const std::vector<Style> styles{
        {.name = "photo", .label = "Photograph"},
        {.name = "exaggerated",
         .label = "Exaggerated",
         .renders_at_scene_resolution = true,
         .parameters =
             {
                 {"contrast", "Contrast", "How much each scale's slopes are amplified.", 8, {1, 40}},
                 {"scales", "Scales", "Number of scales of detail, from the finest.", 7, {1, 7}, kInteger},
                 {"balance", "Balance", "Below 0 favours fine detail; above, large forms.", 0, {-2, 2}},
                 {"calm", "Calm", "Suppresses slopes at the noise level. 0 is the published method.", 0.4F},
                 {"colour", "Colour", "0 is the shading alone; 1 composites it with the colours of sun and sky.", 1},
                 {"follow", "Follow the sun", "The light is the sun, and moves with it.", 1, {}, kToggle},
                 {"direction",
                  "Light direction",
                  "When not following the sun: clockwise from the top.",
                  315,
                  {0, 360},
                  kNumber,
                  "°"},
                 {"height",
                  "Light height",
                  "When not following the sun: 90 is from the camera.",
                  35,
                  {0, 90},
                  kNumber,
                  "°"},
             }},
        {.name = "toon",
         .label = "Toon",
         .parameters =
             {
                 {"bands", "Bands", "Number of brightness levels.", 5, {2, 12}, kInteger},
                 make_lines_parameter(0.68F),
                 {"vivid", "Vividness", "1 keeps the scene's saturation.", 1.3F, {0, 3}},
             }},
        {.name = "ink",
         .label = "Ink outlines",
         .parameters =
             {
                 make_lines_parameter(0.74F),
                 {"wash", "Wash", "Thin ink in the shadows.", 0.6F},
                 {"blacks", "Blacks", "Extent of the dark tones that are filled solid.", 0.25F},
                 make_tint_parameter(0),
             }},
        {.name = "hatching",
         .label = "Hatching",
         .parameters =
             {
                 {"density", "Density", "Strokes per image height.", 150, {30, 400}},
                 {"weight", "Weight", "Darkness of the hatching.", 1, {0, 2}},
                 make_lines_parameter(0.66F),
                 make_tint_parameter(0),
             }},
        {.name = "coolwarm",
         .label = "Cool to warm",
         .parameters =
             {
                 {"colour", "Colour", "How much of the scene's own colour shows.", 0.3F},
                 make_lines_parameter(0.55F),
             }},
        {.name = "watercolour",
         .label = "Watercolour",
         .parameters =
             {
                 {"wetness", "Wetness", "Amount of bleeding and pooling of the washes.", 1, {0, 2}},
                 {"grain", "Grain", "Amount of pigment granulation.", 0.6F, {0, 2}},
                 {"pencil", "Pencil", "Strength of the pencil underdrawing.", 0.5F},
                 {"margin", "Margin", "Unpainted border around the image.", 0.6F, {0, 2}},
             }},
    };
    return styles;
}

StyleParameterValues make_default_style_parameters() {
    StyleParameterValues values{};
    for (std::size_t style_index = 0; style_index < get_styles().size(); ++style_index) {
        std::ranges::transform(get_styles()[style_index].parameters, values.at(style_index).begin(),
                               &StyleParameter::default_value);
    }
    return values;
}

}  // namespace lume::settings
