#include "analysis/timelapse/preprocess/frame_registrar.h"

#include <algorithm>
#include <glm/glm.hpp>
#include <ranges>
#include <span>
#include <utility>

#include "engine/math/least_squares.h"
#include "engine/math/statistics.h"

namespace lume::timelapse {
namespace {

/// Samples log luminance on a grid of cells `scale` pixels apart. A 2x2 box filter makes the result nearly linear in a
/// subcell translation. Returns false if the grid extends beyond `image`.
template <int Side>
bool sample_cells(const Image<Rgb8>& image, std::span<const float> log_luminance, glm::ivec2 corner, int scale,
                  std::array<float, std::size_t{Side} * Side>& cells) {
    const glm::ivec2 end = corner + (Side + 1) * scale;
    if (corner.x < 0 || corner.y < 0 || end.x > image.width() || end.y > image.height()) return false;
    const auto to_luminance = [](Rgb8 colour) { return colour.r + 2 * colour.g + colour.b; };
    // A cell larger than one pixel is approximated by four point samples.
    const int half = scale / 2;
    std::array<std::array<float, Side + 1>, Side + 1> samples{};
    for (int y = 0; y <= Side; ++y) {
        const Rgb8* upper = &image(corner.x, corner.y + y * scale);
        const Rgb8* lower = upper + half * image.width();
        for (int x = 0; x <= Side; ++x) {
            const int left = x * scale;
            samples[y][x] = log_luminance[scale == 1 ? to_luminance(upper[left])
                                                     : (to_luminance(upper[left]) + to_luminance(upper[left + half]) +
                                                        to_luminance(lower[left]) + to_luminance(lower[left + half])) /
                                                           4];
        }
    }
    for (int y = 0; y < Side; ++y) {
        for (int x = 0; x < Side; ++x)
            cells[y * Side + x] = samples[y][x] + samples[y][x + 1] + samples[y + 1][x] + samples[y + 1][x + 1];
    }
    return true;
}

/// Uses four partial sums, which the compiler keeps in one SIMD register.
template <std::size_t N>
float dot_cells(const std::array<float, N>& a, const std::array<float, N>& b) {
    std::array<float, 4> sums{};
    for (std::size_t i = 0; i < N; i += 4) {
        for (std::size_t lane = 0; lane < 4; ++lane) sums[lane] += a[i + lane] * b[i + lane];
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
}

template <std::size_t N>
void subtract_cell_mean(std::array<float, N>& cells) {
    std::array<float, N> weights{};
    weights.fill(1.0F / N);
    const float mean = dot_cells(cells, weights);
    for (float& cell : cells) cell -= mean;
}

}  // namespace

FrameRegistrar::FrameRegistrar(const Image<Rgb8>& reference, const RegistrationOptions& options)
    : options_(options), size_(reference.size()) {
    for (int luminance = 0; luminance < kLuminanceLevels; ++luminance)
        log_luminance_[luminance] = std::log(static_cast<float>(luminance) + options.log_offset_codes);
    const int shorter_side = std::min(size_.width, size_.height);
    const int finest_scale = std::max(1, (shorter_side + options.scale_bias_pixels) / options.side_pixels_per_scale);
    levels_.push_back(build_level(reference, finest_scale, options.max_fine_patch_count));
    for (int scale = 2 * finest_scale; scale * kPatchSide * options.min_patches_per_side < shorter_side; scale *= 2)
        levels_.push_back(build_level(reference, scale, options.max_coarse_patch_count));
}

float FrameRegistrar::get_precision_pixels() const {
    return options_.precision_cells * static_cast<float>(levels_.front().scale);
}

FrameRegistrar::PyramidLevel FrameRegistrar::build_level(const Image<Rgb8>& reference, int scale,
                                                         int max_patch_count) const {
    // Central differences need a border of one cell.
    constexpr int kPaddedSide = kPatchSide + 2;
    // Keeps the Gram matrix of a uniform patch invertible.
    constexpr float kGramEpsilon = 1e-3F;
    const std::size_t area_per_candidate = size_.area() / (options_.candidates_per_patch * max_patch_count);
    const int spacing = std::max(scale * kPatchSide / 2, static_cast<int>(std::sqrt(area_per_candidate)));
    std::vector<std::pair<float, Patch>> candidates;
    for (int top = 2 * scale; top < reference.height(); top += spacing) {
        for (int left = 2 * scale; left < reference.width(); left += spacing) {
            std::array<float, std::size_t{kPaddedSide} * kPaddedSide> padded_cells{};
            if (!sample_cells<kPaddedSide>(reference, log_luminance_, {left, top}, scale, padded_cells)) continue;
            const ImageView<float> padded =
                make_image_view(padded_cells.data(), {kPaddedSide, kPaddedSide}, kPaddedSide);
            Patch patch{.corner = glm::ivec2(left, top) + scale};
            for (int y = 1, cell = 0; y <= kPatchSide; ++y) {
                for (int x = 1; x <= kPatchSide; ++x, ++cell) {
                    patch.value[cell] = padded[y, x];
                    patch.gradient_x[cell] = (padded[y, x + 1] - padded[y, x - 1]) / 2;
                    patch.gradient_y[cell] = (padded[y + 1, x] - padded[y - 1, x]) / 2;
                }
            }
            const std::array<PatchCells*, 3> basis{&patch.value, &patch.gradient_x, &patch.gradient_y};
            for (PatchCells* cells : basis) subtract_cell_mean(*cells);
            glm::mat3 gram(kGramEpsilon);
            for (int i = 0; i < 3; ++i) {
                for (int j = 0; j < 3; ++j) gram[i][j] += dot_cells(*basis[i], *basis[j]);
            }
            patch.inverse_gram = glm::inverse(gram);
            // Requires a corner: a straight edge may belong to a letterbox bar, which does not move with the camera.
            const float strength = 1 / (patch.inverse_gram[1][1] + patch.inverse_gram[2][2]);
            if (strength > options_.min_corner_strength) candidates.emplace_back(strength, patch);
        }
    }
    const auto strengths = math::transform_to_vector(candidates, &std::pair<float, Patch>::first);
    // Subsampling the stronger candidates uniformly keeps them spread over the image, which constrains the rotation.
    const float min_strength =
        std::ssize(candidates) > max_patch_count ? math::compute_quantile(strengths, options_.weak_patch_quantile) : 0;
    std::erase_if(candidates, [&](const auto& candidate) { return candidate.first < min_strength; });
    PyramidLevel level{scale, {}};
    const std::size_t patch_count = std::min<std::size_t>(candidates.size(), max_patch_count);
    for (std::size_t i = 0; i < patch_count; ++i)
        level.patches.push_back(candidates[i * candidates.size() / patch_count].second);
    return level;
}

std::vector<FrameRegistrar::PatchMatch> FrameRegistrar::match_patches(const PyramidLevel& level,
                                                                      const Image<Rgb8>& frame,
                                                                      const FrameMotion& initial) const {
    const auto scale = static_cast<float>(level.scale);
    std::vector<PatchMatch> matches;
    for (const Patch& patch : level.patches) {
        const glm::vec2 centre = glm::vec2(patch.corner) + scale * kPatchSide / 2;
        const glm::vec2 integer_offset = glm::floor(initial.compute_offset(centre, size_) + 0.5F);
        PatchCells cells{};
        if (!sample_cells<kPatchSide>(frame, log_luminance_, patch.corner + glm::ivec2(integer_offset), level.scale,
                                      cells))
            continue;
        subtract_cell_mean(cells);
        const glm::vec3 projections(dot_cells(cells, patch.value), dot_cells(cells, patch.gradient_x),
                                    dot_cells(cells, patch.gradient_y));
        // The gain, then -gain * displacement in cells.
        const glm::vec3 coefficients = patch.inverse_gram * projections;
        const float gain = coefficients.x;
        const float total_squares = dot_cells(cells, cells);
        const float explained_squares = glm::dot(coefficients, projections);
        if (gain < options_.min_patch_gain || explained_squares < options_.min_explained_fraction * total_squares)
            continue;
        const float noise_variance =
            (total_squares - explained_squares) / (gain * gain) / options_.effective_sample_count;
        const glm::vec2 variance = noise_variance * glm::vec2(patch.inverse_gram[1][1], patch.inverse_gram[2][2]) +
                                   options_.match_variance_floor;
        const glm::vec2 step_cells = glm::clamp(-glm::vec2(coefficients.y, coefficients.z) / gain,
                                                -options_.max_step_cells, options_.max_step_cells);
        matches.push_back({centre, integer_offset + scale * step_cells, 1.0F / (variance * scale * scale)});
    }
    return matches;
}

FrameRegistrar::Estimate FrameRegistrar::fit_rigid_motion(const PyramidLevel& level,
                                                          const std::vector<PatchMatch>& matches,
                                                          const FrameMotion& initial) const {
    Estimate estimate{initial, 0};
    if (matches.size() < options_.min_patch_count) return estimate;
    const auto scale = static_cast<float>(level.scale);
    // The third unknown is the rotation's displacement at this radius, so all three are in pixels.
    const float radius = static_cast<float>(size_.width) / 2;
    for (const float cauchy_scale : options_.cauchy_scales_cells) {
        math::LeastSquares<3> system;
        float inlier_count = 0;
        for (const PatchMatch& match : matches) {
            const glm::vec2 residual =
                (match.offset - estimate.motion.compute_offset(match.centre, size_)) / (scale * cauchy_scale);
            const float weight = 1 / (1 + glm::dot(residual, residual));
            const glm::vec2 jacobian = FrameMotion{.rotation_radians = 1 / radius}.compute_offset(match.centre, size_);
            system.add({1, 0, jacobian.x}, match.offset.x, weight * match.precision.x);
            system.add({0, 1, jacobian.y}, match.offset.y, weight * match.precision.y);
            inlier_count += weight;
        }
        system.add_prior(2, initial.rotation_radians * radius, options_.rotation_prior_precision / (scale * scale));
        const auto [x, y, arc_length] = system.solve();
        estimate = {{{x, y}, arc_length / radius}, inlier_count / static_cast<float>(level.patches.size())};
    }
    return estimate;
}

FrameRegistrar::Estimate FrameRegistrar::refine_at_level(const PyramidLevel& level, const Image<Rgb8>& frame,
                                                         const FrameMotion& initial) const {
    Estimate estimate{initial, 0};
    for (int iteration = 0; iteration < options_.max_iteration_count; ++iteration) {
        const FrameMotion previous = estimate.motion;
        estimate = fit_rigid_motion(level, match_patches(level, frame, previous), previous);
        const float update_pixels = (estimate.motion - previous).compute_magnitude(size_);
        if (update_pixels < options_.convergence_cells * static_cast<float>(level.scale)) break;
    }
    return estimate;
}

std::optional<FrameMotion> FrameRegistrar::estimate_motion(const Image<Rgb8>& frame, const FrameMotion& initial) const {
    if (levels_.front().patches.size() < options_.min_patch_count) return initial;
    const auto is_usable = [&](const Estimate& estimate) {
        return estimate.inlier_fraction > options_.min_inlier_fraction;
    };
    Estimate best = refine_at_level(levels_.front(), frame, initial);
    if (best.inlier_fraction < options_.confident_inlier_fraction) {
        Estimate coarse_to_fine{initial, 0};
        for (const PyramidLevel& level : std::views::reverse(levels_)) {
            const Estimate refined = refine_at_level(level, frame, coarse_to_fine.motion);
            coarse_to_fine = {is_usable(refined) ? refined.motion : coarse_to_fine.motion, refined.inlier_fraction};
        }
        if (coarse_to_fine.inlier_fraction > best.inlier_fraction) best = coarse_to_fine;
    }
    return is_usable(best) ? std::optional(best.motion) : std::nullopt;
}

}  // namespace lume::timelapse
