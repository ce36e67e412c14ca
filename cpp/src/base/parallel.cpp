#include "base/parallel.hpp"

#include <ctime>
#include <exception>
#include <mutex>
#include <utility>

#ifdef _OPENMP
#include <omp.h>
#include <pthread.h>
#endif
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace rffcast {
namespace {

struct ThreadState {
  Call* call = nullptr;
  bool is_caller = false;  // only the calling thread runs the callback
  bool in_loop = false;
};
thread_local ThreadState here;

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

// For some 100 ms after NumPy or SciPy has used its BLAS, the idle threads of that pool still spin. Each of our
// barriers then costs a time slice, which a short call cannot win back, so it goes on alone. Its blocks
// stay the same, and with them every bit of its results.
constexpr double kTinyCall = 2e8, kShortCall = 6e9;  // flops
constexpr auto kCrowdedDelay = 1500us;
thread_local Clock::time_point crowded_until;

std::chrono::nanoseconds thread_cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

#ifdef __SSE2__
FlushToZero::FlushToZero() : saved_(_MM_GET_FLUSH_ZERO_MODE()) { _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON); }
FlushToZero::~FlushToZero() { _MM_SET_FLUSH_ZERO_MODE(saved_); }
#else
FlushToZero::FlushToZero() = default;
FlushToZero::~FlushToZero() = default;
#endif

Call::Call(Progress progress) : progress_(std::move(progress)), outer_(here.call) {
#ifdef _OPENMP
  threads_ = omp_in_parallel() != 0 ? 1 : std::min(omp_get_max_threads(), blas_.allowed());
#ifndef KMP_VERSION_MAJOR
  // GCC's runtime hangs in a forked child unless its threads were released first. LLVM's sees to that itself.
  static std::once_flag registered;
  std::call_once(registered, [] { pthread_atfork([] { omp_pause_resource_all(omp_pause_hard); }, nullptr, nullptr); });
#endif
#endif
  here.call = this;
  here.is_caller = true;
}

Call::~Call() { here.call = outer_; }

void Call::checkpoint() {
  if (stopping_) throw Cancelled();
  if (!here.is_caller || !progress_) return;
  const auto now = Clock::now();
  if (now - last_report_ < 50ms) return;
  last_report_ = now;
  if (!progress_(done_)) throw Cancelled();
}

int threads() { return here.in_loop ? 1 : here.call->threads_; }

void expect_work(double flops) {
  here.call->is_short_ = flops < kShortCall;
  if (flops < kTinyCall) here.call->threads_ = 1;
}

void report(double done) { here.call->done_ = std::max<double>(here.call->done_, done); }

void parallel_for(Index count, const std::function<void(Index)>& body) {
  Call* const call = here.call;
  std::atomic<Index> next{0};
  const auto drain = [&] {
    for (Index i = next++; i < count; i = next++) {
      call->checkpoint();
      body(i);
    }
  };
  const int team = threads();
  if (count <= 1 || team == 1) {
    drain();
    return;
  }
  std::exception_ptr failure;
  const ThreadState* const caller = &here;
  const auto start = Clock::now();
  std::atomic<bool> crowded{false};
#ifdef _OPENMP
#pragma omp parallel num_threads(team) if (!call->is_short_ || start >= crowded_until)
#endif
  {
    const auto cpu_before = thread_cpu_time();
    const FlushToZero flush;
    const ThreadState before = std::exchange(here, {call, &here == caller, true});
    try {
      drain();
    } catch (...) {
      if (!call->stopping_.exchange(true)) failure = std::current_exception();
    }
    here = before;
    if (Clock::now() - start > thread_cpu_time() - cpu_before + kCrowdedDelay) crowded = true;
  }
  if (crowded) crowded_until = Clock::now() + 50ms;
  if (failure) std::rethrow_exception(failure);
}

void parallel_for(const std::vector<Span>& spans, const std::function<void(Span)>& body) {
  parallel_for(length(spans), [&](Index i) { body(spans[i]); });
}

std::vector<Span> share(Index total, Index least, Index most) {
  const auto divide_up = [](Index a, Index b) { return (a + b - 1) / b; };
  const Index count = threads() * divide_up(std::max<Index>(total, 1), most * threads());
  return split(total, std::max(least, 8 * divide_up(total, 8 * count)));
}

void on_blas_threads(const std::function<void()>& work) {
  if (threads() > 1) {
    ParkedBlas::lend(threads(), work);
  } else {
    work();
  }
}

}  // namespace rffcast
