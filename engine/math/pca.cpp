#include "engine/math/pca.h"

#include <Eigen/Eigenvalues>

namespace lume::math {

std::vector<double> compute_principal_variances(ImageView<const float> samples) {
    const int sample_count = samples.extent(0);
    Eigen::MatrixXd centred = Eigen::MatrixXd::NullaryExpr(
        samples.extent(1), sample_count, [&](Eigen::Index x, Eigen::Index y) { return double{samples[y, x]}; });
    centred.colwise() -= Eigen::VectorXd(centred.rowwise().mean());
    // The Gram matrix has the covariance's non-zero eigenvalues, and is the smaller of the two for images.
    const Eigen::MatrixXd gram = centred.transpose() * centred / sample_count;
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(gram, Eigen::EigenvaluesOnly);
    const Eigen::VectorXd variances = solver.eigenvalues().reverse().cwiseMax(0);
    return {variances.begin(), variances.end()};
}

}  // namespace lume::math
