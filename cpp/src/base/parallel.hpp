// The only place where threads start. OpenMP drives a single-threaded BLAS on blocks.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <vector>

#include "base/blas_pool.hpp"
#include "base/dense.hpp"

namespace rffcast {

/// Subnormal results become zero on this thread while it lives: they slow the BLAS many times over.
class FlushToZero {
 public:
  FlushToZero();
  ~FlushToZero();
  FlushToZero(const FlushToZero&) = delete;
  FlushToZero& operator=(const FlushToZero&) = delete;

 private:
  [[maybe_unused]] unsigned saved_ = 0;
};

/// Lives for the length of each public call: it takes the cores, and carries progress and cancellation.
class Call {
 public:
  explicit Call(Progress progress = {});
  ~Call();
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

 private:
  friend int threads();
  friend void expect_work(double flops);
  friend void report(double done);
  friend void parallel_for(Index count, const std::function<void(Index)>& body);

  void checkpoint();

#ifdef _OPENMP
  ParkedBlas blas_;
#endif
  FlushToZero flush_;
  Progress progress_;
  Call* outer_;
  int threads_ = 1;
  bool is_short_ = false;
  std::atomic<double> done_{0};
  std::atomic<bool> stopping_{false};
  std::chrono::steady_clock::time_point last_report_ = std::chrono::steady_clock::now();
};

/// The threads that a parallel_for would get here: one inside another parallel_for.
int threads();

/// Keeps a tiny call on one thread, and a short one too while other threads crowd the cores.
void expect_work(double flops);

/// Records the share of the call's work that is done.
void report(double done);

/// body(0) … body(count − 1), started in order. The first exception stops the rest and is thrown here.
void parallel_for(Index count, const std::function<void(Index)>& body);

/// body(span) for each span.
void parallel_for(const std::vector<Span>& spans, const std::function<void(Span)>& body);

/// [0, total) in nearly equal spans of at most `most`, as many for each thread, unless that makes them under `least`.
std::vector<Span> share(Index total, Index least, Index most);

/// Runs one large LAPACK call, which must not throw, on the BLAS's own threads.
void on_blas_threads(const std::function<void()>& work);

}  // namespace rffcast
