// Everything about one value of r, for every μ, from one tridiagonal reduction of A = A_cos + A_sin.
//
// A slice never tells cos from sin. It holds sums over σ, and potentials whose slopes in r are the differences.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engines/ridge_axis.hpp"
#include "engines/strain_table.hpp"

namespace rffcast {

/// The functions of μ in a slice; the fixed point needs the first kTraceFunctions.
enum Function : std::uint8_t {
  kLogDet,  ///< log det M, less a term in μ alone; the potential of d_σ
  kD,
  kT0,  ///< the potential of −t_σ
  kT,
  kQ2,
  kYQY,  ///< yᵀQy, less a term in μ alone; the potential of −q_σ
  kQ,
  kA2,
  kTest,  ///< the four HoldoutFunctions follow here, and again for the left-out rows
  kLoo = kTest + 4,
  kFunctions = kLoo + 4,
};
enum HoldoutFunction : std::uint8_t { kBias2, kPotential, kTheta, kZ2 };
inline constexpr int kTraceFunctions = 5;

struct Slice {
  double r = 0;
  RidgeAxis axis;
  Dense coefficients;  ///< kFunctions × nodes of the axis
  std::optional<StrainTable> check;
};

/// The values of μ that slices must cover, as far as rounding lets them, and the nodes of each panel.
struct RidgeRange {
  double low, high;
  Index order;
};

/// Makes slices, and keeps the test kernels between them as far as two m × m matrices hold them.
class SliceMaker {
 public:
  SliceMaker(const System& system, bool loo, RidgeRange range);

  /// One slice at each r, probed where `probes` is not null.
  [[nodiscard]] std::vector<Slice> make(const std::vector<double>& r, const std::vector<const Probes*>& probes);

  /// The doubles that making two slices holds at most, beside the System.
  static double footprint(const Samples& samples);

 private:
  struct Work;
  [[nodiscard]] Work reduce(double r) const;
  [[nodiscard]] Dense judge(const Work& work, const Block& block, const BlockKernels& kernels) const;

  const System& system_;
  RidgeRange range_;
  std::vector<Block> blocks_;
  std::vector<std::optional<BlockKernels>> kept_;
};

}  // namespace rffcast
