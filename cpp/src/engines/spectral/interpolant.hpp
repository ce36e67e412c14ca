// The moments at any (r, μ), interpolated through slices.
//
// With w = (e^(−r/2), e^(r/2)), a potential's slope in r is half the difference between its sin and cos terms,
// and T is the curvature of log det M less μt/4. All are analytic in r within π of the real axis.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "engines/spectral/slice.hpp"

namespace rffcast {

class MomentInterpolant {
 public:
  static constexpr int kFewestSlices = 4;  ///< a curvature takes three, and its error a fourth
  static constexpr int kMostSlices = 24;   ///< past it, rounding grows faster than the error falls

  MomentInterpolant(bool two_kernels, std::shared_ptr<const Folds> folds, bool check, RidgeRange range)
      : folds(std::move(folds)), check(check), range(range), two_kernels_(two_kernels) {}

  void add(Slice slice);
  [[nodiscard]] const std::vector<Slice>& slices() const { return slices_; }

  /// Nothing far outside the slices, or at a μ that they do not cover.
  [[nodiscard]] std::optional<Traces> traces(State state) const;

  struct Estimate {
    Moments moments;
    std::array<Moments, 2> next;  ///< with two guesses at the term that one more slice would add
  };
  [[nodiscard]] std::optional<Estimate> moments(State state) const;

  /// Whether enough slices stand around r for the estimate of the error to mean something.
  [[nodiscard]] bool surrounds(double r) const;

  /// From the probed slices that are nearest in r.
  [[nodiscard]] Fluctuation fluctuation(State state, double load) const;
  [[nodiscard]] const std::vector<double>& probed() const { return probed_r_; }

  /// Of the slices that have one, rising in r.
  [[nodiscard]] const std::vector<std::shared_ptr<const ScoreTable>>& score_tables() const { return scored_; }

  /// The least and the greatest r of the slices with holdouts.
  [[nodiscard]] double lowest() const { return lowest_; }
  [[nodiscard]] double highest() const { return highest_; }

  std::shared_ptr<const Folds> folds;  ///< whose errors the slices hold, if any
  bool check;                          ///< some slices are probed
  RidgeRange range;

 private:
  template <int Count>
  struct Series;
  template <int Count>
  bool expand(State state, Series<Count>& series) const;

  bool two_kernels_;
  std::vector<Slice> slices_;  // those with holdouts first
  Index with_holdouts_ = 0;
  std::vector<double> probed_r_;  // rising
  std::vector<FluctuationTable> probed_;
  std::vector<std::shared_ptr<const ScoreTable>> scored_;
  Eigen::Matrix<double, kMostSlices, kMostSlices> inverse_gaps_;  // 1/(r_i − r_j)
  double lowest_ = kInf, highest_ = -kInf;
};

}  // namespace rffcast
