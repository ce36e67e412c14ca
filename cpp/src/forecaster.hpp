// Runs the engines over a grid, and keeps what later calls can reuse: the kernels, and the slices of the last surface.
#pragma once

#include <memory>
#include <mutex>

#include "engines/cholesky_engine.hpp"
#include "engines/surface.hpp"

namespace rffcast {

class Forecaster {
 public:
  explicit Forecaster(const Samples& samples) : samples_(samples) {}

  Forecast forecast(const Sizes& sizes, const Penalties& penalties, const ForecastOptions& options);
  Pointwise pointwise(const Sizes& size, const Penalties& penalty);
  Matrix resolvent(const Sizes& size, const Penalties& penalty);

 private:
  /// Builds the kernels on first use, after making sure that they and `more` doubles fit.
  std::shared_ptr<const System> system(double more);

  template <class T>
  std::shared_ptr<const T> load(const std::shared_ptr<const T>& slot) {
    const std::lock_guard lock(mutex_);
    return slot;
  }
  template <class T>
  void keep(std::shared_ptr<const T>& slot, std::shared_ptr<const T> value) {
    const std::lock_guard lock(mutex_);
    slot.swap(value);
  }

  const Samples& samples_;
  std::mutex mutex_;  // held only to copy a pointer, so no call waits for another
  std::shared_ptr<const System> system_;
  std::shared_ptr<const Surface> surface_;
};

}  // namespace rffcast
