// Each binding views its arrays, releases the GIL and calls the core.
#include <pybind11/eigen.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "base/parallel.hpp"
#include "base/require.hpp"
#include "calls/fields.hpp"
#include "check/probe_draw.hpp"
#include "data/grid.hpp"
#include "features/kernel.hpp"
#include "gil.hpp"
#include "models.hpp"
#include "rffcast/rffcast.hpp"
#include "rows.hpp"
#include "scipy_lapack.hpp"
#include "search.hpp"

namespace py = pybind11;
using namespace rffcast;

namespace {

template <class Class, class Fields>
Class bind_fields(Class type, const Fields& fields) {
  for (const auto& field : fields) type.def_readonly(field.name, field.member);
  return type;
}

/// For the results that travel between workers.
template <class Result, std::size_t Count>
void bind_with_pickling(py::module_& module, const char* name, const std::array<Field<Result>, Count>& fields) {
  auto get = [&](const Result& result) {
    std::vector<Matrix> state;
    state.reserve(Count);
    for (const auto& field : fields) state.push_back(result.*field.member);
    return state;
  };
  auto set = [&](const std::vector<Matrix>& state) {
    Result result;
    for (std::size_t i = 0; i < Count; ++i) result.*fields[i].member = state.at(i);
    return result;
  };
  bind_fields(py::class_<Result>(module, name), fields)
      .def(py::init<const Result&>())
      .def(py::pickle(std::move(get), std::move(set)));
}

void bind_options(py::module_& module) {
  py::enum_<Features> features(module, "Features");
  for (std::size_t at = 0; at < kFeatureNames.size(); ++at)
    features.value(kFeatureNames[at], static_cast<Features>(at));
  py::enum_<Method>(module, "Method")
      .value("auto", Method::automatic)
      .value("cholesky", Method::cholesky)
      .value("spectral", Method::spectral);
  py::enum_<Task>(module, "Task").value("regression", Task::regression).value("classification", Task::classification);
  py::class_<Gamma>(module, "Gamma")
      .def(py::init<double>())
      .def_static("of_array", [](const MatrixView& values) { return Gamma(values); })
      .def_readonly("values", &Gamma::values)
      .def_readonly("is_number", &Gamma::is_number);
  py::class_<ModelOptions>(module, "ModelOptions")
      .def(py::init([](const Gamma& gamma, Features features, bool fit_intercept, std::optional<Vector> sample_weight,
                       bool center, const std::optional<Labels>& groups) {
        ModelOptions model{gamma, features, fit_intercept, std::move(sample_weight), center};
        if (groups) model.groups.assign(groups->begin(), groups->end());
        return model;
      }))
      .def_readonly("gamma", &ModelOptions::gamma)
      .def_readonly("features", &ModelOptions::features)
      .def_readonly("fit_intercept", &ModelOptions::fit_intercept)
      .def_readonly("sample_weight", &ModelOptions::sample_weight)
      .def_readonly("center", &ModelOptions::center)
      .def_readwrite("task", &ModelOptions::task)
      .def_property_readonly("groups", [](const ModelOptions& model) { return to_labels(model.groups); });
  py::class_<Sizes>(module, "Sizes").def(py::init<std::vector<double>, bool>());
  py::class_<Penalties>(module, "Penalties").def(py::init<std::vector<double>, bool>());
}

void bind_results(py::module_& module) {
  bind_with_pickling(module, "Grid", kGridFields);
  bind_with_pickling(module, "Errors", kErrorFields);
  py::class_<Info>(module, "Info")
      .def_readonly("engine", &Info::engine)
      .def_readonly("factorizations", &Info::factorizations)
      .def_readonly("cholesky_points", &Info::cholesky_points)
      .def_readonly("threshold", &Info::threshold)
      .def_readonly("safe_alpha", &Info::safe_alpha)
      .def_readonly("unconverged", &Info::unconverged);
  bind_fields(py::class_<Forecast, Grid, Errors>(module, "Forecast"), kForecastFields)
      .def_readonly("reliable", &Forecast::reliable)
      .def_readonly("info", &Forecast::info);
  py::class_<Simulation, Grid, Errors>(module, "Simulation")
      .def_readonly("standard_error", &Simulation::standard_error)
      .def_readonly("trials", &Simulation::trials);
  py::class_<Pointwise>(module, "Pointwise")
      .def_readonly("mean", &Pointwise::mean)
      .def_readonly("variance", &Pointwise::variance)
      .def_readonly("drift", &Pointwise::drift)
      .def_readonly("reliable", &Pointwise::reliable);
  bind_fields(py::class_<Estimate, Grid>(module, "Estimate"), kEstimateFields)
      .def_property_readonly("source", [](const Estimate& estimate) -> Table<std::uint8_t> {
        return estimate.source.unaryExpr([](Source source) { return static_cast<std::uint8_t>(source); });
      });
  module.def("summarize", &summarize);
  py::class_<Best>(module, "Best")
      .def_readonly("size", &Best::size)
      .def_readonly("penalty", &Best::penalty)
      .def_readonly("penalty_for_size", &Best::penalty_for_size);
  module.def("best", &best);
  module.def("best_estimate", [](const std::map<std::string, Matrix>& planes) {
    Estimate estimate;
    for (const auto& [name, member] : kEstimateFields) {
      if (planes.count(name) > 0) estimate.*member = planes.at(name);
    }
    return estimate.best();
  });
}

void bind_problem(py::module_& module) {
  using Data = Problem::Data;
  py::class_<Data>(module, "Data")
      .def_property_readonly("X", [](const Data& data) -> const Rows& { return data.X; })
      .def_property_readonly("y", [](const Data& data) -> const Matrix& { return data.y; })
      .def_property_readonly("X_test", [](const Data& data) -> const Rows& { return data.X_test; })
      .def_property_readonly("y_test", [](const Data& data) -> const Matrix& { return data.y_test; })
      .def_readonly("model", &Data::model);
  py::class_<Problem>(module, "Problem")
      .def(py::init([](const Rows& X, const MatrixView& y, const ModelOptions& model) {
        const ReleasedGil no_gil;
        return Problem(X, y, model);
      }))
      .def(py::init([](const Rows& X, const MatrixView& y, const Rows& X_test, const MatrixView& y_test,
                       const ModelOptions& model) {
        const ReleasedGil no_gil;
        return Problem(X, y, X_test, y_test, model);
      }))
      .def_property_readonly("data", &Problem::data)
      .def("with_kernel", &Problem::with_kernel)
      .def(
          "forecast",
          [](const Problem& problem, const Sizes& sizes, const Penalties& penalties, double rtol, Method method,
             std::optional<bool> loo, bool check, const py::object& show) {
            return problem.forecast(sizes, penalties, {rtol, method, loo, check, progress_to(show)});
          },
          NoGil())
      .def(
          "simulate",
          [](const Problem& problem, const Sizes& sizes, const Penalties& penalties, Index trials, Index first_trial,
             std::uint64_t seed, std::optional<bool> loo, bool group_copies, const py::object& show) {
            return problem.simulate(sizes, penalties,
                                    {trials, first_trial, seed, loo, progress_to(show), 0, group_copies});
          },
          NoGil())
      .def(
          "estimate",
          [](const Problem& problem, const Sizes& sizes, const Penalties& penalties, std::uint64_t seed,
             std::optional<Index> pilot_components, std::optional<Index> trials, double budget,
             std::optional<Index> population, const py::object& show) {
            return problem.estimate(sizes, penalties,
                                    {seed, pilot_components, trials, budget, progress_to(show), 0, population});
          },
          NoGil())
      .def(
          "pointwise",
          [](const Problem& problem, const Sizes& size, const Penalties& penalty, const py::object& show) {
            return problem.pointwise(size, penalty, progress_to(show));
          },
          NoGil())
      .def(
          "resolvent",
          [](const Problem& problem, const Sizes& size, const Penalties& penalty, const py::object& show) {
            return problem.resolvent(size, penalty, progress_to(show));
          },
          NoGil());
  module.def(
      "kernels", [](const Rows& X, const Rows& X2, const Gamma& gamma) { return kernels(X, X2, gamma); }, NoGil());
  module.def("require_values", [](const Rows& values, const char* name) {
    const Call call;
    require_values(values, name);
  });
  module.def(
      "draw_probes",
      [](Features features, const MatrixView& x, const MatrixView& at) {
        const Call call;
        const Family& family = family_of(features);
        const ProbeDraw draw(family, Points(x.transpose(), family.bias(x.cols())));
        return std::pair(draw.features(Points(at.transpose())), draw.importance);
      },
      "The features at `at`, and the weights, of the probes that the check draws for the points x; for the reference.");
  module.def("scale_gamma", &scale_gamma, NoGil());
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  borrow_scipy_lapack();
  end_calls_at_exit();
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const TooLarge& error) {
      py::set_error(PyExc_MemoryError, error.what());
    }
  });
  bind_options(module);
  bind_results(module);
  bind_problem(module);
  bind_models(module);
  bind_search(module);
}
