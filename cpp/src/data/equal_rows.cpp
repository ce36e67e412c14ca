#include "data/equal_rows.hpp"

#include "base/parallel.hpp"
#include "base/random.hpp"

namespace rffcast {
namespace {

/// Whether each stored entry of row i of A is in row j of B.
bool contained(const Rows& A, Index i, const Rows& B, Index j) {
  return A.visit(i, [&](const auto& row) {
    Index k = 0;
    while (k < row.values.size() && row.values(k) == B(j, row.column(k))) ++k;
    return k == row.values.size();
  });
}

}  // namespace

std::uint64_t hash_row(const Rows& X, Index j) {
  return X.visit(j, [](const auto& row) {
    std::uint64_t result = 0;
    simd::run([&]() RFFCAST_INLINE {
      const auto term = [&](Index k, Index column) RFFCAST_INLINE {
        const double value = row.values.data()[k];
        return value != 0 ? mix(simd::bit_cast<std::uint64_t>(value), column) : 0;
      };
      std::uint64_t sum = 0;
      if (row.columns == nullptr) {
        for (Index k = 0; k < row.values.size(); ++k) sum += term(k, k);
      } else {
        for (Index k = 0; k < row.values.size(); ++k) sum += term(k, row.columns[k]);
      }
      result = sum;
    });
    return result;
  });
}

EqualRows::EqualRows(const Rows& rows, const Column& weights)
    : first(rows.rows(), -1), rows_(rows), hashes_(rows.rows()), slots_(2 * rows.rows(), -1) {
  parallel_for(row_spans(rows, rows.rows()), [&](Span span) {
    for (Index j = span.start; j < span.end(); ++j) hashes_[j] = hash_row(rows, j);
  });
  constexpr Index kAhead = 16;  // rows; the loop would otherwise wait for memory at each slot
  for (Index j = 0; j < rows.rows(); ++j) {
    __builtin_prefetch(&slots_[hashes_[std::min(j + kAhead, rows.rows() - 1)] % slots_.size()]);
    if (weights(j) == 0) continue;
    Index& known = slots_[slot(rows, j, hashes_[j])];
    if (known < 0) known = j;
    first[j] = known;
  }
}

Index EqualRows::find(const Rows& X, Index j) const { return slots_[slot(X, j, hash_row(X, j))]; }

std::size_t EqualRows::slot(const Rows& X, Index j, std::uint64_t row_hash) const {
  const auto equals = [&](Index i) {
    return hashes_[i] == row_hash && contained(X, j, rows_, i) && (!X.sparse() || contained(rows_, i, X, j));
  };
  std::size_t at = row_hash % slots_.size();
  while (slots_[at] >= 0 && !equals(slots_[at])) at = (at + 1) % slots_.size();
  return at;
}

}  // namespace rffcast
