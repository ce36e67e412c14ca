#include "theory/error_rate.hpp"

#include <array>
#include <cmath>

#include "base/random.hpp"
#include "base/simd.hpp"
#include "linalg/blocked.hpp"

namespace rffcast {
namespace {

// Each case integrates over its own windows of one pool of points, so that their errors cancel between the cases.
constexpr Index kWindow = 32, kWindows = 64;
constexpr Index kLeastWindows = 2048;  // over all cases; it makes the rate good to about 2e-4
constexpr float kFar = 4;              // standard deviations, beyond which a class never wins or always does
constexpr double kLeastNoise = 1e-6;   // of the mean variance, in any direction, so that the covariance has a factor
constexpr float kTiny = 1e-36F;

/// Φ(t) to 1e-6, by formula 7.1.28 of Abramowitz and Stegun.
RFFCAST_INLINE inline float normal_cdf(float t) {
  const float x = std::min(std::abs(t), 8.0F) * 0.70710678F;
  float p =
      1 + x * (0.0705230784F +
               x * (0.0422820123F + x * (0.0092705272F + x * (1.520143e-4F + x * (2.765672e-4F + x * 4.30638e-5F)))));
  for (int squaring = 0; squaring < 4; ++squaring) p *= p;
  return t < 0 ? 0.5F / p : 1 - 0.5F / p;
}

/// Quasi-random points from N(0, I): a Kronecker sequence through Box and Muller's map, each point beside its negative.
/// Their covariance is then made exact.
DenseOf<float> normal_pool(Index dimensions) {
  constexpr Index kPairs = kWindow * kWindows / 2;
  std::vector<double> steps;  // the roots of primes
  for (Index number = 2; length(steps) <= dimensions; ++number) {
    Index divisor = 2;
    while (number % divisor != 0) ++divisor;
    if (divisor == number) steps.push_back(std::sqrt(real(number)));
  }
  Dense points = Dense::NullaryExpr(kPairs, dimensions, [&](Index i, Index j) {
    const auto uniform = [&](Index of) { return std::fmod(real(i + 1) * steps[of], 1); };
    const double angle = 2 * kPi * uniform(j / 2 * 2 + 1);
    return std::sqrt(-2 * std::log(uniform(j / 2 * 2))) * (j % 2 == 0 ? std::cos(angle) : std::sin(angle));
  });
  Dense covariance = blas::product(points, Op::T, points, Op::N) / kPairs;
  if (4 * dimensions <= kPairs && cholesky(covariance)) solve_right(points, covariance, Op::T);
  return DenseOf<float>::NullaryExpr(2 * kPairs, dimensions, [&](Index i, Index j) {
    return static_cast<float>(i % 2 == 0 ? points(i / 2, j) : -points(i / 2, j));
  });
}

}  // namespace

std::vector<ErrorRate> ErrorRate::all(const Samples& samples, const Folds* folds) {
  std::vector<ErrorRate> rates;
  if (samples.classes > 0 && samples.tested()) rates.push_back({samples, nullptr});
  if (samples.classes > 0 && folds != nullptr) rates.push_back({samples, folds});
  return rates;
}

ErrorRate::ErrorRate(const Samples& samples, const Folds* folds)
    : cases(folds != nullptr ? Span{samples.X_test.rows(), length(folds->parts)} : Span{0, samples.X_test.rows()}),
      field(folds != nullptr ? &Outcome::loo_error_rate : &Outcome::test_error_rate),
      holdout_(folds != nullptr ? &Moments::loo : &Moments::test),
      offset_(samples.y_offset) {
  if (folds == nullptr) {
    for (const Block& block : make_blocks(samples, nullptr)) {
      for (const Index row : block.rows) {
        labels_.push_back({samples.test_class[row], static_cast<float>(1 / real(cases.size))});
        start_.push_back(length(labels_));
      }
    }
  }
  for (Index part = 0; folds != nullptr && part < cases.size; ++part) {
    const double weight = folds->misses(part, -1);
    for (Index c = 0; c < samples.classes; ++c) {
      const double own = weight - folds->misses(part, c);
      if (own > 0) labels_.push_back({c, static_cast<float>(own / samples.total)});
    }
    start_.push_back(length(labels_));
  }
  if (samples.classes > 2) {
    pool_ = normal_pool(samples.classes);
    return;
  }
  misses_.setZero(cases.size, 2);
  for (Index i = 0; i < cases.size; ++i) {
    for (Index at = start_[i]; at < start_[i + 1]; ++at) {
      for (const Index c : {0, 1}) misses_(i, c) += labels_[at].of_class == c ? 0 : labels_[at].share;
    }
  }
}

ErrorRate::Noise ErrorRate::noise(const KernelPair<Dense>& q, const Moments& moments, GridPoint point,
                                  const Constants& constants) const {
  const Index k = pool_.cols();
  if (k == 0) return {};
  Pair u = variance_weights(moments, (moments.*holdout_).theta, point, constants);  // θ·H⁻¹q = (H⁻¹θ)·q
  if (!u.allFinite() || u.sum() == 0) u.setOnes();
  Dense C = u[kCos] / u.sum() * q.cos + u[kSin] / u.sum() * q.sin;
  C *= C.trace() > 0 ? real(k) / C.trace() : 0;
  // What all the scores have in common changes no class, so any noise may stand there.
  C.rowwise() -= C.colwise().mean().eval();
  C.colwise() -= C.rowwise().mean().eval();
  C.array() += 1 / real(k);
  Dense L;
  for (double least = kLeastNoise; least < kInf; least *= 10) {  // an interpolated q is not quite definite
    L = C + least * Dense::Identity(k, k);
    if (cholesky(L)) break;
  }
  L.triangularView<Eigen::StrictlyUpper>().setZero();
  // With P the precision of the differences, z_c given the others has mean z_c − (Pz)_c/P_cc and variance 1/P_cc.
  Dense P = Dense::Identity(k, k);
  solve_right(P, L, Op::T);
  solve_right(P, L, Op::N);
  P.array() -= P.mean();
  const Column variances = P.diagonal().cwiseInverse();
  const Dense given = L - variances.asDiagonal() * blas::product(P, Op::N, L, Op::N);
  const Dense apart2 = C.diagonal().replicate(1, k) + C.diagonal().transpose().replicate(k, 1) - 2 * C;
  return {blas::product<float>(pool_, Op::N, L.cast<float>(), Op::T),
          blas::product<float>(pool_, Op::N, given.cast<float>(), Op::T), variances.cwiseSqrt().cast<float>(),
          apart2.cwiseMax(kLeastNoise).cwiseSqrt().cast<float>()};
}

double ErrorRate::share_of_two(Span some, const float* mean, const float* deviation) const {
  const auto offset = static_cast<float>(offset_(0));
  const float *first = &misses_(some.start - cases.start, 0), *second = &misses_(some.start - cases.start, 1);
  double total = 0;
  simd::run([&]() RFFCAST_INLINE {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (Index i = 0; i < some.size; ++i) {
      const float chance = normal_cdf((mean[i] + offset) / (deviation[i] + kTiny));  // of the second class
      sum += (1 - chance) * first[i] + chance * second[i];
    }
    total = sum;
  });
  return total;
}

double ErrorRate::share(const Noise& noise, Span some, const float* mean, const float* deviation) const {
  const Index k = pool_.cols();
  if (k == 0) return share_of_two(some, mean, deviation);
  const Index windows = std::clamp<Index>(kLeastWindows / cases.size, 1, kWindows), pool = pool_.rows();
  const DenseOf<float> offsets = (offset_.replicate(1, k) - offset_.transpose().replicate(k, 1)).cast<float>();
  std::vector<float> leads(k);
  Indices rivals(k);
  double total = 0;
  simd::run([&]() RFFCAST_INLINE {
    // The chance that some class beats `own` at case i.
    const auto chance = [&](Index i, Index own, const float* scores, float scale) RFFCAST_INLINE {
      const float *apart = &noise.apart(0, own), *offset = &offsets(0, own);
      Index count = 0;
      bool lost = false;
      for (Index c = 0; c < k; ++c) {
        const float lead = scale * (scores[c] - scores[own] + offset[c]), far = kFar * apart[c];
        leads[count] = lead;
        rivals[count] = c;
        count += static_cast<Index>(lead > -far) & static_cast<Index>(c != own);
        lost |= lead > far;
      }
      if (lost || count == 0) return lost ? 1.0F : 0.0F;
      if (count == 1) return normal_cdf(leads[0] / apart[rivals[0]]);
      const float sharpness = 1 / noise.widths(own);
      float sum = 0;
      for (Index window = i * windows; window < (i + 1) * windows; ++window) {
        const Index first = window % kWindows * kWindow;
        std::array<float, kWindow> best;
        best.fill(-std::numeric_limits<float>::infinity());
        for (Index r = 0; r < count; ++r) {
          const float *draws = noise.draws.data() + rivals[r] * pool + first, lead = leads[r];
#pragma omp simd
          for (Index s = 0; s < kWindow; ++s) best[s] = std::max(best[s], lead + draws[s]);
        }
        const float* centers = &noise.centers(first, own);
#pragma omp simd reduction(+ : sum)
        for (Index s = 0; s < kWindow; ++s) sum += normal_cdf(sharpness * (best[s] - centers[s]));
      }
      return sum / static_cast<float>(windows * kWindow);
    };
    for (Index at = 0; at < some.size; ++at) {
      const Index i = some.start - cases.start + at;
      for (Index label = start_[i]; label < start_[i + 1]; ++label) {
        const auto [own, share] = labels_[label];
        total += own < 0 ? share : share * chance(i, own, mean + at * k, 1 / (deviation[at] + kTiny));
      }
    }
  });
  return total;
}

}  // namespace rffcast
