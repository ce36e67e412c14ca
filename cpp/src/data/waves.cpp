#include "data/waves.hpp"

#include "base/simd.hpp"

namespace rffcast {

void waves(const double* angles, Index count, double phase, double* cos, double* sin) {
  simd::run([=]() RFFCAST_INLINE {
    Index large = 0;
    for (Index i = 0; i < count; ++i) large += std::abs(angles[i]) > simd::kLargestAngle ? 1 : 0;
    if (large > 0) {
      for (Index i = 0; i < count; ++i) {
        const double angle = angles[i] + phase;
        cos[i] = std::cos(angle);
        if (sin != nullptr) sin[i] = std::sin(angle);
      }
    } else if (sin == nullptr) {
#pragma omp simd
      for (Index i = 0; i < count; ++i) cos[i] = simd::cos(angles[i] + phase);
    } else {
#pragma omp simd
      for (Index i = 0; i < count; ++i) simd::sincos(angles[i] + phase, sin[i], cos[i]);
    }
  });
}

}  // namespace rffcast
