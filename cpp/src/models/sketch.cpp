#include "models/sketch.hpp"

#include <array>

#include "base/parallel.hpp"
#include "base/random.hpp"

namespace rffcast {
namespace {

constexpr Index kRowsAhead = 2;  // the sums are far apart in memory, so they are fetched early

struct Share {
  int sum;
  float factor;  // the squares of a row's two add up to its weight
};

/// Each half of the sums gets every row once; or else each row has a sum to itself.
std::vector<std::array<Share, 2>> deal(const Samples& samples, Index count) {
  std::vector<std::array<Share, 2>> shares(samples.distinct);
  parallel_for(cache_spans(samples.distinct, 2), [&](Span span) {
    for (Index i = span.start; i < span.end(); ++i) {
      shares[i] = {{{static_cast<int>(i), static_cast<float>(samples.root_S(i))}, {static_cast<int>(i), 0}}};
      for (Index half = 0; half < 2 && count < samples.distinct; ++half) {
        const std::uint64_t bits = mix(half, i);
        shares[i][half] = {static_cast<int>(half * count / 2 + (bits >> 1U) % (count / 2)),
                           static_cast<float>(((bits & 1U) != 0 ? 1 : -1) * samples.root_S(i) / std::sqrt(2))};
      }
    }
  });
  return shares;
}

}  // namespace

Sketch::Sketch(Sweep<float>& sweep, const Dense& all_y, Index count)
    : features(allocate<float>(sweep.evaluator.map.n_components, count)),
      y(Dense::Zero(count, all_y.cols())),
      mean(Column::Zero(features.rows())) {
  const Samples& samples = sweep.samples;
  const MapView& map = sweep.evaluator.map;
  const std::vector<std::array<Share, 2>> shares = deal(samples, count);
  Column ones = Column::Zero(count);  // the sketch of a constant
  parallel_for(y.cols() + 1, [&](Index t) {
    for (Index i = 0; i < samples.distinct; ++i) {
      for (const auto [sum, factor] : shares[i]) {
        if (t < y.cols()) y(sum, t) += factor * all_y(i, t);
        if (t == y.cols()) ones(sum) += factor;
      }
    }
  });

  // Threads take features, not rows, so that no two add to one sum.
  const Index step = map.family.features_per_frequency();
  const std::vector<Span> blocks = share(map.W.cols(), 32, 1024);
  std::atomic<Index> done{0};
  parallel_for(blocks, [&](Span frequencies) {
    const Index start = step * frequencies.start, size = std::min(step * frequencies.size, features.rows() - start);
    auto own = features.middleRows(start, size);
    own.setZero();
    Eigen::VectorXf total(size);
    sweep.run({0, samples.distinct}, frequencies, [&](Span rows, const ConstViewOf<float>& tile) {
      total.setZero();
      simd::run([&, all = total.data()]() RFFCAST_INLINE {
        for (Index i = rows.start; i < rows.end(); ++i) {
          for (const Share& next : shares[std::min(i + kRowsAhead, samples.distinct - 1)]) {
            __builtin_prefetch(&own(0, next.sum));
          }
          const Share first = shares[i][0], second = shares[i][1];
          const float* phi = tile.col(i - rows.start).data();
          const float a = first.factor, b = second.factor, weight = a * a + b * b;
          float *one = &own(0, first.sum), *other = &own(0, second.sum);
#pragma omp simd
          for (Index j = 0; j < size; ++j) {
            one[j] += a * phi[j];
            all[j] += weight * phi[j];
          }
#pragma omp simd
          for (Index j = 0; j < (b != 0 ? size : 0); ++j) other[j] += b * phi[j];
        }
      });
      if (samples.intercept) mean.segment(start, size) += total.cast<double>() / samples.total;
      report(0.3 * real(done += rows.size) / real(samples.distinct * length(blocks)));
    });
    if (samples.intercept) own.noalias() -= mean.segment(start, size).cast<float>() * ones.cast<float>().transpose();
  });
  sweep.end_first_sweep();
}

}  // namespace rffcast
