// Ridge regression of one size for many penalties.
#pragma once

#include "models/normal_equations.hpp"
#include "models/ridge_path.hpp"

namespace rffcast {

/// Values of least_ratio. An error needs fewer of its digits than the coefficients that a user gets.
inline constexpr double kLeastRatioToScore = 1e-13, kLeastRatioToFit = 1e-11;

struct RidgeRequest {
  Column alphas;  ///< in the units where the mean weight is one
  bool wants_forms;
  double least_ratio;  ///< the least eigenvalue of G + penalty, over tr G, at which G is trusted
};

/// For D unscaled features.
Column penalties_of(const Column& alphas, Index D);

/// Null where the Gram matrix would lose too many digits: where G + penalty has an eigenvalue below `trusted`.
/// `single` is as in NormalEquations, and `forms` is the number of rows that will ask for theirs.
std::unique_ptr<GramSolver> choose_solver(Dense G, bool single, const Column& penalties, Index forms, double trusted);

/// Chooses a solver, and solves with it.
RidgePath solve_ridge(const Samples& samples, const Design& design, NormalEquations equations,
                      const RidgeRequest& request);

/// With no solver it takes an SVD of the design, `padded` as in solve_by_svd. It does not read equations.G.
RidgePath solve_with(std::unique_ptr<GramSolver> solver, const Samples& samples, const Design& design,
                     const NormalEquations& equations, const Column& penalties, bool padded = false);

/// The Gram matrices that solve_ridge holds at most.
double matrices_held(Index penalties, bool wants_forms);

/// Throws TooLarge unless `copies` Gram matrices of this size fit, with the features and `more` doubles.
void require_room_to_train(const Samples& samples, double n_components, double copies, double more);

}  // namespace rffcast
