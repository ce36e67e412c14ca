// The residuals of rows that are left out, one group at a time, from the model that was fitted to all of them.
//
// A *part* is the rows of one group within one distinct row. A group of one part has formulas in Q_ii alone; one of
// several is a *bundle*, and needs its block of Q. A real model in the primal has I − H for μQ, with μ = 1.
#pragma once

#include <vector>

#include "data/groups.hpp"

namespace rffcast {

/// Leaving out a lone part turns its residual into own · (its mean y − ȳ_i) + gain · a_i.
struct LeftOut {
  double own, gain;
};

struct BundleLeftOut {
  Dense residuals;  ///< parts × targets; NaN if rounding has made the block of Q singular
  Dense gain;       ///< parts × parts: a change of a changes √weight · residuals by this times as much
};

class Folds {
 public:
  struct Part {
    Index row, group, set;
    double weight;
    double others;  ///< the share of the distinct row's weight that is not this part's
    double spread;  ///< Σ s ‖y − its mean‖² within the part
  };

  /// A block of Q takes the square of this in memory, and its cube in time for each penalty.
  static constexpr Index kLargestBundle = 2048;

  Folds(const Samples& samples, const Partition& by_group);

  /// The lone parts of these distinct rows, as a range of `parts`.
  [[nodiscard]] Span lone(Span rows) const {
    return {lone_start_[rows.start], lone_start_[rows.end()] - lone_start_[rows.start]};
  }

  /// The bundles, in runs of about this many parts.
  [[nodiscard]] std::vector<std::vector<Span>> batches(Index size) const;

  /// The distinct rows of the parts of these bundles.
  [[nodiscard]] Indices rows(const std::vector<Span>& batch) const;

  [[nodiscard]] LeftOut leave_out(Index index, double mu, double Q_ii) const;

  /// From the lower triangle of the bundle's block of Q, and its rows of a.
  [[nodiscard]] BundleLeftOut leave_out(Span bundle, double mu, Dense Q, const ConstView& a) const;

  /// Σ s ‖residual‖² over the rows of a part whose mean has this residual.
  template <class Residual>
  [[nodiscard]] double loss(Index part, const Residual& residual) const {
    return parts[part].weight * residual.squaredNorm() + parts[part].spread;
  }

  /// The mean y of a part, with the offset. Less its residual, that is what the model predicts when it is left out.
  [[nodiscard]] auto target(Index part) const {
    return samples_.y_offset.transpose() + samples_.y_merged.row(parts[part].row) + deviation.row(part);
  }

  /// Σ s over the rows of a part that are not of this class.
  [[nodiscard]] double misses(Index part, Index predicted) const;

  std::vector<Part> parts;    ///< the lone ones by distinct row, and then bundle by bundle
  Dense deviation;            ///< parts × targets: a part's mean y less that of its distinct row
  std::vector<Span> bundles;  ///< ranges of `parts`
  Index groups;
  GroupSizes sizes;

 private:
  const Samples& samples_;
  Partition rows_of_;  // the given rows, by Part::set
  Indices lone_start_;
};

}  // namespace rffcast
