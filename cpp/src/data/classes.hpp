// Labels as targets of ±1, and scores as classes.
#pragma once

#include "base/dense.hpp"

namespace rffcast {

/// The distinct labels of one column, rising. There must be at least two.
std::vector<double> class_labels(const MatrixView& y);

/// The place of each row's label among `labels`, or −1.
Indices classes_of(const MatrixView& y, const std::vector<double>& labels);

/// rows × classes, +1 for a row's own and −1 for the others. Two classes keep only the second column, where class −1
/// is 0.
Dense class_targets(const Indices& of_rows, Index classes);

/// From one score for each target, with the intercept. The first of equals wins.
template <class Scores>
Index predicted_class(const Scores& scores) {
  if (scores.size() == 1) return scores(0) > 0 ? 1 : 0;
  Index best = 0;
  double most = scores(0);
  for (Index k = 1; k < scores.size(); ++k) {
    const double score = scores(k);
    best = score > most ? k : best;
    most = std::max(most, score);
  }
  return best;
}

}  // namespace rffcast
