// Arrays, the progress callback and the exceptions.
#pragma once

#include <Eigen/Core>
#include <functional>
#include <stdexcept>

#define RFFCAST_API __attribute__((visibility("default")))

namespace rffcast {

using Index = Eigen::Index;

// DontAlign lets a program built for any instruction set free what the library allocated.
template <class Scalar>
using Table = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor | Eigen::DontAlign>;
using Matrix = Table<double>;
using Vector = Eigen::Matrix<double, Eigen::Dynamic, 1, Eigen::DontAlign>;

/// Binds to any Eigen matrix or vector of doubles; row-major ones are not copied. Samples are rows.
using MatrixView = Eigen::Ref<const Matrix>;

/// Called on the calling thread, about every 50 ms, with the share of the work done. Return false to cancel.
using Progress = std::function<bool(double done)>;

/// The progress callback returned false.
struct RFFCAST_API Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("the call was cancelled") {}
};

/// The call would not fit in memory or in LAPACK's 32-bit indices. Nothing large was allocated.
struct RFFCAST_API TooLarge : std::length_error {
  using std::length_error::length_error;
};

}  // namespace rffcast
