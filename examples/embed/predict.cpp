// Loads a model that `rffcast fit` or `rffcast.save` wrote, and predicts for one row: predict MODEL NUMBER...
#include <cstdio>
#include <exception>
#include <iostream>
#include <rffcast/rffcast.hpp>
#include <string>

int main(int argc, char** argv) try {
  if (argc < 2) throw std::invalid_argument("usage: predict MODEL NUMBER...");
  const rffcast::SavedModel model = rffcast::load_model(argv[1]);
  for (const rffcast::SavedColumn& column : model.columns) std::fprintf(stderr, "column: %s\n", column.name.c_str());

  rffcast::Matrix row(1, argc - 2);
  for (int j = 0; j < row.cols(); ++j) row(0, j) = std::stod(argv[j + 2]);  // nan is a gap
  if (model.classes.empty()) {
    std::printf("%.17g\n", model.predict(row)(0, 0));
  } else {
    std::visit([](const auto& label) { std::cout << label << '\n'; }, model.classify(row)[0]);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
