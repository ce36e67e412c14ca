#include "models/simulate.hpp"

#include <set>
#include <utility>

#include "base/parallel.hpp"
#include "base/require.hpp"
#include "data/grid.hpp"
#include "models/ridge.hpp"
#include "models/scoring.hpp"

namespace rffcast {
namespace {

/// Up to this order, one size or one trial to a core beats sharing each among all cores.
constexpr Index kLargestSideBySide = 2600;
constexpr double kMostImbalance = 1.1;  // the longest task over a core's fair share; sharing it loses about as much

/// One draw of the features, trained at every size and penalty.
class Trial {
 public:
  Trial(const Samples& samples, const Grid& grid, const Indices& sizes, const Folds* folds, FeatureMap map)
      : samples_(samples),
        grid_(grid),
        sizes_(sizes),
        folds_(folds),
        map_(std::move(map)),
        design_(samples, map_, Design::Set::training, true),
        test_(samples, map_, Design::Set::test, sizes.size() > 1) {
    errors_.train_mse.resizeLike(grid.N);
    if (test_.rows() > 0) errors_.test_mse.resizeLike(grid.N);
    if (folds != nullptr) errors_.loo_mse.resizeLike(grid.N);
    if (samples.classes == 0) return;
    errors_.test_error_rate.resizeLike(errors_.test_mse);
    errors_.loo_error_rate.resizeLike(errors_.loo_mse);
  }

  Errors run(const std::function<void(double)>& advance) {
    GramBuilder builder(
        samples_, design_, sizes_, [&](double rows) { advance(0.3 * rows); },
        Leeway{grid_.alpha.minCoeff() / samples_.weight_unit, true});
    const auto order = [&](Index s) { return std::min(sizes_[s], samples_.m); };
    for (Index s = 0; s < length(sizes_);) {
      // As many sizes at once as keep the cores busy, within the memory of four of the largest.
      std::vector<NormalEquations> wave;
      double room = threads() == 1 ? 0 : 4 * square(real(std::min(order(length(sizes_) - 1), kLargestSideBySide)));
      do {
        room -= square(real(order(s++)));
        wave.push_back(builder.next());
      } while (s < length(sizes_) && order(s) <= kLargestSideBySide && room >= square(real(order(s))));
      train_all(std::move(wave));
      advance(0.3 + 0.7 * real(sizes_[s - 1]) / real(sizes_.back()));
    }
    return std::move(errors_);
  }

 private:
  /// Of rising sizes. One that would keep the other cores waiting is shared among them instead.
  void train_all(std::vector<NormalEquations> wave) {
    const auto work = [&](const NormalEquations& equations) { return square(real(equations.G.rows())); };
    double total = 0;
    for (const NormalEquations& equations : wave) total += work(equations);
    while (!wave.empty() && wave.back().G.rows() >= Band::kLeastThreaded &&
           work(wave.back()) * threads() > kMostImbalance * total) {
      total -= work(wave.back());
      train(std::move(wave.back()));
      wave.pop_back();
    }
    parallel_for(length(wave), [&](Index task) { train(std::move(wave[length(wave) - 1 - task])); });
  }

  void train(NormalEquations equations) {
    Indices rows;  // of the grid, with this size
    for (Index i = 0; i < grid_.N.rows(); ++i) {
      if (grid_.n_components(i, 0) == real(equations.D)) rows.push_back(i);
    }
    const Column alphas = grid_.alpha.row(rows[0]).transpose() / samples_.weight_unit;
    const RidgePath path =
        solve_ridge(samples_, design_, std::move(equations), {alphas, folds_ != nullptr, kLeastRatioToScore});
    const TrainingErrors training = training_errors(samples_, design_, path, folds_);
    const FreshErrors test = test_.rows() > 0 ? test_errors(samples_, test_, path) : FreshErrors();
    const auto put = [&](Matrix& field, const Column& values) {
      if (field.size() == 0) return;
      for (const Index i : rows) field.row(i) = values.transpose();
    };
    put(errors_.train_mse, training.train);
    put(errors_.test_mse, test.mse);
    put(errors_.test_error_rate, test.rate);
    put(errors_.loo_mse, training.loo.mse);
    put(errors_.loo_error_rate, training.loo.rate);
  }

