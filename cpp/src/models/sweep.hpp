// The features of the distinct training rows, in tiles that stay in cache, for solvers that pass over them many times.
#pragma once

#include <functional>

#include "data/samples.hpp"
#include "features/evaluator.hpp"

namespace rffcast {

template <class S>
class Sweep {
 public:
  /// The first sweep keeps the angles of up to `kept_rows` rows, which spares later ones their product with X.
  Sweep(const Samples& samples, const MapView& map, Index kept_rows);

  /// The rows, in spans for the threads.
  [[nodiscard]] std::vector<Span> spans() const;

  /// use(rows, features × rows) for all the features of these frequencies, without their weights, on one thread.
  /// `rows` are all, or one of spans().
  void run(Span rows, Span frequencies, const std::function<void(Span, const ConstViewOf<S>&)>& use);

  /// Once run() has covered all rows and frequencies.
  void end_first_sweep() { filled_ = true; }

  const Samples& samples;
  const Evaluator<S> evaluator;

 private:
  DenseOf<S> kept_;  // frequencies × rows
  bool filled_ = false;
};

}  // namespace rffcast
