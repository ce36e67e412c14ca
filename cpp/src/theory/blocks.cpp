#include "theory/blocks.hpp"

#include "base/parallel.hpp"

namespace rffcast {

void BlockKernels::combine(const Weights& weights, View out) const {
  if (diagonal.cos.size() == 0) {
    if (out.data() != K.cos.data()) out = K.cos;
  } else if (diagonal.sin.size() == 0) {
    out = weights.w[kCos] * K.cos;
  } else {
    out = weights.w[kCos] * K.cos + weights.w[kSin] * K.sin;
  }
}

Index count_cases(const Block& block) {
  if (block.kind != Block::Kind::left_out) return length(block.rows);
  return block.folds->lone({block.rows.front(), block.rows.back() + 1 - block.rows.front()}).size;
}

Index block_size(Index m) { return std::clamp<Index>(m / 2, 128, 512); }

std::vector<Block> make_blocks(const Samples& samples, const Folds* folds) {
  Indices fresh, seen, lone;
  for (Index j = 0; j < samples.X_test.rows(); ++j) (samples.test_twin[j] < 0 ? fresh : seen).push_back(j);
  for (Index i = 0; folds != nullptr && i < samples.distinct; ++i) {
    if (folds->lone({i, 1}).size > 0) lone.push_back(i);
  }

  std::vector<Block> result;
  const auto add = [&](Block::Kind kind, const Indices& rows, const Folds* of = nullptr) {
    for (const Span span : share(length(rows), 64, block_size(samples.m))) {
      result.push_back({kind, Indices(rows.begin() + span.start, rows.begin() + span.end()), of});
    }
  };
  add(Block::Kind::fresh, fresh);
  add(Block::Kind::seen, seen);
  add(Block::Kind::left_out, lone, folds);
  if (folds == nullptr) return result;
  for (const std::vector<Span>& batch : folds->batches(block_size(samples.m))) {
    result.push_back({Block::Kind::bundled, folds->rows(batch), folds, batch});
  }
  return result;
}

}  // namespace rffcast
