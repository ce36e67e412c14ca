#include "calls/trials.hpp"

#include "models/simulate.hpp"

namespace rffcast {
namespace {

constexpr Index kFewestTrials = 4, kMostTrials = 64;
constexpr double kEnoughPrecision = 0.015;  // a relative standard error at which a point needs no more trials
constexpr double kStandardErrors = 3;
constexpr double kSkew = 4;  // a large standard error is the sign of a heavy tail, whose worst draws are still missing

// On more rows than this a pilot serves small sizes nearly as well. Real models must then match its number of draws,
// and get only a small share of the budget unless they make the pilot needless.
constexpr Index kFewRows = 4096, kTrialsOfPilot = 16;
constexpr double kShareBesidePilot = 1.0 / 16;

/// The trials of one size.
struct Trials {
  std::vector<Errors> all;  // one row each, with the error on fresh rows as the test error
  std::vector<BoundedError> errors;
  Eigen::ArrayXd noise;  // the relative standard error at each penalty

  /// `rows` judge each trial.
  void sum_up(double rows) {
    const Simulation summary = summarize({}, all);
    const Eigen::ArrayXd mse = summary.test_mse.row(0);
    noise = summary.standard_error.test_mse.row(0).transpose().array() / (mse + 1e-300);
    // The noise is much the same at all penalties, so it must not make a worse one the safer.
    const double at_best = noise(least_at(mse));
    const double few = 1 + kStandardErrors / real(length(all) - 1);  // as Student's t grows
    errors.clear();
    for (Index j = 0; j < mse.size(); ++j) {
      const double deviation = length(all) > 1 ? few * std::max(noise(j), at_best) : kInf;
      const double margin = kStandardErrors * deviation;
      errors.push_back({Bounded::around(mse(j), margin, margin * (1 + kSkew * deviation)), summary.train_mse(0, j)});
      if (summary.test_error_rate.size() == 0) continue;
      // A few counts can agree by chance, so the spread is at least that of one more wrong row in one of the trials.
      const double rate = summary.test_error_rate(0, j), least = 1 / rows;
      const double spread = std::hypot(summary.standard_error.test_error_rate(0, j), least / real(length(all)));
      const double width = length(all) > 1 ? kStandardErrors * few * spread / (rate + least) : kInf;
      errors.back().rate = Bounded::rate_around(rate, least, width, width);
    }
  }
};

}  // namespace

std::map<double, std::vector<BoundedError>> errors_of_real_models(const Dataset& dataset, const Kernel& kernel,
                                                                  double left_out, const Wanted& wanted,
                                                                  const Penalties& penalties,
                                                                  const EstimateOptions& options, double budget) {
  const Samples& samples = dataset.samples;
  const auto flops = [&](const std::vector<double>& sizes) {
    return trial_flops(samples, left_out, sizes, length(penalties.values));
  };
  const Index first = samples.m <= kFewRows ? kFewestTrials : kTrialsOfPilot;
  const auto affordable = [&] {
    std::vector<double> sizes;
    for (const auto& entry : wanted) {
      sizes.push_back(entry.first);
      if (real(first) * flops(sizes) <= budget) continue;
      sizes.pop_back();
      break;
    }
    return sizes;
  };
  if (samples.m > kFewRows && affordable().size() < wanted.size()) budget *= kShareBesidePilot;

  // The trials double, at the sizes that still need them.
  std::map<double, Trials> trials;
  std::vector<double> sizes = affordable();
  for (Index done = 0, more = options.trials.value_or(first); !sizes.empty() && more > 0;) {
    const Simulation batch = simulate(samples, kernel, dataset.fresh_folds().get(), Sizes::n_components(sizes),
                                      penalties, {more, done, options.seed, {}, {}});
    budget -= real(more) * flops(sizes);
    done += more;
    std::vector<double> uncertain;
    for (Index s = 0; s < length(sizes); ++s) {
      Trials& own = trials[sizes[s]];
      for (const Errors& trial : batch.trials) {
        own.all.push_back({trial.train_mse.row(s), trial.fresh_mse().row(s), {}, {}, {}});
        if (samples.classes > 0) own.all.back().test_error_rate = trial.fresh_error_rate().row(s);
      }
      own.sum_up(real(judging_rows(samples)));
      const std::set<Index>& points = wanted.at(sizes[s]);
      if (std::any_of(points.begin(), points.end(), [&](Index j) { return own.noise(j) > kEnoughPrecision; })) {
        uncertain.push_back(sizes[s]);
      }
    }
    if (options.trials || uncertain.empty()) break;
    sizes = uncertain;
    more = static_cast<Index>(std::min({real(done), real(kMostTrials - done), budget / flops(sizes)})) / 2 * 2;
  }
  std::map<double, std::vector<BoundedError>> errors;
  for (auto& [size, own] : trials) errors[size] = std::move(own.errors);
  return errors;
}

}  // namespace rffcast
