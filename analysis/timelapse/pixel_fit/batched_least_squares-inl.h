// Small linear least-squares problems, one per SIMD lane. Compiled once per instruction set.
#if defined(LUME_TIMELAPSE_BATCHED_LEAST_SQUARES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LUME_TIMELAPSE_BATCHED_LEAST_SQUARES_INL_H
#undef LUME_TIMELAPSE_BATCHED_LEAST_SQUARES_INL_H
#else
#define LUME_TIMELAPSE_BATCHED_LEAST_SQUARES_INL_H
#endif

#include <array>
#include <cstddef>

#include "analysis/timelapse/pixel_fit/simd_vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lume::timelapse::HWY_NAMESPACE {

/// Minimises the sum of weight * (row . x - value)^2 over `N` unknowns in each lane, by Cholesky factorisation of the
/// normal equations.
template <int N>
class BatchedLeastSquares {
public:
    using Vector = std::array<V, N>;

    HWY_INLINE BatchedLeastSquares() {
        for (int i = 0; i < N; ++i) {
            right_hand_side_[i] = broadcast(0);
            for (int j = 0; j <= i; ++j) lower_[i][j] = broadcast(i == j ? kDiagonalEpsilon : 0);
        }
    }

    /// Adds an equation whose non-zero coefficients `row` belong to `unknowns`, which must be in ascending order.
    template <std::size_t Count>
    HWY_INLINE void add_equation(const std::array<int, Count>& unknowns, const std::array<V, Count>& row, V value,
                                 V weight) {
#pragma GCC unroll 16
        for (std::size_t i = 0; i < Count; ++i) {
            const V weighted = weight * row[i];
            right_hand_side_[unknowns[i]] = hn::MulAdd(weighted, value, right_hand_side_[unknowns[i]]);
#pragma GCC unroll 16
            for (std::size_t j = 0; j <= i; ++j) {
                V& entry = lower_[unknowns[i]][unknowns[j]];
                entry = hn::MulAdd(weighted, row[j], entry);
            }
        }
    }

    /// Adds precision * (x[unknown] - ratio * x[base])^2. Requires base < unknown.
    HWY_INLINE void add_ratio_prior(int unknown, int base, V ratio, V precision) {
        add_equation<2>({base, unknown}, {ratio, broadcast(-1)}, broadcast(0), precision);
    }
    /// Adds precision * (x[unknown] - mean)^2.
    HWY_INLINE void add_prior(int unknown, V mean, V precision) {
        add_equation<1>({unknown}, {broadcast(1)}, mean, precision);
    }

    [[nodiscard]] HWY_INLINE const Vector& get_right_hand_side() const { return right_hand_side_; }

    /// Call it once: the Cholesky factor, with reciprocals on its diagonal, overwrites the normal matrix.
    Vector solve() {
        for (int i = 0; i < N; ++i) {
            for (int j = 0; j <= i; ++j) {
                V remainder = lower_[i][j];
                for (int k = 0; k < j; ++k) remainder = hn::NegMulAdd(lower_[i][k], lower_[j][k], remainder);
                lower_[i][j] =
                    i == j ? broadcast(1) / hn::Sqrt(hn::Max(remainder, lower_[i][i] * broadcast(kMinRelativePivot)))
                           : remainder * lower_[j][j];
            }
        }
        Vector solution = substitute_forward(right_hand_side_);
        for (int i = N - 1; i >= 0; --i) {
            for (int k = i + 1; k < N; ++k) solution[i] = hn::NegMulAdd(lower_[k][i], solution[k], solution[i]);
            solution[i] = solution[i] * lower_[i][i];
        }
        return solution;
    }

    /// Returns the variance of x[unknown] - ratio * x[0], taking weights as inverse variances. Call it after solve().
    [[nodiscard]] V compute_variance(int unknown, V ratio) const {
        Vector combination;
        for (V& entry : combination) entry = broadcast(0);
        combination[0] = hn::Neg(ratio);
        combination[unknown] = broadcast(1);
        V sum = broadcast(0);
        for (const V& entry : substitute_forward(combination)) sum = hn::MulAdd(entry, entry, sum);
        return sum;
    }

private:
    /// Keeps the pivot of an unconstrained unknown positive.
    static constexpr float kDiagonalEpsilon = 1e-12F;
    /// Rounding can make a pivot of a nearly singular matrix negative.
    static constexpr float kMinRelativePivot = 1e-6F;

    [[nodiscard]] Vector substitute_forward(Vector x) const {
        for (int i = 0; i < N; ++i) {
            for (int k = 0; k < i; ++k) x[i] = hn::NegMulAdd(lower_[i][k], x[k], x[i]);
            x[i] = x[i] * lower_[i][i];
        }
        return x;
    }

    std::array<Vector, N> lower_;
    Vector right_hand_side_;
};

}  // namespace lume::timelapse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
