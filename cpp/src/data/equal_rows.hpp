// Finding the rows that are equal in value.
#pragma once

#include "data/rows.hpp"

namespace rffcast {

/// Zeros of either sign add nothing, so it is the same however the row is stored.
std::uint64_t hash_row(const Rows& X, Index j);

class EqualRows {
 public:
  /// It takes in the rows of positive weight.
  EqualRows(const Rows& rows, const Column& weights);

  /// The first row taken in that equals row j of X, or −1.
  [[nodiscard]] Index find(const Rows& X, Index j) const;

  Indices first;  ///< find() of each row taken in, and −1 for the others

 private:
  /// Where the row stands in the table, or would stand.
  [[nodiscard]] std::size_t slot(const Rows& X, Index j, std::uint64_t row_hash) const;

  const Rows rows_;
  std::vector<std::uint64_t> hashes_;
  Indices slots_;  // open addressing: a map of nodes takes ten times as long on a million rows
};

}  // namespace rffcast
