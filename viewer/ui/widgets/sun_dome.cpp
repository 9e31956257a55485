#include "viewer/ui/widgets/sun_dome.h"

#include "engine/render/timelapse/lighting.h"

namespace lume::ui {
namespace {

constexpr int kRingCount = 10;
constexpr int kSpokeCount = 40;
/// The lowest elevation to which the sun can be dragged.
constexpr float kMinElevationDegrees = -12;
/// Where the shadow confidence is at least this, a drag snaps to the recorded sun path.
constexpr float kSnapConfidence = 0.95F;
/// Each day's path is subsampled to at most this many points.
constexpr int kMaxPathPointCount = 64;

glm::vec2 to_dome_point(math::HorizontalDirection sun) {
    const float azimuth = glm::radians(sun.azimuth_degrees);
    return glm::vec2(std::sin(azimuth), -std::cos(azimuth)) *
           (1 - std::max(sun.elevation_degrees, kMinElevationDegrees) / 90);
}

math::HorizontalDirection get_mesh_vertex_direction(int ring, int spoke) {
    return {360.0F * static_cast<float>(spoke) / kSpokeCount, 90 - 90.0F * static_cast<float>(ring) / kRingCount};
}

}  // namespace

SunDome::SunDome(const scene::TimelapseScene& scene)
    : scene_(scene), shadow_confidence_({kRingCount + 1, kSpokeCount}) {
    const std::vector<bool> is_sunlit = render::find_sunlit_frames(scene);
    for (const scene::ShadowSpan& span : scene.shadow_spans) {
        const int stride = (span.last_frame - span.first_frame) / kMaxPathPointCount + 1;
        for (int i = span.first_frame; i <= span.last_frame; i += stride) {
            if (!is_sunlit[i]) continue;
            if (i == span.first_frame || !is_sunlit[i - stride]) sun_paths_.emplace_back();
            sun_paths_.back().push_back(
                to_dome_point(math::to_horizontal(scene.frames[i].sun_position, scene.latitude_degrees)));
        }
    }
    for (int i = 0; i < (kRingCount + 1) * kSpokeCount; ++i) {
        const glm::vec2 point = to_dome_point(get_mesh_vertex_direction(i % (kRingCount + 1), i / (kRingCount + 1)));
        float min_distance = 2;
        for (const auto& path : sun_paths_) {
            for (const glm::vec2 sun : path) min_distance = std::min(min_distance, glm::distance(sun, point));
        }
        shadow_confidence_[i] = render::compute_shadow_confidence(min_distance * 90);
    }
}

glm::vec2 SunDome::get_sun_position(const settings::Settings& settings) const {
    if (settings.timelapse.sun_free)
        return to_dome_point({settings.timelapse.sun_azimuth, settings.timelapse.sun_elevation});
    return to_dome_point(math::to_horizontal(render::evaluate_lighting(scene_, settings, settings.time.frame).sun,
                                             scene_.latitude_degrees));
}

void SunDome::set_sun_position(glm::vec2 point, settings::Settings& settings) const {
    const math::HorizontalDirection sun{std::fmod(glm::degrees(std::atan2(point.x, -point.y)) + 360, 360.0F),
                                        std::max(90 * (1 - glm::length(point)), kMinElevationDegrees)};
    const render::RecordedSun recorded =
        render::find_nearest_recorded_sun(scene_, math::to_equatorial(sun, scene_.latitude_degrees));
    settings.timelapse.sun_free = recorded.shadow_confidence < kSnapConfidence;
    if (settings.timelapse.sun_free) {
        settings.timelapse.sun_azimuth = sun.azimuth_degrees;
        settings.timelapse.sun_elevation = sun.elevation_degrees;
    } else {
        (settings.timelapse.sun_hold ? settings.timelapse.sun_frame : settings.time.frame) = recorded.frame;
    }
}

bool SunDome::draw_dome(settings::Settings& settings) {
    const glm::vec2 extent(std::max(ImGui::GetContentRegionAvail().x, 1.0F), em_to_pixels(12));
    const glm::vec2 centre = from_imvec2(ImGui::GetCursorScreenPos()) + extent / 2.0F;
    const float radius = em_to_pixels(5);
    ImGui::InvisibleButton("dome", to_imvec2(extent));
    const bool is_dragging = ImGui::IsItemActive();
    if (is_dragging) set_sun_position((from_imvec2(ImGui::GetMousePos()) - centre) / radius, settings);
    draw_tooltip(scene_.has_location
                     ? "Drag the sun. Shadows are real on the arc, and fade with its glow."
                     : "Drag the sun. Shadows are real on the arc, and fade with its glow. The place is "
                       "unknown, so the compass is nominal.");

    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    const auto to_screen = [&](glm::vec2 point) { return to_imvec2(centre + point * radius); };
    draw_list.PrimReserve(kRingCount * kSpokeCount * 6, kRingCount * kSpokeCount * 6);
    for (int cell = 0; cell < kRingCount * kSpokeCount; ++cell) {
        for (const glm::ivec2 corner : {glm::ivec2(0, 0), {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}) {
            const int ring = cell % kRingCount + corner.x;
            const int spoke = (cell / kRingCount + corner.y) % kSpokeCount;
            const glm::vec3 colour = glm::mix(glm::vec3(0.09F, 0.125F, 0.19F), glm::vec3(0.40F, 0.31F, 0.19F),
                                              shadow_confidence_(ring, spoke));
            draw_list.PrimVtx(to_screen(to_dome_point(get_mesh_vertex_direction(ring, spoke))),
                              ImGui::GetFontTexUvWhitePixel(), ImColor(colour.r, colour.g, colour.b));
        }
    }
    for (const float radius_fraction : {1 / 3.0F, 2 / 3.0F})
        draw_list.AddCircle(to_imvec2(centre), radius * radius_fraction, with_alpha(kTextColour, 24), kSpokeCount);
    draw_list.AddCircle(to_imvec2(centre), radius, kLineColour, kSpokeCount, em_to_pixels(0.1F));
    for (float azimuth = 0; const char* letter : {"N", "E", "S", "W"}) {
        draw_list.AddText(to_imvec2(centre + to_dome_point({azimuth, 0}) * (radius + em_to_pixels(0.6F)) -
                                    from_imvec2(ImGui::CalcTextSize(letter)) / 2.0F),
                          kSecondaryTextColour, letter);
        azimuth += 90;
    }
    for (const auto& path : sun_paths_) {
        for (const glm::vec2 point : path) draw_list.PathLineTo(to_screen(point));
        draw_list.PathStroke(kSunColour, 0, em_to_pixels(0.1F));
    }
    const ImVec2 sun = to_screen(get_sun_position(settings));
    draw_list.AddCircleFilled(sun, em_to_pixels(0.7F), with_alpha(kSunColour, 70));
    draw_list.AddCircleFilled(sun, em_to_pixels(0.42F), IM_COL32(255, 232, 170, 255));
    return is_dragging;
}

}  // namespace lume::ui
