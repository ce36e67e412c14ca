// Times one case of test_cases.py through the C++ library, and prints its seconds.
// The file holds doubles: n, p, the counts of sizes and of penalties, those values, then X, y, X_test and y_test.
#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <rffcast/rffcast.hpp>
#include <string>
#include <vector>

namespace {

rffcast::Matrix read(std::istream& file, double rows, double cols) {
  rffcast::Matrix values(static_cast<rffcast::Index>(rows), static_cast<rffcast::Index>(cols));
  file.read(reinterpret_cast<char*>(values.data()), values.size() * static_cast<std::streamsize>(sizeof(double)));
  return values;
}

std::vector<double> read_list(std::istream& file, double count) {
  const rffcast::Matrix values = read(file, 1, count);
  return {values.data(), values.data() + values.size()};
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: rffcast_bench point|plane|fit FILE");
  std::ifstream file(argv[2], std::ios::binary);
  file.exceptions(std::ios::failbit);
  const std::vector<double> shape = read_list(file, 4);
  const auto N = rffcast::Sizes::N(read_list(file, shape[2]));
  const auto lam = rffcast::Penalties::lam(read_list(file, shape[3]));
  const rffcast::Matrix X = read(file, shape[0], shape[1]), y = read(file, shape[0], 1);
  const rffcast::Matrix X_test = read(file, shape[0], shape[1]), y_test = read(file, shape[0], 1);
  rffcast::ForecastOptions options;
  options.check = false;

  double best = 1e300;
  for (double spent = 0; spent < 1.5;) {
    const auto start = std::chrono::steady_clock::now();
    if (std::string(argv[1]) == "fit") {
      rffcast::fit(X, y, {}, {static_cast<rffcast::Index>(N.values[0]), lam.values[0], 0, {}});
    } else {
      static_cast<void>(rffcast::Problem(X, y, X_test, y_test).forecast(N, lam, options));
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = std::min(best, taken.count());
    spent += taken.count();
  }
  std::cout << best << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
