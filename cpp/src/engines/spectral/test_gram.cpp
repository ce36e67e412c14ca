#include "engines/spectral/test_gram.hpp"

#include <cmath>

#include "linalg/blocked.hpp"

namespace rffcast {

TestGram::TestGram(const DenseKernels& kernels, const std::vector<Block>& fresh)
    : grams_(kernels.two_kernels ? 3 : 1, Dense::Zero(kernels.m, kernels.m)),
      yK_(kernels.two_kernels ? 2 : 1, Dense::Zero(kernels.samples.targets, kernels.m)) {
  const Samples& samples = kernels.samples;
  const Index count = length(grams_);
  const std::vector<Span> panels = split(kernels.m, std::max<Index>(panel_width(kernels.m), kernels.m / threads() / 2));
  for (const Span batch : split(length(fresh), Index{2} * threads())) {
    std::vector<std::vector<Dense>> rows(batch.size), yK(batch.size);
    Eigen::Array3Xd sums(3, batch.size);
    parallel_for(batch.size, [&](Index b) {
      BlockKernels made = kernels.of(fresh[batch.start + b]);
      const Dense y = samples.y_test(fresh[batch.start + b].rows, Eigen::seqN(0, samples.targets));
      sums.col(b) << made.diagonal.cos.sum(), made.diagonal.sin.sum(), y.squaredNorm();
      rows[b].push_back(std::move(made.K.cos));
      if (kernels.two_kernels) rows[b].push_back(std::move(made.K.sin));
      for (const Dense& K : rows[b]) yK[b].push_back(blas::product(y, Op::T, K, Op::N));
      if (kernels.two_kernels) rows[b].push_back((rows[b][kCos] + rows[b][kSin]).eval());
    });
    parallel_for(length(panels) * count, [&](Index task) {
      for (const auto& block : rows) {
        gram_panel(1, block[task % count], Op::T, 1, grams_[task % count], panels[task / count]);
      }
    });
    for (const auto& block : yK) {
      for (Index sigma = 0; sigma < length(yK_); ++sigma) yK_[sigma] += block[sigma];
    }
    prior_ += sums.topRows<2>().rowwise().sum();
    y2_ += sums.row(2).sum();
  }
}

std::optional<CompressedRows> TestGram::compress(const Weights& weights) const {
  constexpr double kRoundingGain = 4;  // of long sums, and of the factorization
  const Index m = grams_[0].rows();
  const Pair& w = weights.w;
  // XᵀX = w_cos (w_cos − w_sin) KᵀK_cos + w_sin (w_sin − w_cos) KᵀK_sin + w_cos w_sin KᵀK_sum
  Eigen::Array3d factors(w[kCos] * (w[kCos] - w[kSin]), w[kSin] * (w[kSin] - w[kCos]), w.prod());
  if (length(grams_) == 1) factors[0] = square(w[kCos]);
  Dense L = allocate(m, m);
  for_each_column(m, [&](Index j) {
    L.col(j).setZero();
    for (Index g = 0; g < length(grams_); ++g) L.col(j).tail(m - j) += factors[g] * grams_[g].col(j).tail(m - j);
  });
  double size = 0;
  for (Index g = 0; g < length(grams_); ++g) size += std::abs(factors[g]) * grams_[g].diagonal().maxCoeff();
  const double rounding = kRoundingGain * kEps * size, jitter = real(m) * rounding;
  L.diagonal().array() += jitter;
  if (!cholesky(L)) return std::nullopt;
  CompressedRows result{L.transpose(), w[kCos] * yK_[kCos], y2_, (w * prior_).sum(), jitter, rounding};
  if (length(yK_) > 1) result.yX += w[kSin] * yK_[kSin];
  return result;
}

}  // namespace rffcast