  const Samples& samples_;
  const Grid& grid_;
  const Indices& sizes_;
  const Folds* folds_;
  FeatureMap map_;
  Design design_, test_;
  Errors errors_;
};

}  // namespace

Simulation simulate(const Samples& samples, const Kernel& kernel, const Folds* folds, const Sizes& sizes,
                    const Penalties& penalties, const SimulateOptions& options) {
  require(options.trials >= 1, "trials is ", options.trials, ", but must be at least 1");
  Grid grid = make_grid(sizes, penalties, samples.n, 10 + 20 * real(options.trials));
  for (const double size : sizes.values) {
    require(std::fmod(size, sizes.are_components ? 1 : 0.5) == 0, sizes.are_components ? "n_components" : "N", " is ",
            size, ", but a real model needs a whole, finite number of features");
  }

  // Small problems run one trial to a core, as many as fill whole rounds; the rest share the cores.
  const double D = grid.n_components.maxCoeff(), solutions = real(grid.N.cols() * samples.targets);
  const double order = std::min(D, real(samples.m));
  const Index side_by_side = order <= kLargestSideBySide ? options.trials / threads() * threads() : 0;
  const double kept = std::min(real(samples.distinct) * D, Design::kMostKept) +
                      std::min(real(samples.X_test.rows()) * D, Design::kMostKept);
  const double each = kept + D * real(samples.X.cols()) + 3 * solutions * (D + order + 512);
  const double at_once = side_by_side > 0 ? threads() : 1;
  const double held = std::max(4.0, 1 + matrices_held(grid.N.cols(), folds != nullptr));
  require_room_to_train(samples, D, order <= kLargestSideBySide ? held * at_once + 2 : held, at_once * each);

  const std::set<Index> distinct(grid.n_components.col(0).begin(), grid.n_components.col(0).end());
  const Indices rising(distinct.begin(), distinct.end());
  std::vector<Errors> trials(options.trials);
  std::atomic<Index> done{0};
  const auto run = [&](Index t) {
    Trial trial(samples, grid, rising, folds,
                draw_features(kernel, rising.back(), options.seed, options.first_trial + t));
    trials[t] = trial.run([&](double share) { report((real(done) + share) / real(options.trials)); });
    ++done;
  };
  parallel_for(side_by_side, run);
  for (Index t = side_by_side; t < options.trials; ++t) run(t);
  return summarize(std::move(grid), std::move(trials));
}

double trial_flops(const Samples& samples, double left_out, const std::vector<double>& sizes, Index penalties) {
  // What these cost, in flops of a large product: a cosine or a copied value, a cube of the order in a reduction,
  // and one row's error at one penalty.
  constexpr double kValue = 80, kReduction = 8, kScore = 500;
  const double m = real(samples.distinct), rows = m + real(samples.X_test.rows()), p = real(samples.X.cols());
  const double solutions = real(penalties * samples.targets);
  double flops = rows * (sizes.back() * (p + kValue) + p * kValue) + m * sizes.back() * std::min(sizes.back(), m);
  for (const double D : sizes) {
    const double order = std::min(D, m);
    flops += kReduction * order * order * order + rows * solutions * (2 * D + kScore);
    if (left_out > 0) flops += 2 * m * order * order + real(samples.n) * solutions * kScore;
    if (left_out > 1) flops += m * real(penalties) * (kValue + left_out) * (order + 4 * left_out);
  }
  return flops;
}

Simulation summarize(Grid grid, std::vector<Errors> trials) {
  require(!trials.empty(), "trials is empty, but must hold at least one");
  Simulation result;
  const double count = real(length(trials));
  for (const auto& named : kErrorFields) {
    Matrix Errors::*const field = named.member;
    Matrix mean = Matrix::Zero((trials[0].*field).rows(), (trials[0].*field).cols()), squares = mean;
    for (const Errors& trial : trials) {
      require((trial.*field).rows() == mean.rows() && (trial.*field).cols() == mean.cols(),
              "trials differ in shape, but must share one grid");
      mean += trial.*field / count;
    }
    for (const Errors& trial : trials) squares += (trial.*field - mean).cwiseAbs2();
    result.*field = mean;
    result.standard_error.*field = (squares / (count * (count - 1))).cwiseSqrt();
  }
  static_cast<Grid&>(result) = std::move(grid);
  result.trials = std::move(trials);
  return result;
}

}  // namespace rffcast
