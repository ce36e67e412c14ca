#include "search.hpp"

#include <pybind11/eigen.h>
#include <pybind11/stl.h>

#include "base/parallel.hpp"
#include "data/scales.hpp"
#include "gil.hpp"
#include "models/validation.hpp"
#include "rows.hpp"

namespace py = pybind11;

namespace rffcast {
namespace {

/// The group of each row, −1 for no weight, and the scale of each column.
std::pair<Labels, Column> survey(const Rows& X, const MatrixView& y, const ModelOptions& model) {
  const Call call;
  const Samples samples(X, y, Rows(), Matrix(), model.sample_weight, model.fit_intercept, model.task);
  const Partition groups = model.groups.empty() ? copy_groups(samples, true) : named_groups(samples, model.groups);
  return {to_labels(groups.set_of), column_scales(samples)};
}

using Fit = std::tuple<Dense, Column, Column, Dense>;

/// validate() at each gamma, side by side. Groups are numbered in the order of their first rows.
std::vector<Fit> validate_each(const Rows& X, const MatrixView& y, const ModelOptions& model,
                               const std::vector<Gamma>& gammas, Index D, const Column& alphas, std::uint64_t seed,
                               Index trial, Gradients gradients) {
  const Call call;
  const Samples samples(X, y, Rows(), Matrix(), model.sample_weight, model.fit_intercept, model.task);
  const Folds folds(samples, named_groups(samples, model.groups));
  std::vector<Fit> fits(gammas.size());
  const auto run = [&](Index k) {
    const Kernel kernel(samples, {gammas[k], model.features, model.fit_intercept, {}});
    Validation fit = validate(samples, folds, kernel, D, alphas, seed, trial, gradients);
    fits[k] = {std::move(fit.losses), std::move(fit.norm2), std::move(fit.excursion), std::move(fit.gradients)};
  };
  // With more cores than fits, each fit takes them all in turn.
  const Index side_by_side = length(gammas) / threads() * threads();
  parallel_for(side_by_side, run);
  for (Index k = side_by_side; k < length(gammas); ++k) run(k);
  return fits;
}

}  // namespace

void bind_search(py::module_& module) {
  py::enum_<Gradients>(module, "Gradients")
      .value("none", Gradients::none)
      .value("diagonal", Gradients::diagonal)
      .value("matrix", Gradients::matrix);
  module.def("survey", &survey, NoGil());
  module.def("validate", &validate_each, NoGil());
}

}  // namespace rffcast
