// The kernels and targets of one problem, weighted and in the basis of order m, and the rows to be predicted.
#pragma once

#include <cstdint>
#include <vector>

#include "data/samples.hpp"
#include "theory/kernels.hpp"
#include "theory/moments.hpp"

namespace rffcast {

/// A block of rows at which the model is judged. An engine sees each as a vector x of length m.
struct Block {
  enum class Kind : std::uint8_t {
    fresh,     ///< test rows; x = Â
    seen,      ///< test rows that equal a training row i; x = e_i, which avoids cancellation
    left_out,  ///< distinct training rows; x = e_i
  };
  Kind kind;
  Indices rows;
};

/// For a fresh block K(X̂, X) and K(x̂, x̂), centred like the training kernels. For the others, e_i in K.cos.
struct BlockKernels {
  KernelPair<Dense> K;
  KernelPair<Column> diagonal;

  /// The vectors x; `out` may be K.cos.
  void combine(const Weights& weights, View out) const;
};

/// A block's share of the means in a Holdout.
struct Score {
  double bias2 = 0;
  double potential = 0;  ///< its derivative in log w_σ is θ_σ
  Column gain2;          ///< θ_σ is the sum over rows of gain2 times the row's own term
};

class System {
 public:
  explicit System(const Samples& data);

  /// Writes the lower triangle of A_cos + A_sin + μI.
  template <class S>
  void assemble(const Weights& weights, ViewOf<S> M) const;

  [[nodiscard]] ConstView K_cos() const { return K_.cos.topLeftCorner(m, m); }
  [[nodiscard]] ConstView K_sin() const { return K_.sin.topLeftCorner(m, m); }

  /// The test rows and the left-out rows, as asked, cut into blocks for the threads.
  [[nodiscard]] std::vector<Block> blocks(bool test, bool loo) const;
  [[nodiscard]] BlockKernels kernels(const Block& block) const;

  /// The mean predictions, less y_offset, of a test block, from x·a (rows × targets).
  [[nodiscard]] Dense predictions(const Block& block, double mu, const ConstView& xa) const;

  /// From x Q xᵀ and x·a. The potential of a fresh block lacks its term w·K(x̂, x̂).
  [[nodiscard]] Score score(const Block& block, double mu, const ConstView& form, const ConstView& xa) const;

  const Samples& samples;
  const Index m;
  const bool split;  ///< K_cos and K_sin differ
  const Points points;
  Dense y;  ///< targets × m
  Constants constants{};

 private:
  [[nodiscard]] Score score_left_out(const Block& block, double mu, const ConstView& form, const ConstView& xa) const;
  [[nodiscard]] Score score_test(const Block& block, double mu, const ConstView& form, const ConstView& xa) const;
  void weigh_and_project(Dense& K, Column& mean) const;
  void center_and_project(Dense& K, Column& diagonal, const Column& mean) const;

  KernelPair<Dense> K_;
  KernelPair<Column> mean_;  // √S K S / ΣS: each row's weighted kernel with the mean feature
};

}  // namespace rffcast
