// A few thousand random sums of the rows, whose Gram matrix is within a small factor of that of all the rows.
//
// Each row goes into two sums, with random signs: the sparse embedding of Nelson and Nguyễn (2013). A sample of the
// rows would miss those that alone decide some direction, which tables are full of.
#pragma once

#include "models/sweep.hpp"

namespace rffcast {

struct Sketch {
  /// Of `count` sums: an even number, or else one for each row, which is no sketch at all. It is the first sweep.
  /// `y` is distinct rows × targets.
  Sketch(Sweep<float>& sweep, const Dense& y, Index count);

  DenseOf<float> features;  ///< D × count: of the weighted features, less `mean`
  Dense y;                  ///< count × targets
  Column mean;              ///< of the features, with an intercept; else zero
};

}  // namespace rffcast
