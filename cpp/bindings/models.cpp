#include "models.hpp"

#include <pybind11/stl.h>

#include "base/parallel.hpp"
#include "base/require.hpp"
#include "data/equal_rows.hpp"
#include "features/feature_map.hpp"
#include "gil.hpp"
#include "models/fit.hpp"
#include "models/predict.hpp"
#include "models/sums.hpp"
#include "rows.hpp"

namespace py = pybind11;

namespace rffcast {
namespace {

using VectorView = Eigen::Ref<const Column>;

/// The frequencies, phases and centre. They move to NumPy without a copy.
using MapArrays = std::tuple<Matrix, Vector, Vector>;
MapArrays arrays_of(FeatureMap map) {
  return {std::move(map.frequencies), std::move(map.phases), std::move(map.center)};
}

/// A map over arrays that it keeps alive.
struct Map {
  using Array = py::array_t<double, py::array::c_style | py::array::forcecast>;

  Map(Features features, Index n_components, Array given_frequencies, Array given_phases, Array given_center)
      : frequencies(std::move(given_frequencies)),
        phases(std::move(given_phases)),
        center(std::move(given_center)),
        view(features, n_components,
             Eigen::Map<const Matrix>(frequencies.data(), frequencies.shape(0), frequencies.shape(1)),
             Eigen::Map<const Column>(phases.data(), phases.size()),
             Eigen::Map<const Column>(center.data(), center.size())) {}

  Array frequencies, phases, center;
  MapView view;
};

/// Pickles hold the lower triangle of G, column by column.
using StoredSums = std::tuple<double, Column, Column, Column, Column, Dense>;

StoredSums store(const Sums& sums) {
  const Index D = sums.G.rows();
  Column packed(D * (D + 1) / 2);
  for (Index j = 0, at = 0; j < D; at += D - j++) packed.segment(at, D - j) = sums.G.col(j).tail(D - j);
  return {sums.total, sums.x_mean, sums.mean, sums.y_mean, std::move(packed), sums.rhs};
}

Sums restore(const StoredSums& stored) {
  const auto& [total, x_mean, mean, y_mean, packed, rhs] = stored;
  const Index D = mean.size();
  require(packed.size() == D * (D + 1) / 2 && rhs.rows() == y_mean.size() && rhs.cols() == D, "the sums are damaged");
  Sums sums{total, x_mean, mean, y_mean, allocate(D, D), rhs};
  for (Index j = 0, at = 0; j < D; at += D - j++) sums.G.col(j).tail(D - j) = packed.segment(at, D - j);
  return sums;
}

void bind_sums(py::module_& module) {
  py::class_<Sums>(module, "Sums")
      .def(py::init([](const Map& map, const Rows& X, const MatrixView& y, const std::optional<Vector>& weights,
                       double alpha, const py::object& show) {
        const ReleasedGil no_gil;
        return sum_rows(map.view, X, y, weights, alpha, progress_to(show));
      }))
      .def_readonly("x_mean", &Sums::x_mean)
      .def("merge", &merge, NoGil())
      .def(
          "turn", [](const Sums& sums, const Map& from, const Map& to) { return turn(sums, from.view, to.view); },
          NoGil())
      .def(
          "solve",
          [](const Sums& sums, const Map& map, double alpha, bool intercept, const Rows& X, const MatrixView& y,
             const std::optional<Vector>& weights) {
            Solved solved = solve(sums, map.view, alpha, intercept, {X, y, weights});
            return std::tuple(std::move(solved.coef), std::move(solved.intercept), std::move(solved.left_out));
          },
          NoGil())
      .def("__sizeof__", [](const Sums& sums) { return sizeof(double) * (sums.G.size() + sums.rhs.size()); })
      .def(py::pickle(&store, &restore));
}

}  // namespace

void bind_models(py::module_& module) {
  py::enum_<Solver>(module, "Solver").value("auto", Solver::automatic).value("exact", Solver::exact);
  py::class_<Map>(module, "Map")
      .def(py::init<Features, Index, Map::Array, Map::Array, Map::Array>())
      .def(
          "transform", [](const Map& map, const Rows& X) { return transform(map.view, X); }, NoGil())
      .def(
          "predict",
          [](const Map& map, const MatrixView& coef, const VectorView& intercept, const Rows& X,
             const py::object& show) { return predict(map.view, coef, intercept, X, progress_to(show)); },
          NoGil());
  module.def(
      "fit",
      [](const Rows& X, const MatrixView& y, const ModelOptions& model, Index n_components, double alpha,
         std::uint64_t seed, Solver solver, const Indices& left_out, const py::object& show) {
        Fitted fitted =
            fit_and_leave_out(X, y, model, {n_components, alpha, seed, progress_to(show), 0, solver}, left_out);
        return std::pair(
            arrays_of(std::move(fitted.model.map)),
            std::tuple(std::move(fitted.model.coef), std::move(fitted.model.intercept), std::move(fitted.left_out)));
      },
      NoGil());
  module.def(
      "draw",
      [](const Rows& X, const ModelOptions& model, Index n_components, std::uint64_t seed) {
        return arrays_of(draw_for(X, model, n_components, seed));
      },
      NoGil());
  module.def(
      "column_moments",
      [](const Rows& X, const std::optional<Vector>& weights) {
        const Call call;
        return column_moments(X, weights);
      },
      NoGil());
  module.def(
      "hash_rows",
      [](const Rows& X, std::uint64_t seed) {
        const Call call;
        Eigen::Matrix<std::uint64_t, Eigen::Dynamic, 1> hashes(X.rows());
        parallel_for(row_spans(X, X.rows()), [&](Span span) {
          for (Index j = span.start; j < span.end(); ++j) hashes(j) = mix(hash_row(X, j), seed);
        });
        return hashes;
      },
      NoGil());
  bind_sums(module);
}

}  // namespace rffcast
