// Everything about one value of r, for every μ, from one band reduction of A = A_cos + A_sin.
//
// A slice never tells cos from sin. It holds sums over σ, and potentials whose slopes in r are the differences.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engines/dense_kernels.hpp"
#include "engines/engine.hpp"
#include "engines/spectral/fluctuation_table.hpp"
#include "engines/spectral/ridge_axis.hpp"
#include "engines/spectral/score_table.hpp"
#include "engines/spectral/test_gram.hpp"

namespace rffcast {

/// The functions of μ in a slice; the fixed point needs the first kTraceFunctions.
enum Function : std::uint8_t {
  kLogDet,    ///< log det M, less a term in μ alone; the potential of d_σ
  kTraceQA,   ///< d
  kTraceQ,    ///< t0; the potential of −t_σ
  kTraceQAQ,  ///< t
  kTraceQQ,
  kYQY,      ///< yᵀQy, less a term in μ alone; the potential of −q_σ
  kFormOfA,  ///< q = aᵀAa
  kNormOfA,  ///< ‖a‖²
  kTest,     ///< the four HoldoutFunctions follow here, and again for the left-out rows
  kLoo = kTest + 4,
  kFunctions = kLoo + 4,
};
enum HoldoutFunction : std::uint8_t { kBias2, kPotential, kTheta, kZ2 };
inline constexpr int kTraceFunctions = 5;

struct Slice {
  double r = 0;
  bool holdouts = true;  ///< false if their functions are left at zero
  RidgeAxis axis;
  Dense coefficients;  ///< kFunctions × nodes of the axis
  std::optional<FluctuationTable> check;
  std::shared_ptr<const ScoreTable> scores;
};

struct SliceOrder {
  double r = 0;
  bool holdouts = true;
  bool scored = false;             ///< with a ScoreTable
  const Probes* probes = nullptr;  ///< null for no check
};

/// The values of μ that slices must cover, as far as rounding lets them, and how closely.
struct RidgeRange {
  double low, high;
  double rtol;
  Index order;  ///< the nodes of each panel
};

/// Makes slices, and keeps the test kernels between them as far as two m × m matrices hold them.
class SliceMaker {
 public:
  SliceMaker(const DenseKernels& kernels, const Folds* folds, RidgeRange range);

  [[nodiscard]] std::vector<Slice> make(const std::vector<SliceOrder>& orders);

  /// The doubles that making two slices holds at most, beside the DenseKernels.
  static double footprint(const Samples& samples, const Job& job);

 private:
  struct Work;
  [[nodiscard]] Work reduce(const SliceOrder& order, Dense A) const;
  void score_training(Work& work) const;
  void choose_shifts(Work& work) const;

  /// `residual2` is the least mean squared error to be expected, over the mean of y².
  void allow_single(Work& work, double residual2) const;
  [[nodiscard]] Dense score_block(const Work& work, Index b, const BlockKernels& block_kernels) const;
  void score_blocks(std::vector<Work>& works);

  /// All the fresh rows at once; false if that would lose too many digits.
  bool score_compressed(Work& work);

  const DenseKernels& kernels_;
  RidgeRange range_;
  double least_share_ = 1;  // of a distinct row's weight that stays when a part of it is left out
  std::vector<Block> blocks_;
  std::vector<std::optional<BlockKernels>> kept_;
  std::vector<Dense> spare_;  // the memory of earlier reductions, as fresh pages are slow to touch
  Indices first_case_{0};     // of each block, and the count of all
  Index fresh_blocks_ = 0;    // they come first
  std::optional<TestGram> gram_;
  bool compressible_;  // it pays, and has not failed yet
};

}  // namespace rffcast
