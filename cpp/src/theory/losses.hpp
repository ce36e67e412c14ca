// From what an engine knows about each row to mean squared errors and to predictions.
#pragma once

#include "rffcast/results.hpp"
#include "theory/blocks.hpp"

namespace rffcast {

/// A block's share of the means in a Holdout.
struct Score {
  double bias2 = 0;
  double potential = 0;  ///< its derivative in log w_σ is θ_σ
  Column gain2;          ///< θ_σ is the sum over rows of gain2 times the row's own term
};

/// A block's predictions one by one: for each test row, or for each part when it is left out.
struct Cases {
  /// With a count of zero, scoring leaves them out.
  Cases(Index count, Index targets) : mean(targets, count), potential(count), gain2(count), row(count) {}

  Dense mean;        ///< targets × cases, less y_offset
  Column potential;  ///< as in a Score
  Column gain2;      ///< θ_σ is this times the own term of …
  Indices row;       ///< … this row of the block
};

/// From x Q xᵀ and x·a (rows × targets). The potential of a fresh block lacks its term w·K(x̂, x̂).
Score score(const Samples& samples, const Block& block, double mu, const ConstView& form, const ConstView& xa,
            Cases& cases);

/// For a bundled block, from x W with W Wᵀ = Q. With `mix` those rows become the ones whose θ add up to the block's.
Score score_bundles(const Samples& samples, const Block& block, double mu, const ConstView& xa, Dense& whitened,
                    bool mix, Cases& cases);

/// For each row of a block, with Z = x Q.
struct RowMoments {
  Score score;
  Cases cases{0, 0};
  Dense theta;  ///< rows × 2: θ_σ of a fresh row, and Z A_σ Zᵀ of any other
  Column Z2;    ///< ‖Z‖²

  [[nodiscard]] Pair theta_of(Index a_case) const {
    return cases.gain2(a_case) * theta.row(cases.row[a_case]).transpose();
  }
};

/// Adds a block's share to the test or to the leave-one-out moments.
void add_block(const Block& block, const RowMoments& rows, Moments& moments);

/// Writes the mean and the variance of the predictions of a test block. Row t of c is H⁻¹q for target t.
void predict_block(const Samples& samples, const Block& block, const RowMoments& rows, const ConstView& c,
                   Pointwise& out);

}  // namespace rffcast
