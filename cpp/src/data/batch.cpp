#include "data/batch.hpp"

#include <array>

#include "base/simd.hpp"

namespace rffcast {

template <class S>
Batch<S>::Batch(const Rows& X, const Indices& which, const ConstView& center) : rows_(length(which)) {
  if (!X.sparse()) {
    points_ = centred_columns<S>(X, which, center);
    return;
  }
  for (Index i = 0; i < length(which); ++i) {
    X.visit(which[i], [&](const auto& row) {
      for (Index k = 0; k < row.values.size(); ++k) {
        entries_.push_back({static_cast<int>(row.column(k)), static_cast<int>(i), row.values(k)});
      }
    });
  }
  std::sort(entries_.begin(), entries_.end(), [](const Entry& a, const Entry& b) { return a.column < b.column; });
}

template <class S>
void Batch<S>::project_sparse(const ConstView& W, const ConstView& offsets, ViewOf<S> out) const {
  constexpr Index kLanes = 16;  // directions at a time: each entry then costs two vector operations
  Eigen::Matrix<double, kLanes, Eigen::Dynamic> sums(kLanes, out.cols());
  for (const Span lanes : split(W.cols(), kLanes)) {
    std::array<const double*, kLanes> directions{};
    for (Index l = 0; l < kLanes; ++l) directions[l] = W.col(lanes.start + std::min(l, lanes.size - 1)).data();
    sums.setZero();
    simd::run([&, data = sums.data()]() RFFCAST_INLINE {
      for (auto entry = entries_.begin(); entry != entries_.end();) {
        const int column = entry->column;
        std::array<double, kLanes> w{};
        for (Index l = 0; l < kLanes; ++l) w[l] = directions[l][column];
        for (; entry != entries_.end() && entry->column == column; ++entry) {
          double* sum = data + kLanes * entry->row;
          const double value = entry->value;
#pragma omp simd
          for (Index l = 0; l < kLanes; ++l) sum[l] += value * w[l];
        }
      }
    });
    out.middleRows(lanes.start, lanes.size) =
        (sums.topRows(lanes.size).colwise() + offsets.col(0).segment(lanes.start, lanes.size)).template cast<S>();
  }
}

template class Batch<float>;
template class Batch<double>;

}  // namespace rffcast
