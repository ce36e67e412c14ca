// Models that Python's `rffcast.save` or the command `rffcast fit` wrote.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "rffcast/model.hpp"

namespace rffcast {

/// Turns x into gain · asinh((x − median) / bend). NaN, or a value outside low to high, is a gap and gives 0.
struct Scaling {
  double low = 0, high = 0, median = 0, bend = 1, gain = 1;
  bool flagged = false;  ///< a second input is 1 at gaps, and 0 elsewhere
};

struct SavedColumn {
  std::string name;
  std::optional<Scaling> scaling;  ///< without one, the values go in as they are and must be finite
};

using Label = std::variant<std::string, std::int64_t, double, bool>;

struct RFFCAST_API SavedModel {
  std::vector<SavedColumn> columns;  ///< of X, in order
  Model model;                       ///< of the scaled columns
  std::vector<Label> classes;        ///< of a classifier; else empty

  /// rows of X × targets, from the numbers as the training table had them. Those of a classifier are its scores.
  [[nodiscard]] Matrix predict(const MatrixView& X, const Progress& progress = {}) const;

  /// A classifier's label for each row.
  [[nodiscard]] std::vector<Label> classify(const MatrixView& X, const Progress& progress = {}) const;
};

/// The file cannot be read, is damaged, is of a newer format, or has columns of text or dates.
struct RFFCAST_API BadModelFile : std::runtime_error {
  using std::runtime_error::runtime_error;
};

RFFCAST_API SavedModel load_model(const std::filesystem::path& path);

}  // namespace rffcast
