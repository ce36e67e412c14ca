#include "models/precision.hpp"

#include "linalg/blocked.hpp"

namespace rffcast {

double single_noise(const Samples& samples, const MapView& map) {
  constexpr double kSingleEps = 0x1p-24, kLargestFactor = 1e15;  // a product of two such factors is a finite float
  const Index p = samples.X.cols(), count = map.W.cols();
  const Column spread = sum_over(share(count, 1, count), [&](Span span) -> Dense {
                          Column sum = Column::Zero(p);
                          for (Index f = span.start; f < span.end(); ++f) sum += map.W.col(f).cwiseAbs2();
                          return sum / real(count);
                        }).cwiseSqrt();
  if (spread.maxCoeff() > kLargestFactor || samples.x_bound > kLargestFactor) return kInf;

  // The error goes with the terms of θ, whether or not they cancel, and grows with the length of their sum.
  const double terms2 = samples.S.dot(distances2(samples.X, samples.first, map.center, spread)) / samples.total;
  const double growth = samples.X.sparse() ? 1 : 1 + std::sqrt(real(p)) / 4;
  const double noise = kSingleEps * (2 * kPi + growth * std::sqrt(terms2));
  return map.family.smooth() ? noise : std::sqrt(noise);  // that share of the features are on the wrong side of a jump
}

}  // namespace rffcast
