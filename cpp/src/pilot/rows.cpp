#include "pilot/rows.hpp"

#include "base/random.hpp"

namespace rffcast {
namespace {

// Rows for a narrow table. The Gram matrix of 2048 features then costs six products of that order, and wide rows are
// fewer so that it and the features cost the same.
constexpr double kTrainingRows = 24576, kJudgingRows = 12288, kWideColumns = 2048;
constexpr Index kRowsPerFeature = 8;     // with fewer, the step to more rows is too hopeful
constexpr double kTargetsPerCost = 8;    // this many targets double the cost of judging
constexpr double kFewestJudging = 2048;  // they give a mean squared error within some 3%
constexpr Index kLargestLeftOut = 64;    // of a group: larger ones cost less held out, and are sampled row by row
constexpr double kHeldShare = 0.25;      // at most
constexpr double kEnoughGroups = 1024;   // to hold out, where groups are so large that fewer would fill the count

/// About this share of the rows. The rows of a small group stay together.
Indices thin(const Indices& rows, const Partition& groups, double share, const Stream& random) {
  Indices kept;
  for (const Index j : rows) {
    const auto group = groups.items(groups.set_of[j]);
    if (kept.empty() || random.uniform(group.size() <= kLargestLeftOut ? group[0] : j) < share) kept.push_back(j);
  }
  return kept;
}

}  // namespace

PilotRows::PilotRows(const Samples& all, const Partition& groups, Index largest_group, Index D, std::uint64_t seed)
    : all_(all) {
  const Stream random = Stream(~seed);  // apart from the streams of the features
  const double width = 1 + real(all.X.cols()) / kWideColumns, rows = real(length(groups.members));
  const double training = std::max(kTrainingRows / width, real(kRowsPerFeature * D));
  const double judging = std::max(kJudgingRows / (width + real(all.targets - 1) / kTargetsPerCost), kFewestJudging);
  if (!all.tested() && rows <= kJudgingRows && largest_group <= kLargestLeftOut) {
    folds_.emplace(all, groups);
    return;
  }

  Indices pool = groups.members, test;
  if (all.tested()) {
    test = random.child(0).sample(all.X_test.rows(), static_cast<Index>(judging));
    test_weights_.setOnes(length(test));
    test_groups_ = Partition(consecutive(length(test)));
    unseen_share_ = 1 - real(length(test)) / real(all.X_test.rows());
  } else {
    const double share = std::min(kHeldShare, std::max(judging / rows, kEnoughGroups / real(groups.sets())));
    std::vector<bool> held(groups.sets());
    for (const Index group :
         random.child(0).sample(groups.sets(), std::lround(std::ceil(share * real(groups.sets()))))) {
      held[group] = true;
    }
    const auto rest = std::stable_partition(pool.begin(), pool.end(), [&](Index j) { return !held[groups.set_of[j]]; });
    test = thin({rest, pool.end()}, groups, judging / real(pool.end() - rest), random.child(1));
    pool.erase(rest, pool.end());
    test_weights_ = all.s(test);
    Indices labels(test.size());
    for (Index i = 0; i < length(test); ++i) {
      labels[i] = i > 0 && groups.set_of[test[i]] == groups.set_of[test[i - 1]] ? labels[i - 1] : i;
    }
    test_groups_ = Partition(labels);
    unseen_share_ = 1 - real(length(test)) / rows;
  }
  const double share = training / real(all.distinct) * rows / real(length(pool));
  Indices test_class(all.classes > 0 ? test.size() : 0);
  for (Index i = 0; i < length(test_class); ++i) test_class[i] = (all.tested() ? all.test_class : all.y_class)[test[i]];
  some_.emplace(all, thin(pool, groups, share, random.child(2)), copy_rows(all.tested() ? all.X_test : all.X, test),
                (all.tested() ? all.y_test : all.y)(test, Eigen::seqN(0, all.targets)), std::move(test_class));
}

Measured PilotRows::measure(const Dense& losses) const {
  const Column share = test_weights_ / test_weights_.sum(), mean = losses.transpose() * share;
  Column variance = Column::Zero(mean.size());
  for (Index l = 0; l < mean.size(); ++l) {
    for (Index group = 0; group < test_groups_.sets(); ++group) {
      double departure = 0;
      for (const Index i : test_groups_.items(group)) departure += share(i) * (losses(i, l) - mean(l));
      variance(l) += square(departure);
    }
  }
  // One group shows no spread at all, and a few show too little.
  const double groups = real(test_groups_.sets());
  return {mean, (unseen_share_ * (variance + mean.cwiseAbs2() / square(groups))).cwiseSqrt()};
}

}  // namespace rffcast
