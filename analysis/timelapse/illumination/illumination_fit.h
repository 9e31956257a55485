#pragma once

#include "analysis/timelapse/illumination/curve_fit.h"
#include "analysis/timelapse/illumination/curve_initialisation.h"
#include "analysis/timelapse/shade_prior/shade_prior.h"
#include "analysis/timelapse/sun_path/sun_path.h"
#include "engine/core/progress.h"

namespace lume::timelapse {

/// The search for the daylight arc: the hour angle that the sun covers during the daylight of footage without
/// timestamps. Real footage fits many arcs almost equally well, so a penalty is added to the log of the mean energy.
struct DaylightArcSearchOptions {
    /// The arc used to classify the sun path before the search.
    float initial_arc_degrees = 120;
    /// The first of four coarse candidates, which are four steps apart.
    float first_candidate_degrees = 40;
    /// The finest step of the search.
    float step_degrees = 12;
    /// Iterations of fit_curves for each candidate, and the number of sample tiles that they use.
    int iteration_count = 4;
    int tile_count = 1;
    /// A whole day has about twelve hours of daylight, so its penalty is
    /// whole_day_penalty * ((arc - whole_day_arc_degrees) / whole_day_sigma_degrees)^2.
    float whole_day_penalty = 0.03F;
    float whole_day_arc_degrees = 185;
    float whole_day_sigma_degrees = 45;
    /// For part of a day the penalty grows linearly up to `max_penalised_arc_degrees`. A short arc is safer, because a
    /// long one can explain any darkening as the sun leaving a surface.
    float penalty_per_degree = 0.0008F;
    float max_penalised_arc_degrees = 100;
};

struct IlluminationOptions {
    SunPathOptions sun_path;
    CurveInitialisationOptions initialisation;
    ShadePriorOptions shade_prior;
    CurveFitOptions curve_fit;
    DaylightArcSearchOptions arc_search;
    /// Iterations with a Lambertian lobe, on half of the sample tiles.
    int lambertian_iteration_count = 3;
    /// Iterations with a free lobe, on all sample tiles, for footage of one season.
    int final_iteration_count = 3;
    /// Over several seasons the sun's intensity and the tilts converge slowly, so that count is instead
    /// seasonal_bin_iteration_budget / bin count, within these bounds.
    int seasonal_bin_iteration_budget = 7000;
    int min_seasonal_iteration_count = 4;
    int max_seasonal_iteration_count = 28;
};

struct IlluminationEstimate {
    IlluminationCurves curves;
    SunPath path;
};

/// Estimates the sky and sun curves, with fit_curves, and the sun's path. Footage without timestamps may span one hour
/// or fifteen, so it also searches for the daylight arc that minimises log(mean energy) + penalty(arc).
[[nodiscard]] IlluminationEstimate estimate_illumination(const BinnedSequence& sequence, const CaptureSite& site,
                                                         const TileSolver& solve_tile, ProgressRange progress,
                                                         const IlluminationOptions& options = {});

}  // namespace lume::timelapse
