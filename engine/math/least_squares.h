#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

namespace lume::math {

/// Solves `matrix` x = `right_hand_side` in place, for a symmetric positive semi-definite `matrix` of n * n entries.
/// A rank-deficient system gets its minimum-norm solution after Jacobi scaling, so an unconstrained unknown is 0.
/// `rank_tolerance` is the pivot, relative to the largest, below which a direction counts as unconstrained.
void solve_normal_equations(std::span<const double> matrix, std::span<double> right_hand_side, double rank_tolerance);

/// Accumulates the normal equations that minimise the sum of weight * (row . x - value)^2 over `N` unknowns.
template <std::size_t N, typename Scalar = float>
class LeastSquares {
public:
    using Vector = std::array<Scalar, N>;

    void add(const Vector& row, Scalar value, Scalar weight) {
        for (std::size_t i = 0; i < N; ++i) {
            const Scalar weighted = weight * row[i];
            for (std::size_t j = 0; j < N; ++j) matrix_[i * N + j] += weighted * row[j];
            right_hand_side_[i] += weighted * value;
        }
    }

    /// Adds precision * (x[unknown] - mean)^2.
    void add_prior(std::size_t unknown, Scalar mean, Scalar precision) {
        matrix_[unknown * N + unknown] += precision;
        right_hand_side_[unknown] += precision * mean;
    }

    LeastSquares& operator+=(const LeastSquares& other) {
        for (std::size_t i = 0; i < N * N; ++i) matrix_[i] += other.matrix_[i];
        for (std::size_t i = 0; i < N; ++i) right_hand_side_[i] += other.right_hand_side_[i];
        return *this;
    }

    /// The diagonal entry of the normal matrix for `unknown`.
    [[nodiscard]] Scalar get_precision(std::size_t unknown) const { return matrix_[unknown * N + unknown]; }

    [[nodiscard]] Vector solve() const {
        std::array<double, N * N> matrix{};
        std::array<double, N> solution{};
        std::ranges::copy(matrix_, matrix.begin());
        std::ranges::copy(right_hand_side_, solution.begin());
        solve_normal_equations(matrix, solution, kRankTolerance);
        Vector result{};
        std::ranges::transform(solution, result.begin(), [](double value) { return static_cast<Scalar>(value); });
        return result;
    }

private:
    /// About the rounding error of the accumulated sums.
    static constexpr double kRankTolerance = sizeof(Scalar) == sizeof(float) ? 2e-7 : 1e-14;

    std::array<Scalar, N * N> matrix_{};
    Vector right_hand_side_{};
};

}  // namespace lume::math
