// What a call can be told. Every field has a default.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "rffcast/types.hpp"

namespace rffcast {

enum class Features : std::uint8_t {
  cos_sin,       ///< cos(wᵀx) and sin(wᵀx) for each frequency w, as in the paper
  random_phase,  ///< one cos(wᵀx + b) for each frequency, as in scikit-learn's RBFSampler
  relu,          ///< max(wᵀx + b, 0) with a Gaussian b, scaled so that the mean of K(x, x) is one
  sign,          ///< sign(wᵀx + b)
  erf,           ///< erf(wᵀx + b)
};

/// Γ of the kernel exp(−(x − x′)ᵀ Γ (x − x′)): a number, a vector for its diagonal, or a positive semi-definite matrix.
struct RFFCAST_API Gamma {
  Gamma(double number = 0.5) : values(Matrix::Constant(1, 1, number)) {}
  template <class Derived>
  Gamma(const Eigen::MatrixBase<Derived>& array) : values(array), is_number(false) {}

  /// Throws unless it is a number.
  operator double() const;

  Matrix values;
  bool is_number = true;
};

enum class Task : std::uint8_t {
  regression,
  /// y is one column of labels, any numbers. Each class, in rising order, becomes a target of ±1, and the largest score
  /// wins; two classes share one target, which is +1 for the second.
  classification,
};

/// The ridge model, apart from its size and its penalty.
struct ModelOptions {
  Gamma gamma = 0.5;  ///< see also scale_gamma()
  Features features = Features::cos_sin;
  bool fit_intercept = false;           ///< an intercept that is not penalised
  std::optional<Vector> sample_weight;  ///< one weight for each training row
  bool center = true;                   ///< false evaluates the theorems on X as given
  std::vector<Index> groups = {};       ///< a label for each training row: rows of one label are left out together
  Task task = Task::regression;
};

/// The size axis of a grid, in frequencies N or in features n_components = 2N.
struct Sizes {
  static Sizes N(std::vector<double> values) { return {std::move(values), false}; }
  static Sizes n_components(std::vector<double> values) { return {std::move(values), true}; }

  std::vector<double> values;
  bool are_components = false;
};

/// The penalty axis of a grid, as the paper's λ or as scikit-learn's alpha = nλ/N.
struct Penalties {
  static Penalties lam(std::vector<double> values) { return {std::move(values), false}; }
  static Penalties alpha(std::vector<double> values) { return {std::move(values), true}; }

  std::vector<double> values;
  bool are_alpha = false;
};

enum class Method : std::uint8_t {
  automatic,  ///< the cheaper of the two for this grid
  cholesky,   ///< a few factorizations for each point
  spectral,   ///< a few band reductions for the whole grid
};

struct ForecastOptions {
  double rtol = 1e-6;  ///< relative tolerance of the results
  Method method = Method::automatic;
  std::optional<bool> loo;  ///< leave-one-out error; by default, when there is no test set
  bool check = true;        ///< measure at each point whether the theory holds
  Progress progress;
  int threads = 0;  ///< the most to use; 0 is as many as the environment allows
};

struct SimulateOptions {
  Index trials = 30;
  Index first_trial = 0;  ///< a trial's draw depends on the seed and its number alone, so runs can be split
  std::uint64_t seed = 0;
  std::optional<bool> loo;  ///< as in ForecastOptions
  Progress progress;
  int threads = 0;            ///< as in ForecastOptions
  bool group_copies = false;  ///< with no test set and no groups, leave copies of a row out together, as estimate does
};

struct EstimateOptions {
  std::uint64_t seed = 0;
  std::optional<Index> pilot_components;  ///< by default 2048, or fewer if the grid's sizes are small
  std::optional<Index> trials;            ///< of a simulated point; by default as many as it needs, within the budget
  double budget = 25;  ///< what a forecast, and what real models, may cost, in products of two matrices of order 2048
  Progress progress;
  int threads = 0;                       ///< as in ForecastOptions
  std::optional<Index> population = {};  ///< the rows that will be trained on, if those of X are a random sample
};

enum class Solver : std::uint8_t {
  automatic,  ///< on large data, stops when its predictions are within 1% of the RMSE from the exact ones
  exact,      ///< all in double precision
};

struct FitOptions {
  Index n_components = 1024;
  double alpha = 1.0;
  std::uint64_t seed = 0;  ///< draws the features of trial 0 of a simulation with this seed
  Progress progress;
  int threads = 0;  ///< as in ForecastOptions
  Solver solver = Solver::automatic;
};

}  // namespace rffcast
