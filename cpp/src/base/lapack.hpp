// The BLAS and LAPACK entry points that the core uses, with 32-bit integers.
// The C++ library links them; the Python extension borrows SciPy's.
#pragma once

namespace rffcast {

using Flag = const char*;
using Int = const int*;

template <class S>
struct Routines {
  using Gemv = void(Flag, Int, Int, const S*, const S*, Int, const S*, Int, const S*, S*, Int);
  using Gemm = void(Flag, Flag, Int, Int, Int, const S*, const S*, Int, const S*, Int, const S*, S*, Int);
  using Syrk = void(Flag, Flag, Int, Int, const S*, const S*, Int, const S*, S*, Int);
  using Triangular = void(Flag, Flag, Flag, Flag, Int, Int, const S*, const S*, Int, S*, Int);
  using Potrf = void(Flag, Int, S*, Int, int*);

  Gemv* gemv;
  Gemm* gemm;
  Syrk* syrk;
  Triangular* trmm;
  Triangular* trsm;
  Potrf* potrf;
};

struct Lapack : Routines<float>, Routines<double> {
  using Larfg = void(Int, double*, double*, Int, double*);
  using Geqrf = void(Int, Int, double*, Int, double*, double*, Int, int*);
  using Gesdd = void(Flag, Int, Int, double*, Int, double*, double*, Int, double*, Int, double*, Int, int*, int*);
  using Bdsdc = void(Flag, Flag, Int, double*, double*, double*, Int, double*, Int, double*, int*, double*, int*, int*);

  Larfg* larfg;
  Geqrf* geqrf;
  Gesdd* gesdd;
  Bdsdc* bdsdc;
};

const Lapack& lapack();

}  // namespace rffcast
