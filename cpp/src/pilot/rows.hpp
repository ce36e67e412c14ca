// The rows that a pilot trains on, and those that judge it.
#pragma once

#include <optional>

#include "data/folds.hpp"

namespace rffcast {

/// One kind of error at each alpha of the pilot.
struct Measured {
  Column error;     ///< the mean over the draws
  Column sampling;  ///< its standard error from the choice of the judging rows
};

class PilotRows {
 public:
  /// `groups` are left out together; with a test set they only keep copies together in the sample.
  PilotRows(const Samples& all, const Partition& groups, Index largest_group, Index D, std::uint64_t seed);
  PilotRows(const PilotRows&) = delete;
  PilotRows& operator=(const PilotRows&) = delete;

  /// Its test set is the caller's, a sample of that, or rows held out. If it has none, there are folds.
  [[nodiscard]] const Samples& samples() const { return some_ ? *some_ : all_; }
  [[nodiscard]] const Folds* folds() const { return folds_ ? &*folds_ : nullptr; }

  /// How many rows judge.
  [[nodiscard]] Index judges() const { return folds_ ? length(all_.merged.members) : test_weights_.size(); }

  /// From losses of the test rows (rows × penalties): their weighted mean, and its standard error as a stand-in for the
  /// mean over all the rows that these were drawn from.
  [[nodiscard]] Measured measure(const Dense& losses) const;

 private:
  const Samples& all_;
  std::optional<Samples> some_;
  std::optional<Folds> folds_;
  Column test_weights_;
  Partition test_groups_;
  double unseen_share_ = 0;  // of the rows that could have judged
};

}  // namespace rffcast
