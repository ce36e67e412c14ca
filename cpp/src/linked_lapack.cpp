// The table of entry points, from the LAPACK that the library was linked with.
#include "base/lapack.hpp"

extern "C" {
rffcast::Routines<float>::Gemm sgemm_;
rffcast::Routines<float>::Syrk ssyrk_;
rffcast::Routines<float>::Triangular strmm_, strsm_;
rffcast::Routines<float>::Potrf spotrf_;
rffcast::Routines<double>::Gemm dgemm_;
rffcast::Routines<double>::Syrk dsyrk_;
rffcast::Routines<double>::Triangular dtrmm_, dtrsm_;
rffcast::Routines<double>::Potrf dpotrf_;
rffcast::Lapack::Sytrd dsytrd_;
rffcast::Lapack::Geqrf dgeqrf_;
rffcast::Lapack::Gesdd dgesdd_;
}

const rffcast::Lapack& rffcast::lapack() {
  static const Lapack table{
      {sgemm_, ssyrk_, strmm_, strsm_, spotrf_}, {dgemm_, dsyrk_, dtrmm_, dtrsm_, dpotrf_}, dsytrd_, dgeqrf_, dgesdd_};
  return table;
}
