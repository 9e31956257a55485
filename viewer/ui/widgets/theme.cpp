#include "viewer/ui/widgets/theme.h"

#include <cmath>

#include "engine/core/embedded.h"

namespace lume::ui {

std::span<const EmbeddedFile> embedded_fonts();

void add_font(float size_px) {
    // Inclusive code point ranges: Latin, Greek and Cyrillic, punctuation, and arrows.
    static const ImWchar glyph_ranges[] = {0x20, 0x17F, 0x370, 0x45F, 0x2010, 0x2026, 0x2190, 0x2193, 0};
    const auto font_bytes = embedded_fonts().front().bytes;
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<std::uint8_t*>(font_bytes.data()),
                                               static_cast<int>(font_bytes.size()), std::round(size_px), &config,
                                               glyph_ranges);
}

void apply_theme(float scale) {
    add_font(16 * scale);
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = {14, 10};
    style.FramePadding = {8, 3};
    style.ItemSpacing = {6, 5};
    style.WindowRounding = style.PopupRounding = 6;
    style.FrameRounding = style.TabRounding = style.GrabRounding = 4;
    style.WindowBorderSize = 0;
    style.ScrollbarSize = 9;
    style.GrabMinSize = 6;
    style.DisabledAlpha = 0.35F;
    style.ScaleAllSizes(scale);

    const auto set_colour = [&](ImU32 colour, std::initializer_list<ImGuiCol> elements) {
        for (const ImGuiCol element : elements) style.Colors[element] = ImGui::ColorConvertU32ToFloat4(colour);
    };
    set_colour(kTextColour, {ImGuiCol_Text});
    set_colour(kSecondaryTextColour, {ImGuiCol_TextDisabled});
    set_colour(IM_COL32(33, 35, 40, 250),
               {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
    set_colour(IM_COL32(43, 46, 53, 255), {ImGuiCol_FrameBg, ImGuiCol_Button});
    set_colour(IM_COL32(56, 60, 69, 255), {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
                                           ImGuiCol_TabHovered, ImGuiCol_TabActive, ImGuiCol_Header});
    set_colour(IM_COL32(68, 73, 84, 255), {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
    set_colour(kLineColour, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab});
    set_colour(0, {ImGuiCol_Tab, ImGuiCol_ScrollbarBg});
    set_colour(with_alpha(kSunColour, 130), {ImGuiCol_SliderGrab, ImGuiCol_TextSelectedBg});
    set_colour(kSunColour, {ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark, ImGuiCol_PlotHistogram});
    set_colour(IM_COL32(0, 0, 0, 120), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace lume::ui
