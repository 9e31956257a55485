#include "engine/math/least_squares.h"

#include <Eigen/QR>
#include <cmath>

namespace lume::math {

void solve_normal_equations(std::span<const double> matrix, std::span<double> right_hand_side, double rank_tolerance) {
    constexpr double kMinDiagonal = 1e-30;
    const auto size = static_cast<Eigen::Index>(right_hand_side.size());
    const Eigen::Map<const Eigen::MatrixXd> normal(matrix.data(), size, size);
    Eigen::Map<Eigen::VectorXd> vector(right_hand_side.data(), size);
    // A unit diagonal makes the rank decision independent of the unknowns' units.
    const Eigen::VectorXd scale =
        normal.diagonal().unaryExpr([](double entry) { return entry > kMinDiagonal ? 1 / std::sqrt(entry) : 0.0; });
    Eigen::CompleteOrthogonalDecomposition<Eigen::MatrixXd> decomposition(size, size);
    decomposition.setThreshold(rank_tolerance);
    decomposition.compute(Eigen::MatrixXd(scale.asDiagonal() * normal * scale.asDiagonal()));
    const Eigen::VectorXd scaled_solution = decomposition.solve(Eigen::VectorXd(scale.cwiseProduct(vector)));
    vector = scale.cwiseProduct(scaled_solution);
}

}  // namespace lume::math
