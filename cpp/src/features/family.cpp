#include "features/family.hpp"

#include <utility>

namespace rffcast {

Points::Points(Dense columns, double bias)
    : x(std::move(columns)),
      norm2(x.colwise().squaredNorm().transpose()),
      largest_norm2(norm2.maxCoeff()),
      bias(bias) {}

}  // namespace rffcast
