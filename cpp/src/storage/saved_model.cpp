#include <cmath>

#include "base/require.hpp"
#include "data/classes.hpp"
#include "data/rows.hpp"
#include "rffcast/storage.hpp"

namespace rffcast {

Matrix SavedModel::predict(const MatrixView& X, const Progress& progress) const {
  require_columns(X, "X", static_cast<Index>(columns.size()), "the saved model");
  Index width = 0;
  for (const SavedColumn& column : columns) width += column.scaling && column.scaling->flagged ? 2 : 1;

  Matrix inputs(X.rows(), width);
  for (Index i = 0; i < X.rows(); ++i) {
    Index in = 0, out = 0;
    for (const auto& [name, scaling] : columns) {
      const double x = X(i, in++);
      if (!scaling) {
        inputs(i, out++) = x;
        continue;
      }
      if (std::isinf(x))
        throw std::invalid_argument(
            text("X has ", x, " in row ", i, ", column ", name, ", but must hold finite numbers or NaN"));
      const bool known = scaling->low <= x && x <= scaling->high;
      inputs(i, out++) = known ? scaling->gain * std::asinh((x - scaling->median) / scaling->bend) : 0;
      if (scaling->flagged) inputs(i, out++) = known ? 0 : 1;
    }
  }
  return model.predict(inputs, progress);
}

std::vector<Label> SavedModel::classify(const MatrixView& X, const Progress& progress) const {
  const Index targets = model.coef.rows();
  require(length(classes) == (targets == 1 ? 2 : targets), "the saved model has ", classes.size(), " classes for ",
          targets, " targets, but classify needs a classifier");
  const Matrix scores = predict(X, progress);
  std::vector<Label> labels(scores.rows());
  for (Index i = 0; i < scores.rows(); ++i) labels[i] = classes[predicted_class(scores.row(i))];
  return labels;
}

}  // namespace rffcast
