// The cost of the dense engines' unit of work. bench/fit_costs.py times it and prints the weights.
#pragma once

#include <cmath>

#include "engines/engine.hpp"

namespace rffcast {

/// A cost is the sum of these terms, each with an engine's weight.
struct CostTerms {
  double fixed;
  double digits;    ///< −log10 rtol
  double rows;      ///< test and left-out rows, over m
  double targets;   ///< those rows times the targets after the first, over m²
  double kernel;    ///< the work on the test rows' kernel
  double overhead;  ///< everything below third order
};

/// `test_rows` are those that the unit works on.
inline double weigh(const CostTerms& weights, const Samples& samples, Index test_rows, const Job& job) {
  constexpr double kExponential = 200;  // a kernel entry costs as much as this many more columns
  constexpr double kSmallOrder = 300;   // below it, products no longer run at full speed
  const double m = std::max(real(samples.m), 1.0), tested = real(test_rows) / m;
  const double rows = tested + (job.folds ? 1 : 0);
  return weights.fixed - weights.digits * std::log10(job.rtol) +
         rows * (weights.rows + weights.targets * real(samples.targets - 1) / m) +
         weights.kernel * tested * (real(samples.X.cols()) + kExponential) / (m + kSmallOrder) +
         weights.overhead * square(kSmallOrder / m);
}

}  // namespace rffcast
