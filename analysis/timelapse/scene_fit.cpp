#include "analysis/timelapse/scene_fit.h"

#include <span>
#include <utility>
#include <vector>

#include "engine/core/parallel.h"

namespace lume::timelapse {
namespace {

/// Fits the surfaces, and encodes their shadows in `scene`.
SurfaceMaps fit_surfaces_and_shadows(const BinnedSequence& sequence, const IlluminationCurves& curves,
                                     const SunPath& path, const TileSolver& solve_tile, scene::TimelapseScene& scene,
                                     ProgressRange progress, const SceneFitOptions& options) {
    const ShadowEdgeOptions& shadows = options.shadows;
    SurfaceFit fit = fit_surfaces(sequence, curves, path, scene.latitude_degrees, solve_tile, progress,
                                  options.surfaces, shadows.extraction);
    const bool has_single_frame_bins = sequence.bins.size() == sequence.captures.size();
    if (has_single_frame_bins) interpolate_transition_times(fit.edges, shadows.interpolation);
    scene.shadow_spans = pack_shadows(fit.edges, sequence.bins, curves, shadows.packing, shadows.codec);
    smooth_shadows(scene.shadow_spans, sequence.bins, shadows.smoothing, shadows.codec);
    return std::move(fit.surfaces);
}

/// Fits the weights of every tile, and refines the shadow edges in `scene`. Advances `progress` by one step per tile.
Image<PixelWeights> fit_weight_images(const BinnedSequence& sequence, const IlluminationCurves& curves,
                                      const SurfaceMaps& surfaces, const TileSolver& solve_tile,
                                      scene::TimelapseScene& scene, ProgressRange progress,
                                      const SceneFitOptions& options) {
    const WeightFitProblem problem{curves, surfaces, sequence.bins, solve_tile.options.observation_model,
                                   options.weights};
    Image<PixelWeights> weights(sequence.sky_mask.size());
    const std::span<const Tile> tiles = sequence.tile_store->tiles();
    parallel_for(static_cast<int>(tiles.size()), [&](int index) {
        const std::vector<PixelWeights> tile_weights = fit_weights_and_edges(
            tiles[index], sequence.tile_store->read_tile(index), problem, options.shadows.codec, scene);
        tiles[index].for_each_pixel([&](int slot, int pixel) { weights[pixel] = tile_weights[slot]; });
        progress.advance();
    });
    return weights;
}

}  // namespace

scene::TimelapseScene fit_scene(const BinnedSequence& sequence, IlluminationEstimate illumination,
                                const TileSolver& solve_tile, ProgressRange progress, const SceneFitOptions& options) {
    // Fractions of the run time at which the stages end.
    constexpr double kSurfacesEnd = 0.52;
    constexpr double kExtraTermsEnd = 0.65;
    auto& [curves, path] = illumination;
    scene::TimelapseScene scene{.frames = std::vector<scene::FrameLight>(sequence.captures.size()),
                                .radians_per_frame = path.radians_per_frame,
                                .has_location = path.location.has_value(),
                                .has_timestamps = path.has_clock,
                                .has_measured_normals = path.determines_normals()};
    scene.latitude_degrees = path.latitude_degrees;
    const int tile_count = static_cast<int>(sequence.tile_store->tiles().size());

    const ProgressRange surface_progress = progress.slice(0, kSurfacesEnd);
    surface_progress.begin_stage("Finding shadows", 2 * tile_count);
    const SurfaceMaps surfaces =
        fit_surfaces_and_shadows(sequence, curves, path, solve_tile, scene, surface_progress, options);

    const ProgressRange term_progress = progress.slice(kSurfacesEnd, kExtraTermsEnd);
    term_progress.begin_stage("Fitting gloss, haze and lamps", options.extra_terms.iteration_count);
    curves = fit_extra_terms(sequence, std::move(curves), surfaces, scene, term_progress, options.extra_terms,
                             options.weights, solve_tile.options.observation_model);

    const ProgressRange weight_progress = progress.slice(kExtraTermsEnd, 1);
    weight_progress.begin_stage("Fitting the images", tile_count);
    encode_textures(fit_weight_images(sequence, curves, surfaces, solve_tile, scene, weight_progress, options),
                    surfaces.parameters, sequence.sky_mask, curves, scene, options.textures);
    // The weight fit has moved each pixel's edges independently.
    smooth_shadows(scene.shadow_spans, sequence.bins, options.shadows.smoothing, options.shadows.codec);
    fit_frame_illumination(sequence, curves, path, scene, options.frame_light);
    return scene;
}

}  // namespace lume::timelapse
