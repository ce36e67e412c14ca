// Times one case of test_cases.py through the C++ library, and prints its seconds and its peak bytes.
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

double status_bytes(const std::string& key) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != key) {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return 1024 * kilobytes;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: rffcast_bench FILE");
  std::ifstream file(argv[1], std::ios::binary);
  file.exceptions(std::ios::failbit);
  const std::vector<double> shape = read_list(file, 4);
  const auto N = rffcast::Sizes::N(read_list(file, shape[2]));
  const auto lam = rffcast::Penalties::lam(read_list(file, shape[3]));
  const rffcast::Matrix X = read(file, shape[0], shape[1]), y = read(file, shape[0], 1);
  const rffcast::Matrix X_test = read(file, shape[0], shape[1]), y_test = read(file, shape[0], 1);
  rffcast::ForecastOptions options;
  options.check = false;

  const double before = status_bytes("VmRSS:");
  double best = 1e300, peak = 0;
  for (double spent = 0; spent < 1.5;) {
    const auto start = std::chrono::steady_clock::now();
    if (N.values.empty()) {
      rffcast::kernels(X, X);
    } else {
      static_cast<void>(rffcast::Problem(X, y, X_test, y_test).forecast(N, lam, options));
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (spent == 0) peak = status_bytes("VmHWM:") - before;
    best = std::min(best, taken.count());
    spent += taken.count();
  }
  std::cout << best << ' ' << peak << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
