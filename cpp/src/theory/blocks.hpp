// The rows at which a model is judged, cut into blocks for the threads.
#pragma once

#include <cstdint>
#include <vector>

#include "data/folds.hpp"
#include "features/family.hpp"
#include "theory/moments.hpp"

namespace rffcast {

/// A block of rows at which the model is judged. An engine sees each as a vector x of length m.
struct Block {
  enum class Kind : std::uint8_t {
    fresh,     ///< test rows; x = Â
    seen,      ///< test rows that equal a training row i; x = e_i, which avoids cancellation
    left_out,  ///< distinct training rows, for their lone parts; x = e_i
    bundled,   ///< the distinct rows of the parts of some bundles; x = e_i
  };
  Kind kind;
  Indices rows;
  const Folds* folds = nullptr;  ///< of training rows
  std::vector<Span> bundles = {};
};

/// For a fresh block K(X̂, X) and K(x̂, x̂), centred like the training kernels. For the others, e_i in K.cos.
struct BlockKernels {
  KernelPair<Dense> K;
  KernelPair<Column> diagonal;

  /// The vectors x; `out` may be K.cos.
  void combine(const Weights& weights, View out) const;
};

/// Its test rows, or its parts.
Index count_cases(const Block& block);

/// The rows of a block at most. Blocks of half the order keep products efficient and memory small.
Index block_size(Index m);

/// The test rows, fresh ones first, and then, unless `folds` is null, the left-out rows in the order of their parts.
std::vector<Block> make_blocks(const Samples& samples, const Folds* folds);

}  // namespace rffcast
