#include "models/normal_equations.hpp"

#include <utility>

#include "linalg/gram.hpp"
#include "models/precision.hpp"

namespace rffcast {
namespace {

// A spectrum that is too steep for single precision mostly shows in a corner of the matrix, or else in its first rows.
constexpr Index kCorner = 256, kEarlyRows = 2, kLeastRows = 4;  // rows for each feature

void add_gram(const ConstView& tile, Op op, bool first, bool single, Dense& G) {
  if (single) return single_gram(parallel_cast<float>(tile), op, first ? 0 : 1, G);
  gram(tile, op, first ? 0 : 1, G);
}

/// What the least eigenvalue has to be, beside the penalty, for a Gram matrix of this trace in single precision.
double needed_eigenvalue(const Leeway& leeway, Index D, double trace, Index order) {
  return kUnrefinedMargin * gram_noise(trace, order) - leeway.least_alpha * real(D) / 2;
}

bool exceeds(const ConstView& G, double least) {
  DenseOf<float> shifted = lower_copy<float>(G);
  shifted.diagonal().array() -= static_cast<float>(least);
  return cholesky<float>(shifted);
}

}  // namespace

NormalEquations primal_equations(const Samples& samples, const Design& design, Index D, const Advance& advance,
                                 const std::optional<Leeway>& leeway) {
  const Index targets = samples.targets, n = design.rows();
  Dense G = allocate(D, D), sums = Dense::Zero(targets + 1, D), scratch;  // yᵀΦ and √Sᵀ Φ
  // Whether single precision is safe, as judged from part of the matrix that has taken in this share of the rows.
  const auto safe = [&](const ConstView& part, double trace, double share) {
    const double needed = needed_eigenvalue(*leeway, D, trace / share, D);
    return needed <= 0 || (leeway->by_spectrum && n >= kLeastRows * D && exceeds(part, share * needed));
  };
  const auto exactly = [&] {
    G = scratch = Dense();
    return primal_equations(samples, design, D, advance);
  };

  bool single = leeway && is_large(n, D);
  for (const Span rows : Design::strips({0, n}, D)) {
    const ConstView tile = design.tile(rows, {0, D}, scratch);
    const double share = real(rows.end()) / real(n);
    if (single && rows.start == 0) {
      const auto corner = tile.leftCols(std::min(D, kCorner));
      single = safe(parallel_product(corner, Op::T, corner, Op::N), squared_norm(tile), share);
    }
    add_gram(tile, Op::T, rows.start == 0, single, G);
    if (single && rows.start < kEarlyRows * D && kEarlyRows * D <= rows.end() && !safe(G, G.trace(), share)) {
      return exactly();
    }
    const auto root = samples.root_S.segment(rows.start, rows.size);
    const Dense y = root.asDiagonal() * samples.y_merged.middleRows(rows.start, rows.size);
    sums.topRows(targets) += parallel_product(y, Op::T, tile, Op::N);
    // Apart from y, as a product with one column needs no copy of the tile.
    sums.row(targets) += parallel_product(root, Op::T, tile, Op::N);
    advance(share);
  }

  const double trace = G.trace();
  Column mean = Column::Zero(D);
  if (samples.intercept) {
    mean = sums.row(targets).transpose() / samples.total;
    for_each_column(D, [&](Index j) { G.col(j).tail(D - j) -= samples.total * mean(j) * mean.tail(D - j); });
  }
  if (single && !safe(G, trace, 1)) return exactly();
  return {D, false, std::move(G), sums.topRows(targets), std::move(mean), single};
}

GramBuilder::GramBuilder(const Samples& samples, const Design& design, Indices sizes, const Advance& advance,
                         const std::optional<Leeway>& leeway)
    : samples_(samples),
      design_(design),
      sizes_(std::move(sizes)),
      leeway_(leeway),
      mean_(Column::Zero(sizes_.back())) {
  const auto first_dual = std::lower_bound(sizes_.begin(), sizes_.end(), samples.m);
  if (first_dual == sizes_.begin()) return;
  // The noise of a corner falls with the root of its size, but its penalty with the size itself.
  const Index D = *(first_dual - 1);
  std::optional<Leeway> of_corners = leeway;
  if (of_corners) of_corners->least_alpha *= std::sqrt(real(sizes_.front()) / real(D));
  NormalEquations largest = primal_equations(samples, design, D, advance, of_corners);
  G_ = std::move(largest.G);
  rhs_ = std::move(largest.rhs);
  single_ = largest.single;
  mean_.head(D) = largest.mean;
}

void GramBuilder::grow_dual(Index D) {
  const Index rows = design_.rows();
  if (summed_ == 0) {
    G_ = allocate(rows, rows);
    rhs_ = samples_.projected_y();
  }
  Dense scratch;
  for (const Span columns : Design::strips({summed_, D - summed_}, rows)) {
    const ConstView tile = design_.tile({0, rows}, columns, scratch);
    const bool single = leeway_ && is_large(rows, sizes_.back()) &&
                        needed_eigenvalue(*leeway_, columns.size, squared_norm(tile), rows) <= 0;
    add_gram(tile, Op::N, columns.start == 0, single, G_);
    single_ = single && (single_ || columns.start == 0);
    if (samples_.intercept)
      mean_.segment(columns.start, columns.size) =
          parallel_product(tile, Op::T, samples_.root_S, Op::N) / samples_.total;
  }
  summed_ = D;
}

NormalEquations GramBuilder::next() {
  const Index D = sizes_[handed_++], m = samples_.m;
  const bool dual = D >= m;
  if (dual) grow_dual(D);
  const bool last = handed_ == length(sizes_) || (!dual && sizes_[handed_] >= m);
  const Index order = dual ? G_.rows() : D;
  NormalEquations equations{D,
                            dual,
                            last ? std::move(G_) : lower_copy(G_.topLeftCorner(order, order)),
                            rhs_.leftCols(std::min(D, m)),
                            mean_.head(D),
                            single_};
  if (dual && samples_.intercept) {
    samples_.basis.project_both_sides(equations.G);
    equations.G = lower_copy(equations.G.topLeftCorner(m, m));
  }
  return equations;
}

}  // namespace rffcast
