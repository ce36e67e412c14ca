#include "models/design.hpp"

#include "linalg/blocked.hpp"

namespace rffcast {

Design::Design(const Samples& samples, const MapView& map, Set set, bool keep)
    : samples_(samples),
      evaluator_(map, set == Set::training ? samples.X : samples.X_test),
      set_(set),
      origin_(Column::Zero(map.n_components + 1)) {
  if (samples.intercept) evaluator_.activate(map.phases, origin_);
  origin_.conservativeResize(map.n_components);
  if (keep && real(rows()) * real(map.n_components) <= kMostKept) {
    auto whole = std::make_shared<Dense>(allocate(rows(), map.n_components));
    fill(consecutive(rows()), {0, map.n_components}, *whole);
    stored_ = std::move(whole);
  }
}

std::vector<Span> Design::strips(Span range, Index other) {
  constexpr Index kStagger = 16;  // columns that are a power of two apart would compete for the same lines of the cache
  const Index size = std::clamp<Index>((Index{1} << 22U) / std::max<Index>(other, 1) / 64 * 64, 768, 8192);
  std::vector<Span> spans = split(range.size, size - kStagger);
  for (Span& span : spans) span.start += range.start;
  return spans;
}

void Design::fill(const Indices& rows, Span columns, View out) const {
  constexpr Index kLeastRows = 128, kTasksPerThread = 4;
  const bool training = set_ == Set::training;
  const std::vector<Span> tall = split(length(rows), std::max(evaluator_.batch_rows(), kLeastRows));
  const std::vector<Span> wide =
      share(columns.size, 64, length(tall) >= kTasksPerThread * threads() ? columns.size : 1024);
  parallel_for(length(tall) * length(wide), [&](Index task) {
    const Span r = tall[task / length(wide)], c = wide[task % length(wide)];
    const Indices own = slice(rows, r);
    const Column root = training ? Column(samples_.root_S(own)) : Column::Ones(r.size);
    const Index first = offset_ + columns.start;
    evaluator_.for_each_tile(evaluator_.batch(training ? pick(samples_.first, own) : own), {first + c.start, c.size},
                             [&](Span some, Span features, const ConstView& tile) {
                               for (Index j = features.start; j < features.end(); ++j) {
                                 out.col(j - first).segment(r.start + some.start, some.size) =
                                     (tile.row(j - features.start).transpose().array() - origin_(j)) *
                                     root.segment(some.start, some.size).array();
                               }
                             });
  });
}

Design Design::from(Index feature) const {
  Design rest = *this;
  rest.offset_ += feature;
  return rest;
}

Dense Design::gather(const Indices& rows, Index D) const {
  if (stored_) return (*stored_)(rows, Eigen::seqN(offset_, D));
  Dense result = allocate(length(rows), D);
  fill(rows, {0, D}, result);
  return result;
}

ConstView Design::tile(Span rows, Span columns, Dense& scratch) const {
  if (stored_) return stored_->block(rows.start, offset_ + columns.start, rows.size, columns.size);
  if (scratch.rows() < rows.size || scratch.cols() < columns.size) scratch = allocate(rows.size, columns.size);
  fill(consecutive(rows.size, rows.start), columns, scratch.topLeftCorner(rows.size, columns.size));
  return scratch.topLeftCorner(rows.size, columns.size);
}

Dense Design::apply(const ConstView& beta, Span rows) const {
  Dense result(rows.size, beta.rows()), scratch;
  for (const Span columns : split(beta.cols(), 2048)) {
    blas::gemm(1, tile(rows, columns, scratch), Op::N, beta.middleCols(columns.start, columns.size), Op::T,
               columns.start == 0 ? 0 : 1, result);
  }
  return result;
}

Dense Design::apply_transposed(const ConstView& a, Index D) const {
  Dense result = Dense::Zero(a.rows(), D), scratch;
  for (const Span part : strips({0, rows()}, 1)) {
    for (const Span columns : strips({0, D}, part.size)) {
      result.middleCols(columns.start, columns.size) +=
          parallel_product(a.middleCols(part.start, part.size), Op::N, tile(part, columns, scratch), Op::N);
    }
  }
  return result;
}

}  // namespace rffcast
