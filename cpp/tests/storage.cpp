// Model files that Python wrote, against what Python predicted.
#include "rffcast/storage.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <fstream>
#include <random>
#include <sstream>

#include "base/require.hpp"

namespace {

using doctest::Contains;
using rffcast::BadModelFile;
using rffcast::load_model;
using rffcast::Matrix;
namespace fs = std::filesystem;

fs::path stored(const std::string& name) { return fs::path(RFFCAST_STORED) / name; }

/// The two columns and the prediction; an empty cell is NaN.
Matrix rows_of(const fs::path& path) {
  std::ifstream file(path);
  std::vector<double> values;
  std::string line, cell;
  for (std::getline(file, line); std::getline(file, line);) {
    for (std::istringstream cells(line); std::getline(cells, cell, ',');) {
      values.push_back(cell.empty() ? NAN : std::stod(cell));
    }
  }
  return Matrix::Map(values.data(), static_cast<rffcast::Index>(values.size() / 3), 3);
}

struct Copy {
  std::string whole = rffcast::text(std::ifstream(stored("numbers.rffcast"), std::ios::binary).rdbuf());
  fs::path path = fs::temp_directory_path() / ("rffcast-" + std::to_string(std::random_device()()));

  ~Copy() {
    std::error_code ignored;
    fs::remove(path, ignored);
  }

  void load(const std::string& contents) const {
    std::ofstream(path, std::ios::binary) << contents;
    load_model(path);
  }
};

}  // namespace

TEST_CASE("a saved model predicts as it did in Python") {
  for (const std::string name : {"plain", "numbers", "relu"}) {
    const rffcast::SavedModel model = load_model(stored(name + ".rffcast"));
    const Matrix rows = rows_of(stored(name + ".csv"));
    CHECK(model.columns.at(1).name == "mass");
    CHECK((model.predict(rows.leftCols(2)) - rows.col(2)).norm() < 1e-12);
    CHECK_THROWS_AS(static_cast<void>(model.predict(rows)), std::invalid_argument);
    CHECK_THROWS_AS(static_cast<void>(model.predict(Matrix::Constant(1, 2, INFINITY))), std::invalid_argument);
  }
}

TEST_CASE("a saved classifier gives the labels that it gave in Python") {
  const rffcast::SavedModel model = load_model(stored("classes.rffcast"));
  const Matrix rows = rows_of(stored("classes.csv"));  // with the place of each label among the classes
  REQUIRE(model.classes == std::vector<rffcast::Label>{std::string("ash"), std::string("elm"), std::string("oak")});
  const std::vector<rffcast::Label> labels = model.classify(rows.leftCols(2));
  for (rffcast::Index i = 0; i < rows.rows(); ++i) CHECK(labels.at(i) == model.classes.at(std::lround(rows(i, 2))));
  CHECK_THROWS_WITH(static_cast<void>(load_model(stored("plain.rffcast")).classify(rows.leftCols(2))),
                    Contains("needs a classifier"));
}

TEST_CASE("a model that C++ cannot use is refused with the reason") {
  CHECK_THROWS_WITH_AS(load_model(stored("mixed.rffcast")), Contains("text column \"colour\""), BadModelFile);
  CHECK_THROWS_WITH_AS(load_model(stored("absent.rffcast")), Contains("cannot be opened"), BadModelFile);
}

TEST_CASE_FIXTURE(Copy, "a newer file is named as such") {
  const std::string version = R"("version":")";
  whole.at(whole.find(version) + version.size()) = '3';
  CHECK_THROWS_WITH_AS(load(whole), Contains("newer format version 3"), BadModelFile);
}

TEST_CASE_FIXTURE(Copy, "damage anywhere is refused") {
  CHECK_NOTHROW(load(whole));
  for (std::size_t at = 0; at < whole.size(); at += 3) {
    std::string flipped = whole;
    flipped[at] ^= 1;
    CHECK_THROWS_WITH_AS(load(flipped), Contains("is damaged"), BadModelFile);
    CHECK_THROWS_WITH_AS(load(whole.substr(0, at)), Contains("is damaged"), BadModelFile);
  }
}
