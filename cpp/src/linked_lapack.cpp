// The table of entry points, from the LAPACK that the library was linked with.
#include <cstddef>
#include <type_traits>

#include "base/lapack.hpp"

namespace rffcast {

/// Fortran expects the length of each flag after the other arguments, and may write to where those stand.
template <class Routine, int flags, class... Lengths>
struct WithLengths : WithLengths<Routine, flags - 1, std::size_t, Lengths...> {};

template <class... Arguments, class... Lengths>
struct WithLengths<void(Arguments...), 0, Lengths...> {
  using Type = void(Arguments..., Lengths...);
};

template <class Routine, int flags>
using Fortran = typename WithLengths<Routine, flags>::Type;

extern "C" {
Fortran<Routines<float>::Gemv, 1> sgemv_;
Fortran<Routines<float>::Gemm, 2> sgemm_;
Fortran<Routines<float>::Syrk, 2> ssyrk_;
Fortran<Routines<float>::Triangular, 4> strmm_, strsm_;
Fortran<Routines<float>::Potrf, 1> spotrf_;
Fortran<Routines<double>::Gemv, 1> dgemv_;
Fortran<Routines<double>::Gemm, 2> dgemm_;
Fortran<Routines<double>::Syrk, 2> dsyrk_;
Fortran<Routines<double>::Triangular, 4> dtrmm_, dtrsm_;
Fortran<Routines<double>::Potrf, 1> dpotrf_;
Fortran<Lapack::Larfg, 0> dlarfg_;
Fortran<Lapack::Geqrf, 0> dgeqrf_;
Fortran<Lapack::Gesdd, 1> dgesdd_;
Fortran<Lapack::Bdsdc, 2> dbdsdc_;
}

namespace {

/// Calls `symbol`, with a 1 for each length that it still lacks.
template <auto symbol, class... Arguments>
void call(Arguments... arguments) {
  if constexpr (std::is_invocable_v<decltype(symbol), Arguments...>) {
    symbol(arguments...);
  } else {
    call<symbol>(arguments..., std::size_t{1});
  }
}

}  // namespace

const Lapack& lapack() {
  static const Lapack table{{call<sgemv_>, call<sgemm_>, call<ssyrk_>, call<strmm_>, call<strsm_>, call<spotrf_>},
                            {call<dgemv_>, call<dgemm_>, call<dsyrk_>, call<dtrmm_>, call<dtrsm_>, call<dpotrf_>},
                            call<dlarfg_>,
                            call<dgeqrf_>,
                            call<dgesdd_>,
                            call<dbdsdc_>};
  return table;
}

}  // namespace rffcast
