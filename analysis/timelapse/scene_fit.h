#pragma once

#include "analysis/timelapse/encode/frame_illumination.h"
#include "analysis/timelapse/encode/texture_encoding.h"
#include "analysis/timelapse/illumination/extra_term_fit.h"
#include "analysis/timelapse/illumination/illumination_fit.h"
#include "analysis/timelapse/pixel_fit/surface_fit.h"
#include "analysis/timelapse/shadows/shadow_smoothing.h"
#include "analysis/timelapse/shadows/shadow_spans.h"
#include "analysis/timelapse/shadows/transition_interpolation.h"
#include "engine/core/progress.h"
#include "engine/scene/timelapse/timelapse_scene.h"

namespace lume::timelapse {

/// The stages that turn per-bin visibility into the scene's encoded shadow edges.
struct ShadowEdgeOptions {
    EdgeExtractionOptions extraction;
    TransitionInterpolationOptions interpolation;
    ShadowPackingOptions packing;
    ShadowSmoothingOptions smoothing;
    EdgeCodecOptions codec;
};

struct SceneFitOptions {
    SurfaceFitOptions surfaces;
    ShadowEdgeOptions shadows;
    ExtraTermOptions extra_terms;
    WeightFitOptions weights;
    TextureEncodingOptions textures;
    FrameLightOptions frame_light;
};

/// Fits everything that depends on the estimated `illumination`, in this order: shadows and shifts, the curves of the
/// extra terms, the weight images, and the light of each frame. The scene's sky images are left empty.
[[nodiscard]] scene::TimelapseScene fit_scene(const BinnedSequence& sequence, IlluminationEstimate illumination,
                                              const TileSolver& solve_tile, ProgressRange progress,
                                              const SceneFitOptions& options = {});

}  // namespace lume::timelapse
