#include "analysis/timelapse/pixel_fit/surface_fit.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "analysis/common/opencv_view.h"
#include "engine/core/parallel.h"

namespace lume::timelapse {
namespace {

/// Returns tan(tilt) of a pseudo-normal (Sunkavalli et al. 2007, section 6.4). One day determines only the shift, so
/// the normal is tilted toward the zenith where skylight is a large part of the illumination, as it is on level ground.
float compute_pseudo_tan_tilt(const PixelParameters& pixel, float latitude_radians,
                              const PseudoNormalOptions& options) {
    const float vertical =
        options.mean_vertical - options.vertical_range * std::tanh(options.log_ratio_gain * pixel[kLogRatio]);
    // The vertical component is amplitude * sin(|tilt| + phase). The solution that faces the equator is selected.
    const float meridian_component = std::cos(pixel[kShift]) * std::cos(latitude_radians);
    const float polar_component = std::max(std::abs(std::sin(latitude_radians)), options.min_latitude_sine);
    const float amplitude = std::hypot(meridian_component, polar_component);
    const float tilt = std::asin(options.max_vertical_fraction * std::tanh(vertical / amplitude)) -
                       std::atan2(meridian_component, polar_component);
    return std::tan(
        std::clamp(latitude_radians < 0 ? -tilt : tilt, -options.max_tilt_radians, options.max_tilt_radians));
}

Image<float> apply_median_filter(const Image<float>& image, int size_pixels) {
    Image<float> median(image.size());
    cv::medianBlur(analysis::as_mat(image), analysis::as_mat(median), size_pixels);
    return median;
}

/// Returns the excess of HazeOptions, or 0 if `fit` does not look hazy.
float compute_haze_excess(const PixelFit& fit, const IlluminationCurves& curves, const HazeOptions& options) {
    if (!(fit.precision[kShift] < options.max_shift_precision)) return 0;
    return std::max(fit.parameters[kLogSkylight] - curves.median_log_skylight - options.log_skylight_margin, 0.0F);
}

/// The two passes of fit_surfaces, and the images that they share.
class SurfaceSolver {
public:
    SurfaceSolver(const BinnedSequence& sequence, const IlluminationCurves& curves, const TileSolver& solve_tile,
                  ProgressRange progress, const SurfaceFitOptions& options)
        : tile_store_(*sequence.tile_store),
          curves_(curves),
          solve_tile_(solve_tile),
          progress_(progress),
          options_(options),
          estimates_(sequence.sky_mask.size()),
          skylight_(estimates_.size()) {}

    /// The first pass, which also detects the discontinuities.
    void solve_with_global_prior() {
        DiscontinuityDetector detector(estimates_.size(), curves_, options_.discontinuities);
        Image<float> haze_excess(estimates_.size());
        const ParameterPrior prior = make_global_prior(curves_, solve_tile_.options.global_prior);
        for_each_tile([&](int /*tile_index*/, const Tile& tile, const TileProfiles& profiles) {
            detector.add_tile(tile, profiles);
            const TileFit fit = solve_and_store(tile, profiles, prior, TileFitMode::kParametersOnly);
            tile.for_each_pixel([&](int slot, int pixel) {
                haze_excess[pixel] = compute_haze_excess(fit.pixels[slot], curves_, options_.haze);
            });
        });
        set_hazy_ratios(haze_excess);
        discontinuities_ = detector.compute_discontinuities(skylight_);
        smooth_estimates(options_.first_smoothing_iteration_count);
    }

