// A family of features at one bandwidth and one centre.
#pragma once

#include <array>

#include "data/samples.hpp"
#include "features/bandwidth.hpp"
#include "features/family.hpp"

namespace rffcast {

/// As Python and model files spell the Features, in their order.
inline constexpr std::array kFeatureNames{"cos_sin", "random_phase", "relu", "sign", "erf"};

const Family& family_of(Features features);

struct Kernel {
  /// Checks the model's gamma, and that the samples stay finite at it.
  Kernel(const Samples& samples, const ModelOptions& model);

  /// These rows in the paper's units, dense.
  [[nodiscard]] Points points(const Rows& rows, const Indices& which) const;

  Features features;
  const Family& family;
  Bandwidth bandwidth;
  Column center;
  /// The factors on w and on b. For a homogeneous family they make the mean of K(x, x) one.
  double gain = 1, bias;
};

}  // namespace rffcast
