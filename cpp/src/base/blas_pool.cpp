#include "base/blas_pool.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <limits>
#include <mutex>
#include <string>

#include "base/lapack.hpp"

namespace rffcast {
namespace {

struct Pool {
  int (*get)() = nullptr;
  void (*set)(int) = nullptr;
  std::mutex mutex;
  int users = 0;
  int saved = std::numeric_limits<int>::max();

  void resize(int threads) const {
    if (set != nullptr) set(threads);
  }
};

/// Looks in the library that holds dgemm, and in those that it loaded, for an OpenBLAS with threads of its own.
void find_openblas(Pool& pool) {
  Dl_info where{};
  if (dladdr(reinterpret_cast<void*>(lapack().Routines<double>::gemm), &where) == 0) return;
  void* library = dlopen(where.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  for (const std::string prefix : {"scipy_openblas_", "openblas_"}) {
    const auto find = [&](const char* name) { return dlsym(library, (prefix + name).c_str()); };
    const auto threading = reinterpret_cast<int (*)()>(find("get_parallel"));
    constexpr int kPthreads = 1;
    if (threading == nullptr || threading() != kPthreads) continue;
    pool.get = reinterpret_cast<int (*)()>(find("get_num_threads"));
    pool.set = reinterpret_cast<void (*)(int)>(find("set_num_threads"));
    return;
  }
}

Pool& pool() {
  static Pool instance;
  static std::once_flag found;
  std::call_once(found, [] {
    find_openblas(instance);
    pthread_atfork([] { instance.mutex.lock(); }, [] { instance.mutex.unlock(); }, [] { instance.mutex.unlock(); });
  });
  return instance;
}

}  // namespace

ParkedBlas::ParkedBlas() {
  Pool& blas = pool();
  const std::lock_guard lock(blas.mutex);
  if (blas.users++ == 0 && blas.get != nullptr) blas.saved = blas.get();
  blas.resize(1);
  allowed_ = blas.saved;
}

ParkedBlas::~ParkedBlas() {
  Pool& blas = pool();
  const std::lock_guard lock(blas.mutex);
  if (--blas.users == 0) blas.resize(blas.saved);
}

void ParkedBlas::lend(int threads, const std::function<void()>& work) {
  const auto resize_if_alone = [](int count) {
    Pool& blas = pool();
    const std::lock_guard lock(blas.mutex);
    if (blas.users == 1) blas.resize(count);
  };
  resize_if_alone(threads);
  work();
  resize_if_alone(1);
}

}  // namespace rffcast
