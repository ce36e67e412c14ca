// Drawing random features, and evaluating them.
#pragma once

#include "data/samples.hpp"
#include "rffcast/model.hpp"

namespace rffcast {

/// Fewer features with the same seed and trial are a prefix of more. Each cos-sin pair has a phase too: it turns
/// the pair, which ridge regression ignores, and makes the lone last feature of an odd count unbiased.
FeatureMap draw_features(const Samples& samples, Index n_components, std::uint64_t seed, Index trial);

/// Some columns of the features, without their factor √(2/D), of centred points (p × count). Runs on one thread.
void evaluate(const FeatureMap& map, const ConstView& points, Span columns, View out);

}  // namespace rffcast