    /// The second pass.
    ShadowEdges solve_with_surface_prior(const EdgeExtractionOptions& edge_options) {
        ShadowEdges edges(estimates_.size(), static_cast<int>(tile_store_.tiles().size()));
        lit_fraction_ = Image<float>(estimates_.size());
        const float daylight_bin_count = curves_.count_daylight_bins();
        for_each_tile([&](int tile_index, const Tile& tile, const TileProfiles& profiles) {
            ParameterPrior prior{.precision = options_.surface_prior_precision};
            tile.for_each_pixel([&](int slot, int pixel) { prior.mean[slot] = estimates_[pixel].mean; });
            const TileFit fit = solve_and_store(tile, profiles, prior, TileFitMode::kWarmStart);
            const PerSlot<int> lit_bin_counts = fit.visibility.count_lit_bins();
            tile.for_each_pixel([&](int slot, int pixel) {
                for (int k = 0; k < kParameterCount; ++k)
                    estimates_[pixel].precision[k] += options_.prior_retention * prior.precision[k];
                lit_fraction_[pixel] = static_cast<float>(lit_bin_counts[slot]) / daylight_bin_count;
            });
            edges.add_tile(tile_index, tile, fit.visibility, edge_options);
        });
        smooth_estimates(options_.second_smoothing_iteration_count);
        return edges;
    }

    /// Blends the fitted tilts toward pseudo-normals, unless `path` spans several seasons. Far from the equinox even
    /// one day constrains the tilt, so the blend falls with the declination.
    void blend_pseudo_normals(const SunPath& path, float latitude_degrees) {
        if (path.spans_seasons) return;
        const PseudoNormalOptions& options = options_.pseudo_normal;
        const float blend = std::exp(
            -std::pow(path.positions.front().declination / glm::radians(options.declination_scale_degrees), 2.0F));
        parallel_for(estimates_.height(), [&](int y) {
            for (GaussianEstimate& estimate : estimates_.row(y)) {
                const float tan_tilt = compute_pseudo_tan_tilt(estimate.mean, glm::radians(latitude_degrees), options);
                estimate.mean[kTanTilt] = std::lerp(estimate.mean[kTanTilt], tan_tilt, blend);
            }
        });
    }

    /// Moves the results out; no other member may be called afterwards.
    SurfaceMaps release_surface_maps() {
        SurfaceMaps surfaces{.skylight = std::move(skylight_),
                             .parameters = map_pixels(std::exchange(estimates_, {}),
                                                      [](const GaussianEstimate& estimate) { return estimate.mean; })};
        surfaces.sunlight = compute_sunlight_prior(surfaces);
        suppress_black_sunlight(surfaces);
        return surfaces;
    }

private:
    void for_each_tile(const std::function<void(int tile_index, const Tile&, const TileProfiles&)>& visit) {
        parallel_for(static_cast<int>(tile_store_.tiles().size()), [&](int tile_index) {
            visit(tile_index, tile_store_.tiles()[tile_index], tile_store_.read_tile(tile_index));
            progress_.advance();
        });
    }

    TileFit solve_and_store(const Tile& tile, const TileProfiles& profiles, const ParameterPrior& prior,
                            TileFitMode mode) {
        TileFit fit = solve_tile_(tile, profiles, curves_, prior, mode);
        tile.for_each_pixel([&](int slot, int pixel) {
            estimates_[pixel] = make_gaussian_estimate(fit.pixels[slot], options_.smoothing);
            skylight_[pixel] = fit.pixels[slot].skylight;
        });
        return fit;
    }

    void smooth_estimates(int iteration_count) {
        smooth_parameters(estimates_, discontinuities_, iteration_count, options_.smoothing, options_.discontinuities);
    }

    /// Lowers the sunlight-to-skylight ratio of hazy pixels. Haze covers regions, so a median rejects isolated ones.
    void set_hazy_ratios(const Image<float>& haze_excess) {
        const HazeOptions& options = options_.haze;
        const Image<float> median_excess = apply_median_filter(haze_excess, options_.median_size_pixels);
        for (std::size_t pixel = 0; pixel < median_excess.size().area(); ++pixel) {
            if (median_excess[pixel] == 0) continue;
            estimates_[pixel].mean[kLogRatio] = -std::min(
                options.base_attenuation + options.attenuation_gain * median_excess[pixel], options.max_attenuation);
            estimates_[pixel].precision[kLogRatio] = options.log_ratio_precision;
        }
    }

