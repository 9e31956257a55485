#pragma once

#include <cstddef>
#include <optional>

#include "analysis/timelapse/encode/residual_encoding.h"
#include "analysis/timelapse/evaluate/evaluation.h"
#include "analysis/timelapse/evaluate/footage_checks.h"
#include "analysis/timelapse/illumination/illumination_fit.h"
#include "analysis/timelapse/scene_fit.h"
#include "analysis/timelapse/sky/sky_mask.h"
#include "analysis/timelapse/sun_path/sun_path.h"
#include "engine/core/progress.h"
#include "engine/media/sequence/frame_source.h"
#include "engine/scene/timelapse/timelapse_scene.h"

namespace lume::timelapse {

/// Footage that violates one of these is rejected with an Error.
struct FootageLimits {
    /// Decodable frames.
    std::size_t min_frame_count = 8;
    /// Length of the shorter image side.
    int min_side_pixels = 16;
    /// At least one pixel of the mean image must be brighter than this 8-bit code.
    float black_level_codes = 6;
};

struct FactorOptions {
    /// White for sky, at any resolution with the footage's aspect ratio. Detected automatically when absent.
    std::optional<Image<Rgb8>> sky_mask;
    ShadowEstimator shadow_estimator = ShadowEstimator::kModel;
    CaptureSite site;
    /// Whether to store each frame's residual too.
    bool stores_residuals = false;

    // The stages, in pipeline order.
    FootageLimits limits;
    ReferenceFrameOptions reference_frames;
    SkyMaskOptions sky_detection;
    BinningOptions binning;
    PixelFitOptions pixel_fit;
    IlluminationOptions illumination;
    SceneFitOptions scene_fit;
    FootageCheckOptions checks;
    EvaluationOptions evaluation;
    ResidualEncodingOptions residuals;
};

/// Factors a time-lapse into skylight, sunlight and shadows (Sunkavalli et al. 2007, equation 4). The result does not
/// depend on the thread count. Diagnostics are posted to `progress` as soon as they are known. The last 5% of
/// `progress` is left for saving the scene. If `evaluation` is not null, it receives the measurements for a report.
[[nodiscard]] scene::TimelapseScene factor_footage(media::FrameSource& footage, const FactorOptions& options,
                                                   ProgressRange progress, FitEvaluation* evaluation = nullptr);

}  // namespace lume::timelapse
