#include "features/feature_map.hpp"

#include <utility>

#include "base/random.hpp"

namespace rffcast {
namespace {

/// With frequencies from N(0, I).
FeatureMap draw_standard(const Kernel& kernel, Index n_components, const Stream& random) {
  const Index count = kernel.family.frequencies(n_components);
  FeatureMap map{kernel.features, n_components, Matrix(count, kernel.center.size()),
                 kernel.family.draw_phases(random.child(1), count), kernel.center};
  prefer_huge_pages(map.frequencies.data(), sizeof(double) * map.frequencies.size());
  random.child(0).normal(map.frequencies.data(), map.frequencies.size());
  return map;
}

FeatureMap in_given_units(FeatureMap map, const Kernel& kernel) {
  kernel.bandwidth.map_frequencies(map.frequencies.transpose());
  if (kernel.gain != 1) map.frequencies *= kernel.gain;
  map.phases *= kernel.bias;
  return map;
}

}  // namespace

FeatureMap draw_features(const Kernel& kernel, Index n_components, std::uint64_t seed, Index trial) {
  return in_given_units(draw_standard(kernel, n_components, Stream(seed).child(trial)), kernel);
}

FeatureMap draw_typical_features(const Kernel& kernel, Index n_components, std::uint64_t seed) {
  FeatureMap map = draw_standard(kernel, n_components, Stream(seed).child(0));
  Matrix& W = map.frequencies;
  Eigen::RowVectorXd squares = Eigen::RowVectorXd::Zero(W.cols());
  for (const auto& w : W.rowwise()) squares += w.cwiseAbs2();
  W.array().rowwise() *= (squares.array() / real(W.rows())).rsqrt().eval();
  return in_given_units(std::move(map), kernel);
}

}  // namespace rffcast
