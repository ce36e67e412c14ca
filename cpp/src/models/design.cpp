#include "models/design.hpp"

#include <numeric>

#include "base/parallel.hpp"

namespace rffcast {

Design::Design(const Samples& samples, const FeatureMap& map, Set set, bool keep)
    : samples_(samples), map_(map), set_(set), origin_(Column::Zero(map.n_components)) {
  if (set == Set::training) {
    rows_ = samples.first;
  } else {
    rows_.resize(samples.X_test.rows());
    std::iota(rows_.begin(), rows_.end(), 0);
  }
  if (samples.intercept) {
    const Index step = map.features == Features::cos_sin ? 2 : 1;
    for (Index j = 0; j < origin_.size(); ++j)
      origin_(j) = j % step == 0 ? std::cos(map.phases(j / step)) : std::sin(map.phases(j / step));
  }
  if (keep && real(rows()) * real(map.n_components) <= kMostKept) {
    stored_ = allocate(rows(), map.n_components);
    fill({0, rows()}, {0, map.n_components}, stored_);
  }
}

std::vector<Span> Design::strips(Span range, Index other) {
  std::vector<Span> spans =
      split(range.size, std::clamp<Index>((Index{1} << 22U) / std::max<Index>(other, 1) / 64 * 64, 768, 8192));
  for (Span& span : spans) span.start += range.start;
  return spans;
}

void Design::fill(Span rows, Span columns, View out) const {
  const bool training = set_ == Set::training;
  const Index p = samples_.X.cols();
  // Large tiles suit the product with many columns; small ones stay in cache for the cosines.
  const std::vector<Span> tall = split(rows.size, p > 64 ? 1024 : 256);
  const std::vector<Span> wide = share(columns.size, 64, p > 64 ? 2048 : 256);
  parallel_for(length(tall) * length(wide), [&](Index task) {
    const Span r = tall[task / length(wide)], c = wide[task % length(wide)];
    const Dense points =
        samples_.points(training ? samples_.X : samples_.X_test, &rows_[rows.start + r.start], r.size, 1);
    auto part = out.block(r.start, c.start, r.size, c.size);
    evaluate(map_, points, {columns.start + c.start, c.size}, part);
    const auto root = samples_.root_S.segment(training ? rows.start + r.start : 0, training ? r.size : 0).array();
    if (samples_.intercept) part.rowwise() -= origin_.segment(columns.start + c.start, c.size).transpose();
    if ((root != 1).any()) part.array().colwise() *= root;
  });
}

ConstView Design::tile(Span rows, Span columns, Dense& scratch) const {
  if (stored_.size() > 0) return stored_.block(rows.start, columns.start, rows.size, columns.size);
  if (scratch.rows() < rows.size || scratch.cols() < columns.size) scratch = allocate(rows.size, columns.size);
  fill(rows, columns, scratch.topLeftCorner(rows.size, columns.size));
  return scratch.topLeftCorner(rows.size, columns.size);
}

}  // namespace rffcast
