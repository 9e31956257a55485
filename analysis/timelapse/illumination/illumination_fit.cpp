#include "analysis/timelapse/illumination/illumination_fit.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "analysis/timelapse/sun_path/nominal_path.h"
#include "engine/core/parallel.h"

namespace lume::timelapse {
namespace {

/// Returns the arc in degrees that minimises `compute_cost`: a coarse grid, two bisections, then the vertex of the
/// parabola through the best candidate and its neighbours.
float search_daylight_arc(const std::function<float(float arc_degrees)>& compute_cost,
                          const DaylightArcSearchOptions& options) {
    constexpr float kCurvatureEpsilon = 1e-9F;
    std::map<float, float> cost_by_arc;
    // Returns the best of all the arcs evaluated so far.
    const auto evaluate_arcs = [&](const std::vector<float>& arcs) {
        std::vector<float> costs(arcs.size());
        parallel_for(static_cast<int>(arcs.size()), [&](int i) { costs[i] = compute_cost(arcs[i]); });
        for (std::size_t i = 0; i < arcs.size(); ++i) cost_by_arc[arcs[i]] = costs[i];
        return std::ranges::min_element(cost_by_arc, {}, [](const auto& entry) { return entry.second; })->first;
    };
    const float first = options.first_candidate_degrees;
    const float step = options.step_degrees;
    const float coarse_step = 4 * step;
    float best = evaluate_arcs({first, first + coarse_step, first + 2 * coarse_step, first + 3 * coarse_step});
    for (const float offset : {2 * step, step}) best = evaluate_arcs({best - offset, best + offset});
    if (!cost_by_arc.contains(best - step) || !cost_by_arc.contains(best + step)) return best;
    const float rise_before = cost_by_arc[best - step] - cost_by_arc[best];
    const float rise_after = cost_by_arc[best + step] - cost_by_arc[best];
    return best + step * (rise_before - rise_after) / (2 * (rise_before + rise_after) + kCurvatureEpsilon);
}

float compute_arc_penalty(float arc_degrees, bool is_whole_day, const DaylightArcSearchOptions& options) {
    if (!is_whole_day) return options.penalty_per_degree * std::min(arc_degrees, options.max_penalised_arc_degrees);
    return options.whole_day_penalty *
           std::pow((arc_degrees - options.whole_day_arc_degrees) / options.whole_day_sigma_degrees, 2.0F);
}

}  // namespace

IlluminationEstimate estimate_illumination(const BinnedSequence& sequence, const CaptureSite& site,
                                           const TileSolver& solve_tile, ProgressRange progress,
                                           const IlluminationOptions& options) {
    progress.begin_stage("Fitting the illumination", 2);
    const DaylightArcSearchOptions& search = options.arc_search;
    std::optional<SunPath> measured_path = compute_astronomical_sun_path(sequence.captures, site, options.sun_path);
    const auto initialise = [&] {
        return initialise_curves(sequence, measured_path ? &*measured_path : nullptr, options.initialisation,
                                 solve_tile.options.observation_model);
    };
    IlluminationCurves initial_curves = initialise();
    if (measured_path && verify_clock(*measured_path, sequence, initial_curves, site, options.sun_path))
        initial_curves = initialise();
    classify_sunny_bins(initial_curves, options.curve_fit.sunny_bins);
    initial_curves.shade_prior = std::make_shared<ShadePrior>(
        estimate_shade_prior(sequence, initial_curves, solve_tile.options.observation_model, options.shade_prior));
    const auto initialise_for_arc = [&](float arc_degrees) {
        IlluminationEstimate initial{
            initial_curves, measured_path ? *measured_path
                                          : estimate_nominal_sun_path(sequence, initial_curves,
                                                                      glm::radians(arc_degrees), options.sun_path)};
        assign_sun_positions(initial.curves, sequence.bins, initial.path, options.sun_path);
        initial.curves = prepare_curves(std::move(initial.curves), options.curve_fit);
        return initial;
    };
    IlluminationEstimate result = initialise_for_arc(search.initial_arc_degrees);
    if (result.path.has_assumed_velocity) {
        // The lobe is free; otherwise its widening by interreflection and season would be fitted as a slower sun.
        const CurveFitSchedule schedule{
            .iteration_count = search.iteration_count, .tile_count = search.tile_count, .fits_lobe = true};
        const auto compute_cost = [&](float arc_degrees) {
            const IlluminationCurves curves =
                fit_curves(sequence, initialise_for_arc(arc_degrees).curves, solve_tile, schedule, options.curve_fit);
            return std::log(curves.mean_energy) +
                   compute_arc_penalty(arc_degrees, result.path.spans_dawn_to_dusk, search);
        };
        result = initialise_for_arc(search_daylight_arc(compute_cost, search));
    }
    progress.advance();

    const int tile_count = static_cast<int>(sequence.sample_profiles.size());
    result.curves = fit_curves(sequence, std::move(result.curves), solve_tile,
                               {.iteration_count = options.lambertian_iteration_count, .tile_count = tile_count / 2},
                               options.curve_fit);
    const int iteration_count =
        result.path.spans_seasons
            ? std::clamp(options.seasonal_bin_iteration_budget / static_cast<int>(sequence.bins.size()),
                         options.min_seasonal_iteration_count, options.max_seasonal_iteration_count)
            : options.final_iteration_count;
    result.curves = fit_curves(sequence, std::move(result.curves), solve_tile,
                               {.iteration_count = iteration_count, .tile_count = tile_count, .fits_lobe = true},
                               options.curve_fit);
    progress.advance();
    return result;
}

}  // namespace lume::timelapse
