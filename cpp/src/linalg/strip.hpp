// A few rows of a matrix, packed so that they stay in the cache while a band's recurrences run along them.
#pragma once

#include <array>
#include <vector>

#include "base/parallel.hpp"
#include "linalg/lanes.hpp"

namespace rffcast {

/// The diagonals below the main one in a band. A row of that many doubles is one cache line and one widest register.
inline constexpr Index kBand = 8;

/// The least multiple of kBand that holds `count`.
inline Index padded(Index count) { return (count + kBand - 1) / kBand * kBand; }

class Strip {
 public:
  static constexpr Index kRows = 24;  ///< three registers, so that kBand columns take 24 of the 32

  /// The registers of a column that a kernel works on at once.
  template <class Lanes>
  static constexpr int kTogether = Lanes::kRegisters == 32 ? 3 : 1;

  /// It has padded(columns) columns, and zeros wherever nothing is read into it.
  explicit Strip(Index columns) : columns_(padded(columns)) {}

  void read(const ConstView& X) {
    if (X.rows() == kRows) {
      view(kRows, X.cols()).topRows<kRows>() = X.topRows<kRows>();
    } else {
      view(kRows, X.cols()).setZero().topRows(X.rows()) = X;
    }
  }

  void write(View X) {
    if (X.rows() == kRows) {
      X.topRows<kRows>() = view(kRows, X.cols()).topRows<kRows>();
    } else {
      X = view(X.rows(), X.cols());
    }
  }

  [[nodiscard]] double* data() { return reinterpret_cast<double*>(columns_.data()); }

 private:
  struct alignas(64) Entries {
    std::array<double, kRows> values;
  };

  Eigen::Map<Dense, 0, Eigen::OuterStride<kRows>> view(Index rows, Index columns) { return {data(), rows, columns}; }

  std::vector<Entries> columns_;
};

/// body(strip, rows) for the rows of X, strip by strip on all threads.
template <class Body>
void for_each_strip(const ConstView& X, const Body& body) {
  constexpr Index kMostStrips = 8;  // of a task, which share one buffer
  const std::vector<Span> strips = split(X.rows(), Strip::kRows);
  const Index run = std::clamp<Index>(length(strips) / (Index{4} * threads()), 1, kMostStrips);
  parallel_for(split(length(strips), run), [&](Span task) {
    Strip strip(X.cols());
    for (Index s = task.start; s < task.end(); ++s) {
      strip.read(X.middleRows(strips[s].start, strips[s].size));
      body(strip, strips[s]);
    }
  });
}

}  // namespace rffcast