    /// Returns skylight times the smoothed ratio, which determines the sunlight of a rarely lit pixel. On a crease or
    /// in a thin shadow the skylight contains some sunlight and would cause bright speckle, so the local median is
    /// used.
    [[nodiscard]] Image<glm::vec3> compute_sunlight_prior(const SurfaceMaps& surfaces) const {
        constexpr float kIntensityEpsilon = 1e-9F;
        const SunlightPriorOptions& options = options_.sunlight_prior;
        Image<glm::vec3> sunlight = surfaces.skylight;
        for (std::size_t pixel = 0; pixel < sunlight.size().area(); ++pixel)
            sunlight[pixel] *= std::exp(surfaces.parameters[pixel][kLogRatio]);
        Image<float> median_intensity;
        Image<float> median_lit_fraction;
        parallel_for(2, [&](int job) {
            if (job == 0)
                median_intensity =
                    apply_median_filter(map_pixels(sunlight, average_channels), options_.median_size_pixels);
            if (job == 1) median_lit_fraction = apply_median_filter(lit_fraction_, options_.median_size_pixels);
        });
        parallel_for(sunlight.height(), [&](int y) {
            for (int x = 0; x < sunlight.width(); ++x) {
                const float lit_fraction = lit_fraction_(x, y);
                const float thin_shadow_weight =
                    glm::smoothstep(0.0F, options.thin_shadow_deficit, median_lit_fraction(x, y) - lit_fraction);
                const float crease = sum_geometric_discontinuities(discontinuities_, x, y, options_.discontinuities);
                const float crease_weight = glm::smoothstep(0.0F, options.crease_discontinuity, crease) *
                                            (1 - glm::smoothstep(0.0F, 1.0F, lit_fraction));
                const float scale =
                    std::clamp(median_intensity(x, y) / (average_channels(sunlight(x, y)) + kIntensityEpsilon),
                               options.min_scale, options.max_scale);
                sunlight(x, y) *= std::lerp(1.0F, scale, std::max(thin_shadow_weight, crease_weight));
            }
        });
        return sunlight;
    }

    /// Removes the sunlight of pixels that are never lit and stay below the noise floor, such as letterbox bars.
    void suppress_black_sunlight(SurfaceMaps& surfaces) const {
        const SunlightPriorOptions& options = options_.sunlight_prior;
        const float noise_floor = solve_tile_.options.observation_model.noise_floor;
        const float sky_intensity = math::compute_quantile(
            math::transform_to_vector(curves_.bins,
                                      [](const BinIllumination& light) { return average_channels(light.sky); }),
            options.bright_sky_quantile);
        for (std::size_t pixel = 0; pixel < lit_fraction_.size().area(); ++pixel) {
            if (lit_fraction_[pixel] != 0) continue;
            surfaces.sunlight[pixel] *= glm::smoothstep(options.black_noise_fraction * noise_floor, noise_floor,
                                                        sky_intensity * average_channels(surfaces.skylight[pixel]));
        }
    }

    const TileStore& tile_store_;
    const IlluminationCurves& curves_;
    const TileSolver& solve_tile_;
    ProgressRange progress_;
    const SurfaceFitOptions& options_;
    Image<GaussianEstimate> estimates_;
    Image<glm::vec3> skylight_;
    Image<PixelDiscontinuities> discontinuities_;
    /// Lit bins divided by daylight bins.
    Image<float> lit_fraction_;
};

}  // namespace

SurfaceFit fit_surfaces(const BinnedSequence& sequence, const IlluminationCurves& curves, const SunPath& path,
                        float latitude_degrees, const TileSolver& solve_tile, ProgressRange progress,
                        const SurfaceFitOptions& options, const EdgeExtractionOptions& edge_options) {
    SurfaceSolver solver(sequence, curves, solve_tile, progress, options);
    solver.solve_with_global_prior();
    solver.blend_pseudo_normals(path, latitude_degrees);
    ShadowEdges edges = solver.solve_with_surface_prior(edge_options);
    solver.blend_pseudo_normals(path, latitude_degrees);
    return {solver.release_surface_maps(), std::move(edges)};
}

}  // namespace lume::timelapse
