#include "features/kernel.hpp"

#include <utility>

#include "base/require.hpp"
#include "features/activations.hpp"
#include "features/fourier.hpp"

namespace rffcast {

const Family& family_of(Features features) {
  switch (features) {
    case Features::cos_sin:
      return cos_sin_family();
    case Features::random_phase:
      return random_phase_family();
    case Features::relu:
      return relu_family();
    case Features::sign:
      return sign_family();
    case Features::erf:
      return erf_family();
  }
  throw std::invalid_argument(text("features is ", static_cast<int>(features), ", but must be one of the Features"));
}

Kernel::Kernel(const Samples& samples, const ModelOptions& model)
    : features(model.features),
      family(family_of(model.features)),
      bandwidth(model.gamma, samples.X.cols()),
      center(model.center || family.ignores_shifts() ? samples.mean : Column::Zero(samples.X.cols()).eval()),
      bias(family.bias(samples.X.cols())) {
  samples.require_scalable(bandwidth.largest_scale());
  if (!family.homogeneous()) return;
  const Column norm2 = bandwidth.norms2(samples.X, samples.first, center);
  gain = 1 / std::sqrt(square(bias) + samples.S.dot(norm2) / samples.total);
  bias *= gain;
}

Points Kernel::points(const Rows& rows, const Indices& which) const {
  Dense x = bandwidth.map(centred_columns(rows, which, center));
  if (gain != 1) x *= gain;
  return Points(std::move(x), bias);
}

}  // namespace rffcast
