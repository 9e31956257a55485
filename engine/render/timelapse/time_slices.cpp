#include "engine/render/timelapse/time_slices.h"

#include <algorithm>
#include <cmath>

#include "engine/render/placement.h"

namespace lume::render {
namespace {

/// Table rows and sky texture layers for continuous slices. Discrete slices have one of each per slice.
constexpr int kContinuousRowCount = 1000;
constexpr int kContinuousSkyLayerCount = 16;
/// Extension of the sunlit range at each end, as a fraction of its length, which includes twilight but not night.
constexpr double kTwilightFraction = 0.15;

shared::LightingUniforms make_lighting_uniforms(const scene::TimelapseScene& scene, const Lighting& lighting) {
    return {
        .light = lighting.illumination,
        .sky_gain_and_layer = {lighting.sky_image_gain, 0},
        .exposure_and_shadow_step = {lighting.exposure, scene::compute_shadow_time(scene, lighting.shadow_frame).step}};
}

/// Box-filters the light colours over `rows`; otherwise passing clouds appear as stripes in continuous slices.
/// The window shrinks near both ends, so that it stays centred.
void smooth_light_colours(std::vector<shared::LightingUniforms>& rows) {
    constexpr int kRowsPerFilterRadius = 48;
    const int row_count = static_cast<int>(rows.size());
    const auto smooth_column = [&](auto get_colour) {
        std::vector<glm::dvec4> prefix_sums{glm::dvec4(0)};
        for (shared::LightingUniforms& row : rows)
            prefix_sums.push_back(prefix_sums.back() + glm::dvec4(get_colour(row.light)));
        for (int i = 0; i < row_count; ++i) {
            const int radius = std::min({row_count / kRowsPerFilterRadius, i, row_count - 1 - i});
            get_colour(rows[i].light) = (prefix_sums[i + radius + 1] - prefix_sums[i - radius]) / (2.0 * radius + 1);
        }
    };
    smooth_column([](shared::Illumination& light) -> glm::vec4& { return light.sky; });
    smooth_column([](shared::Illumination& light) -> glm::vec4& { return light.sun; });
    smooth_column([](shared::Illumination& light) -> glm::vec4& { return light.glow_gain; });
    // NOLINTNEXTLINE(modernize-loop-convert): k indexes the terms of every row.
    for (int k = 0; k < shared::kTermCount; ++k)
        smooth_column([k](shared::Illumination& light) -> glm::vec4& { return light.terms[k]; });
}

}  // namespace

LightingTable build_lighting_table(const scene::TimelapseScene& scene, const settings::Settings& settings) {
    LightingTable table{.current_lighting = evaluate_lighting(scene, settings, settings.time.frame)};
    table.current_shadow_time = scene::compute_shadow_time(scene, table.current_lighting.shadow_frame);
    if (settings.timelapse.slice_amount <= 0 || settings.timelapse.sun_free) {
        table.rows = {make_lighting_uniforms(scene, table.current_lighting)};
        table.sky_frames = {table.current_lighting.sky_frame};
        return table;
    }

    // The time range extends from the current frame toward dawn and dusk, and reaches both at slice.amount = 1.
    const int span_index = scene::compute_shadow_time(scene, settings.time.frame).span_index;
    const scene::ShadowSpan& span = scene.shadow_spans[span_index];
    const FrameRange sunlit_range = find_sunlit_range(scene, span_index);
    const double dawn_frame = std::max<double>(sunlit_range.interpolate(-kTwilightFraction), span.first_frame);
    const double dusk_frame = std::min<double>(sunlit_range.interpolate(1 + kTwilightFraction), span.last_frame);
    const double current_frame = std::clamp(settings.time.frame, dawn_frame, dusk_frame);
    const double earliest_frame = std::lerp(current_frame, dawn_frame, settings.timelapse.slice_amount);
    const double latest_frame = std::lerp(current_frame, dusk_frame, settings.timelapse.slice_amount);
    const auto sample_lighting = [&](int index, int count) {
        return evaluate_lighting(scene, settings, std::lerp(earliest_frame, latest_frame, index / (count - 1.0)));
    };

    const bool is_discrete = settings.timelapse.slice_steps > 1;
    const int row_count = is_discrete ? settings.timelapse.slice_steps : kContinuousRowCount;
    const int sky_layer_count = is_discrete ? row_count : kContinuousSkyLayerCount;
    std::vector<glm::vec3> sky_gains;
    for (int i = 0; i < sky_layer_count; ++i) {
        const Lighting lighting = sample_lighting(i, sky_layer_count);
        table.sky_frames.push_back(lighting.sky_frame);
        sky_gains.push_back(lighting.sky_image_gain);
    }
    for (int i = 0; i < row_count; ++i) {
        const double sky_layer = static_cast<double>(i) * (sky_layer_count - 1) / (row_count - 1);
        const scene::LerpSample sample = scene::make_lerp_sample(sky_layer, sky_layer_count);
        const glm::vec3 sky_gain =
            glm::mix(sky_gains[sample.lower_index], sky_gains[sample.upper_index], sample.upper_weight);
        table.rows.push_back(make_lighting_uniforms(scene, sample_lighting(i, row_count)));
        table.rows.back().sky_gain_and_layer = {sky_gain, sky_layer};
    }
    if (!is_discrete) smooth_light_colours(table.rows);
    return table;
}

shared::SliceUniforms make_slice_uniforms(const settings::Settings& settings, Size scene_size) {
    const float angle = glm::radians(settings.timelapse.slice_angle);
    const glm::vec2 gradient = glm::vec2(std::cos(angle), std::sin(angle)) * to_vec2(scene_size);
    glm::vec4 weights_and_count(0, 0, 0, settings.timelapse.slice_steps > 1 ? settings.timelapse.slice_steps : 0);
    weights_and_count[static_cast<int>(settings.timelapse.slice_shape)] = 1;
    // The L1 normalisation makes the slice time span exactly [0, 1] between opposite corners.
    return {.linear_gradient = gradient / (std::abs(gradient.x) + std::abs(gradient.y)),
            .radial_scale = 2.0F * glm::normalize(to_vec2(scene_size)),
            .weights_and_count = weights_and_count};
}

}  // namespace lume::render
