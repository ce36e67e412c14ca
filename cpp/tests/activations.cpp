// The activations in both precisions, against the standard library.
#include "features/activations.hpp"

#include <doctest/doctest.h>

using namespace rffcast;

TEST_CASE_TEMPLATE("activations are right to a few eps, also in place", Scalar, float, double) {
  using Array = Eigen::Array<Scalar, Eigen::Dynamic, 1>;
  const Scalar phase = 0.25;
  Array angles = Array::LinSpaced(20002, -7, 7);
  angles.head(2) << -1e30F, 1e30F;
  const auto compare = [&](const Family& family, double (*sigma)(double)) {
    const auto worst = [&](const Array& found, const Array& theta) {
      return (found.template cast<double>() - theta.template cast<double>().unaryExpr(sigma))
          .abs()
          .template maxCoeff<Eigen::PropagateNaN>();
    };
    Array alone = angles, first(angles.size()), second = angles;
    family.activate(alone.data(), alone.size(), phase, alone.data(), nullptr);
    family.activate(second.data(), second.size(), phase, first.data(), second.data());
    const double tolerance = 8 * std::numeric_limits<Scalar>::epsilon();
    CHECK(worst(alone, phase + angles) < tolerance);
    CHECK(worst(first, phase + angles) < tolerance);
    CHECK(worst(second, phase - angles) < tolerance);
  };
  compare(relu_family(), [](double theta) { return std::max(theta, 0.0); });
  compare(sign_family(), [](double theta) { return std::copysign(std::sqrt(0.5), theta); });
  compare(erf_family(), [](double theta) { return std::sqrt(0.5) * std::erf(theta); });
}
