#include "viewer/report/report.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <format>
#include <functional>
#include <glm/gtc/packing.hpp>
#include <vector>

#include "engine/core/parallel.h"
#include "engine/math/statistics.h"
#include "engine/media/image/image_io.h"
#include "engine/scene/timelapse/sampling.h"
#include "shaders/shared/colour.h"
#include "viewer/report/html.h"

namespace lume::report {
namespace {

constexpr const char* kChartOrange = "#e08a1e";
constexpr const char* kChartBlue = "#3f87d9";

float get_curve_intensity(glm::vec3 colour) {
    return (colour.r + colour.g + colour.b) / 3;
}

/// `get_srgb(x, y)` returns an sRGB-encoded colour from 0 to 1.
Image<Rgb8> rasterise_layer(Size size, const std::function<glm::vec3(int, int)>& get_srgb) {
    Image<Rgb8> image(size);
    parallel_for(size.height, [&](int y) {
        for (int x = 0; x < size.width; ++x) image(x, y) = glm::packUnorm<std::uint8_t>(get_srgb(x, y));
    });
    return image;
}

int find_peak_sun_frame(const scene::TimelapseScene& scene) {
    return static_cast<int>(
        std::ranges::max_element(scene.frames, {},
                                 [](const scene::FrameLight& light) { return get_curve_intensity(light.sun); }) -
        scene.frames.begin());
}

/// The median of the frames whose sun intensity is at least half of the peak.
int find_median_sunny_frame(const scene::TimelapseScene& scene) {
    const float peak = get_curve_intensity(scene.frames[find_peak_sun_frame(scene)].sun);
    std::vector<int> sunny_frames;
    for (int frame = 0; frame < scene.frame_count(); ++frame) {
        if (2 * get_curve_intensity(scene.frames[frame].sun) >= peak) sunny_frames.push_back(frame);
    }
    return math::compute_quantile(sunny_frames, 0.5);
}

std::string format_layers_section(const scene::TimelapseScene& scene) {
    const int frame = find_peak_sun_frame(scene);
    const int median_sunny_frame = find_median_sunny_frame(scene);
    const scene::TimelapseEvaluator evaluator(scene, frame);
    const scene::TimelapseEvaluator sky_only_evaluator(scene, frame, glm::vec3(1), glm::vec3(0));
    const auto format_layer = [&](const std::string& caption, const std::function<glm::vec3(int, int)>& get_srgb) {
        return format_figure(rasterise_layer(scene.size(), get_srgb), caption);
    };
    const auto to_srgb = [](glm::vec3 light) { return shared::srgb_from_linear(light); };
    return "<h2>Layers</h2><section>" +
           format_layer(std::format("Frame {}, reconstructed", frame),
                        [&](int x, int y) { return evaluator.compute_as_shot_colour(x, y); }) +
           format_layer("Without the sun",
                        [&](int x, int y) { return to_srgb(sky_only_evaluator.compute_colour(x, y)); }) +
           format_layer("Without shadows", [&](int x, int y) { return to_srgb(evaluator.compute_colour(x, y, 1)); }) +
           format_layer("Skylight image",
                        [&](int x, int y) { return to_srgb(scene::decode_surface_factors(scene, x, y).skylight); }) +
           format_layer("Sunlight image",
                        [&](int x, int y) { return to_srgb(scene::decode_surface_factors(scene, x, y).sunlight); }) +
           format_layer("Shadows", [&](int x, int y) { return glm::vec3(evaluator.compute_visibility(x, y)); }) +
           format_layer("Shift map: blue peaks early, orange late",
                        [&](int x, int y) {
                            const shared::SurfaceFactors surface = scene::decode_surface_factors(scene, x, y);
                            const float relative_shift =
                                std::sin(surface.shift - scene.frames[median_sunny_frame].sun_position.hour_angle);
                            return (0.55F + relative_shift * glm::vec3(0.45F, 0.08F, -0.45F)) * (1 - surface.sky_mask);
                        }) +
           format_layer("Sky mask",
                        [&](int x, int y) { return glm::vec3(scene::decode_surface_factors(scene, x, y).sky_mask); }) +
           "</section>";
}

std::string format_curves_section(const scene::TimelapseScene& scene, const timelapse::FitEvaluation& evaluation) {
    std::vector<Series> illumination{
        {"sun", kChartOrange, {}}, {"sky", kChartBlue, {}}, {"camera exposure", "#999", {}}};
    for (const int frame : evaluation.error.frames) {
        const scene::FrameLight& light = scene.frames[frame];
        const std::array colours{light.sun, light.sky, light.exposure};
        for (std::size_t i = 0; i < colours.size(); ++i)
            illumination[i].points.emplace_back(frame, get_curve_intensity(colours[i]));
    }
    std::vector<Series> lobe;
    lobe.reserve(evaluation.profiles.size() + 1);
    const std::array colours{kChartOrange, "#3aa66a", kChartBlue};
    for (const timelapse::AlignedProfile& profile : evaluation.profiles)
        lobe.push_back(
            {std::format("pixel {:c}", 'A' + static_cast<int>(lobe.size())), colours.at(lobe.size()), profile, false});
    lobe.push_back({"sun curve", "currentColor", {}});
    for (int degrees = -100; degrees <= 100; degrees += 2)
        lobe.back().points.emplace_back(degrees,
                                        scene::sample_lobe(scene, glm::radians(static_cast<float>(degrees)), 0));
    return "<h2>Curves</h2><section>" +
           format_chart(illumination, "frame", "The illumination curves common to all pixels.") +
           format_chart(lobe, "degrees from the pixel's peak",
                        "Sunlit profiles, shifted and scaled onto the sun curve.") +
           "</section>";
}

std::string format_error_section(const scene::TimelapseScene& scene, std::size_t scene_bytes,
                                 const timelapse::FitEvaluation& evaluation) {
    const timelapse::FitError& error = evaluation.error;
    std::vector<Series> error_per_frame{{"this scene", kChartOrange, {}}};
    for (std::size_t i = 0; i < error.frames.size(); ++i)
        error_per_frame[0].points.emplace_back(error.frames[i], 100 * error.per_frame[i]);
    std::vector<Series> pca_comparison{{"PCA", kChartBlue, {}}, {"this scene", kChartOrange, {}}};
    // The smallest PCA term count whose error is at most the scene's, or else the largest that was measured.
    std::size_t term_count = 0;
    for (std::size_t k = 0; k < evaluation.pca_errors.size(); ++k) {
        pca_comparison[0].points.emplace_back(k, 100 * evaluation.pca_errors[k]);
        pca_comparison[1].points.emplace_back(k, 100 * error.overall);
        if (k == 0 || evaluation.pca_errors[k - 1] > error.overall) term_count = k;
    }

    const scene::TimelapseEvaluator evaluator(scene, find_peak_sun_frame(scene));
    const Image<Rgb8> ground_image = rasterise_layer(scene.size(), [&](int x, int y) {
        return scene.skylight(x, y).a < 255 ? evaluator.compute_as_shot_colour(x, y) : glm::vec3(0);
    });
    const auto format_megabytes = [](std::size_t bytes) {
        return std::format("{:.2f} MB", static_cast<double>(bytes) / 1e6);
    };
    const auto format_percent = [](float fraction) { return std::format("{:.1f}%", 100 * fraction); };
    const Image<Rgb8> heat_map = map_pixels(evaluation.error_map, [](float error_codes) {
        return glm::packUnorm<std::uint8_t>(error_codes / 10 - glm::vec3(0, 1, 2));
    });
    return "<h2>Error and size</h2><p>Errors are the RMS difference from the footage divided by its mean, on sampled "
           "ground pixels.</p>" +
           format_table({{"", "Error", "Size"},
                         {"Raw frames", "", format_megabytes(3 * scene.size().area() * scene.frames.size())},
                         {scene.residual_jpegs.empty() ? "This scene, with its sky"
                                                       : "This scene, with its sky and detail (error without detail)",
                          format_percent(error.overall), format_megabytes(scene_bytes)},
                         {std::format("PCA, mean and {} terms per channel, no sky (size estimated as one JPEG each)",
                                      term_count),
                          format_percent(evaluation.pca_errors[term_count]),
                          format_megabytes((term_count + 1) * media::encode_jpeg(ground_image, 95).size())}}) +
           "<section>" + format_chart(error_per_frame, "frame", "Error over time, in percent.") +
           format_chart(pca_comparison, "PCA terms", "Error compared with PCA, in percent.") +
           format_figure(heat_map, "RMS error per pixel: red is 10 codes of 255, yellow 20 and white 30.") +
           "</section>";
}

std::string format_skipped_files_section(std::span<const media::SkippedFile> files) {
    std::vector<std::vector<std::string>> rows{{"File", "Reason"}};
    for (const media::SkippedFile& file : files) rows.push_back({file.name, media::describe_skip_reason(file)});
    return "<h2>Skipped files</h2>" + (files.empty() ? "<p>None.</p>" : format_table(rows));
}

}  // namespace

std::string format_report_page(const media::FrameSource& footage, const scene::TimelapseScene& scene,
                               std::size_t scene_bytes, const timelapse::FitEvaluation& evaluation) {
    std::string body =
        std::format("<p>{} frames of {}x{}, ordered by {}.</p><h2>Diagnostics</h2>", scene.frame_count(),
                    scene.size().width, scene.size().height, escape_text(footage.describe_frame_order()));
    for (const std::string& warning : scene.fit_summary.warnings) body += "<p>" + escape_text(warning) + "</p>";
    if (scene.fit_summary.warnings.empty()) body += "<p>No warnings.</p>";
    body += format_layers_section(scene) + format_curves_section(scene, evaluation) +
            format_error_section(scene, scene_bytes, evaluation) +
            format_skipped_files_section(footage.get_skipped_files());
    // Reports are shared, so the title omits the parent directories, which may be private.
    return format_page(std::filesystem::weakly_canonical(footage.name()).filename().string(), body);
}

}  // namespace lume::report
