#include "theory/error_rate.hpp"

#include <array>
#include <cmath>

#include "linalg/blocked.hpp"
#include "linalg/lanes.hpp"

namespace rffcast {
namespace {

// Each case integrates over its own windows of one pool of points, so that their errors cancel between the cases.
constexpr Index kWindow = 32, kWindows = 64;
constexpr Index kLeastWindows = 1024;  // over all cases
constexpr float kFar = 4;              // standard deviations, beyond which a class never wins or always does
constexpr double kLeastNoise = 1e-6;   // of the mean variance, in any direction, so that the covariance has a factor
constexpr int kMostDecades = 8;        // by which that may rise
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
  for (int decade = 0; decade <= kMostDecades; ++decade) {  // an interpolated q is not quite definite
    L = C + kLeastNoise * std::pow(10, decade) * Dense::Identity(k, k);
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
  Dense apart = C.diagonal().replicate(1, k) + C.diagonal().transpose().replicate(k, 1) - 2 * C;
  apart = apart.cwiseMax(kLeastNoise).cwiseSqrt();
  apart.diagonal().setZero();
  return {blas::product<float>(pool_, Op::N, L.cast<float>(), Op::T),
          blas::product<float>(pool_, Op::N, given.cast<float>(), Op::T), variances.cwiseSqrt().cast<float>(),
          apart.cast<float>()};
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
  struct Rival {
    float lead;  // over the true class, in standard deviations of a score
    Index of_class;
  };
  std::vector<Rival> rivals(k);
  std::array<float, kWindow> sums{};
  double total = 0;
  simd::with_lanes([&, rivals = rivals.data(), draws = noise.draws.data()](auto lanes) RFFCAST_INLINE {
    using Floats = typename decltype(lanes)::Floats;
    constexpr Index kWidth = 2 * lanes.kWidth;
    for (Index at = 0; at < some.size; ++at) {
      const Index i = some.start - cases.start + at;
      const float scale = 1 / (deviation[at] + kTiny), *scores = mean + at * k;
      for (Index label = start_[i]; label < start_[i + 1]; ++label) {
        const Index own = std::max<Index>(labels_[label].of_class, 0);
        const float share = labels_[label].share, *apart = &noise.apart(0, own), *offset = &offsets(0, own);
        Index count = 0;
        bool lost = labels_[label].of_class < 0;
        for (Index c = 0; c < k; ++c) {
          const float lead = scale * (scores[c] - scores[own] + offset[c]);
          rivals[count] = {lead, c};
          count += static_cast<Index>(lead > -kFar * apart[c]);
          lost |= lead > kFar * apart[c];
        }
        if (lost || count <= 1) {  // one rival needs no integral
          total += share * (lost ? 1 : count == 0 ? 0 : normal_cdf(rivals[0].lead / apart[rivals[0].of_class]));
          continue;
        }
        const float sharpness = 1 / noise.widths(own), weight = share / static_cast<float>(windows * kWindow);
        for (Index window = i * windows; window < (i + 1) * windows; ++window) {
          const Index first = window % kWindows * kWindow;
          std::array<Floats, kWindow / kWidth> best;
          for (Floats& lane : best) lane = Floats{} + std::numeric_limits<float>::lowest();
          for (Index r = 0; r < count; ++r) {
            RFFCAST_UNROLL
            for (Index v = 0; v < kWindow / kWidth; ++v) {
              Floats score;
              simd::load(score, draws + rivals[r].of_class * pool + first + v * kWidth);
              score += rivals[r].lead;
              best[v] = score > best[v] ? score : best[v];
            }
          }
          alignas(64) std::array<float, kWindow> tops;
          std::memcpy(tops.data(), best.data(), sizeof tops);
          const float* centers = &noise.centers(first, own);
#pragma omp simd
          for (Index s = 0; s < kWindow; ++s) sums[s] += weight * normal_cdf(sharpness * (tops[s] - centers[s]));
        }
      }
    }
  });
  return std::accumulate(sums.begin(), sums.end(), total);
}

}  // namespace rffcast
