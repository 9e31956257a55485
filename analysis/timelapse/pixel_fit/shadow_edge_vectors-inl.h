// The encoded shadow edges of one vector of pixels, and their refinement. Compiled once per instruction set.
#if defined(LUME_TIMELAPSE_SHADOW_EDGE_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LUME_TIMELAPSE_SHADOW_EDGE_VECTORS_INL_H
#undef LUME_TIMELAPSE_SHADOW_EDGE_VECTORS_INL_H
#else
#define LUME_TIMELAPSE_SHADOW_EDGE_VECTORS_INL_H
#endif

#include <array>
#include <cstddef>
#include <span>

#include "analysis/timelapse/pixel_fit/batched_least_squares-inl.h"
#include "analysis/timelapse/pixel_fit/weight_fit.h"
#include "analysis/timelapse/shadows/edge_codec.h"

HWY_BEFORE_NAMESPACE();
namespace lume::timelapse::HWY_NAMESPACE {

/// The visibility that would fit one bin best, and the weight of a squared deviation from it.
struct VisibilityTarget {
    V visibility, weight;
};

/// The vector form of shared::compute_sun_visibility for one shadow span, with adjustable edges. Times and widths are
/// in the span's steps.
class ShadowEdgeVectors {
public:
    /// Decodes the pixels from `first_slot` on. `blur_steps` is the duration of a bin that averages several frames, and
    /// otherwise 0.
    void load_pixels(const scene::ShadowSpan& span, const Tile& tile, int first_slot, float blur_steps) {
        blur_steps_squared_ = blur_steps * blur_steps;
        edge_count_ = 0;
        for (int i = 0; i < shared::kShadowEdgeCount; ++i) {
            const auto get_code = [&](int slot) {
                return tile.pixels[slot] == Tile::kNoPixel ? scene::kUnusedEdgeCode
                                                           : scene::get_edge_code(span.intervals[tile.pixels[slot]], i);
            };
            const V time = gather(first_slot,
                                  [&](int slot) { return static_cast<float>(EdgeCodec::decode_time(get_code(slot))); });
            const V is_after_span = is_greater(time, broadcast(shared::kShadowStepsPerSpan - 1));
            if (i % 2 == 0 && hn::AllTrue(FloatTag(), is_after_span > broadcast(0))) break;
            edges_[edge_count_++] = {
                time + broadcast(kOutsideSpanSteps) * (is_after_span - is_greater(broadcast(1), time)),
                gather(first_slot, [&](int slot) { return EdgeCodec::decode_width(get_code(slot)); }), broadcast(0)};
        }
        update_inverse_widths();
    }

    /// Returns the sun visibility at `step`, from 0 to 1.
    [[nodiscard]] HWY_INLINE V evaluate(float step) const {
        V sum = broadcast(0);
        for (int i = 0; i < edge_count_; ++i) {
            const V phase = compute_phase(edges_[i], step);
            sum += broadcast(get_sign(i)) * phase * (broadcast(kSmoothstepSlope) - broadcast(2) * phase * phase);
        }
        return clamp(sum, 0, 1);
    }

    /// Takes one damped Gauss-Newton step on each edge's time and width, on
    ///   sum_i target(i).weight (target(i).visibility - evaluate(steps[i]))^2, where target is `get_target`.
    /// An edge moves only if that gains more than `min_gain`, because an edge that differs from its neighbours
    /// compresses worse.
    template <typename GetTarget>
    void refine(std::span<const float> steps, GetTarget get_target, V min_gain, const EdgeRefinementOptions& options) {
        std::array<BatchedLeastSquares<2>, shared::kShadowEdgeCount> equations{};
        for (std::size_t bin = 0; bin < steps.size(); ++bin) {
            const VisibilityTarget target = get_target(bin);
            const V residual = target.visibility - evaluate(steps[bin]);
            for (int i = 0; i < edge_count_; ++i) {
                // Both unknowns are in units of the blurred width.
                const V phase = compute_phase(edges_[i], steps[bin]);
                const V derivative =
                    broadcast(get_sign(i)) * (broadcast(2 * 3) * phase * phase - broadcast(kSmoothstepSlope));
                equations[i].add_equation<2>({0, 1}, {derivative, derivative * phase}, residual, target.weight);
            }
        }
        for (int i = 0; i < edge_count_; ++i) {
            equations[i].add_prior(0, broadcast(0), min_gain * broadcast(options.time_damping));
            equations[i].add_prior(1, broadcast(0), min_gain * broadcast(options.width_damping));
            const auto gradient = equations[i].get_right_hand_side();
            const auto update = equations[i].solve();
            const V is_accepted = is_greater(update[0] * gradient[0] + update[1] * gradient[1], min_gain);
            Edge& edge = edges_[i];
            edge.time +=
                is_accepted * clamp(update[0], -options.max_time_change, options.max_time_change) / edge.inverse_width;
            edge.width =
                clamp(edge.width + is_accepted * clamp(update[1], options.min_width_change, options.max_width_change) /
                                       edge.inverse_width,
                      1, options.max_width_steps);
        }
        update_inverse_widths();
    }

    /// The inverse of load_pixels.
    void store_pixels(scene::ShadowSpan& span, const Tile& tile, int first_slot, const EdgeCodec& codec) const {
        for (int i = 0; i < edge_count_; ++i) {
            std::array<float, kLanes> times{};
            std::array<float, kLanes> widths{};
            store(edges_[i].time, times.data());
            store(edges_[i].width, widths.data());
            for (int lane = 0; lane < kLanes; ++lane) {
                const int pixel = tile.pixels[first_slot + lane];
                if (pixel != Tile::kNoPixel)
                    scene::set_edge_code(span.intervals[pixel], i, codec.encode(times[lane], widths[lane]));
            }
        }
    }

private:
    /// Offset that moves an edge before or after the span beyond the reach of any width.
    static constexpr float kOutsideSpanSteps = 1e6F;
    /// smoothstep(-0.5, 0.5, x) is 0.5 + x (kSmoothstepSlope - 2 x^2).
    static constexpr float kSmoothstepSlope = 1.5F;
    /// The variance of a box filter over that of a smoothstep's derivative of the same width: 20 / 12, rounded.
    static constexpr float kBoxToSmoothstepVariance = 1.7F;

    struct Edge {
        V time, width;
        /// The reciprocal of the width after blurring.
        V inverse_width;
    };

    /// Even edges enter the sunlight and odd edges leave it.
    static HWY_INLINE float get_sign(int edge_index) { return edge_index % 2 == 0 ? 1 : -1; }

    /// Returns the position of `step` within the transition, from -0.5 to 0.5.
    static HWY_INLINE V compute_phase(const Edge& edge, float step) {
        return clamp((broadcast(step) - edge.time) * edge.inverse_width, -0.5F, 0.5F);
    }

    void update_inverse_widths() {
        for (int i = 0; i < edge_count_; ++i) {
            edges_[i].inverse_width =
                broadcast(1) /
                hn::Sqrt(square(edges_[i].width) + broadcast(kBoxToSmoothstepVariance * blur_steps_squared_));
        }
    }

    std::array<Edge, shared::kShadowEdgeCount> edges_;
    int edge_count_;
    float blur_steps_squared_;
};

}  // namespace lume::timelapse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
