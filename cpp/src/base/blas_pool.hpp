// Two thread pools on the same cores spin against each other, so the BLAS's own is parked while ours works.
#pragma once

#include <functional>

namespace rffcast {

/// While any of these lives, OpenBLAS runs each call on the calling thread. Other BLAS libraries are left alone:
/// they are serial, or notice an OpenMP region by themselves.
class ParkedBlas {
 public:
  ParkedBlas();
  ~ParkedBlas();
  ParkedBlas(const ParkedBlas&) = delete;
  ParkedBlas& operator=(const ParkedBlas&) = delete;

  /// The number of threads that the user allows the BLAS.
  [[nodiscard]] int allowed() const { return allowed_; }

  /// Runs `work` with up to `threads` BLAS threads, unless another call needs them parked.
  static void lend(int threads, const std::function<void()>& work);

 private:
  int allowed_;
};

}  // namespace rffcast
