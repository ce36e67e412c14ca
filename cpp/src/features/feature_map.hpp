// Drawing random features.
#pragma once

#include "features/kernel.hpp"
#include "rffcast/model.hpp"

namespace rffcast {

/// Fewer features with the same seed and trial are a prefix of more.
FeatureMap draw_features(const Kernel& kernel, Index n_components, std::uint64_t seed, Index trial);

/// A draw whose frequencies have exactly their expected variance in each column. Luck in those variances acts like
/// another bandwidth, so its error is nearer to the mean over all draws.
FeatureMap draw_typical_features(const Kernel& kernel, Index n_components, std::uint64_t seed);

}  // namespace rffcast
