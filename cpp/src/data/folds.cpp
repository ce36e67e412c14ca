#include "data/folds.hpp"

#include "base/require.hpp"
#include "linalg/blocked.hpp"

namespace rffcast {
namespace {

/// The given rows by part, the parts being numbered in the order of their distinct rows.
Partition find_parts(const Samples& samples, const Partition& groups) {
  Indices labels, row_of_group(groups.sets(), -1), label_of_group(groups.sets());
  for (const Index j : samples.merged.members) {
    const Index group = groups.set_of[j], row = samples.merged.set_of[j];
    if (std::exchange(row_of_group[group], row) != row) label_of_group[group] = length(labels);
    labels.push_back(label_of_group[group]);
  }
  Partition parts(labels);
  for (Index& member : parts.members) member = samples.merged.members[member];
  return parts;
}

/// Summed from both ends, as 1 − weight/S would cancel when one weight dominates.
void share_out(std::vector<Folds::Part>& parts, const Column& S) {
  Column before = Column::Zero(S.size()), after = before;
  for (Folds::Part& part : parts) {
    part.others = before(part.row);
    before(part.row) += part.weight;
  }
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    part->others = (part->others + after(part->row)) / S(part->row);
    after(part->row) += part->weight;
  }
}

}  // namespace

Folds::Folds(const Samples& samples, const Partition& by_group)
    : groups(by_group.sets()),
      sizes(group_sizes(samples, by_group)),
      samples_(samples),
      lone_start_(samples.distinct + 1) {
  if (sizes.largest > kLargestBundle) {
    throw TooLarge(text("groups has ", sizes.largest,
                        " distinct rows under one label, but forecast and simulate leave out at most ", kLargestBundle,
                        " at once: use estimate, or give a test set"));
  }
  rows_of_ = find_parts(samples, by_group);
  Indices group_of(rows_of_.sets()), order;
  for (Index part = 0; part < rows_of_.sets(); ++part) group_of[part] = by_group.set_of[rows_of_.items(part)[0]];
  const Partition parts_of(group_of);
  for (Index part = 0; part < rows_of_.sets(); ++part) {
    if (parts_of.size(parts_of.set_of[part]) > 1) continue;
    order.push_back(part);
    ++lone_start_[samples.merged.set_of[rows_of_.items(part)[0]] + 1];
  }
  std::partial_sum(lone_start_.begin(), lone_start_.end(), lone_start_.begin());
  for (Index group = 0; group < groups; ++group) {
    const Index size = parts_of.size(group);
    if (size == 1) continue;
    bundles.push_back({length(order), size});
    order.insert(order.end(), parts_of.items(group).begin(), parts_of.items(group).end());
  }

  deviation.setZero(length(order), samples.targets);
  for (const Index part : order) {
    const auto members = rows_of_.items(part);
    Part made{samples.merged.set_of[members[0]], group_of[part], part, 0, 0, 0};
    auto mean = deviation.row(length(parts));
    const auto departure = [&](Index j) { return samples.y.row(j) - samples.y_merged.row(made.row); };
    for (const Index j : members) made.weight += samples.s(j);
    for (const Index j : members) mean += samples.s(j) / made.weight * departure(j);
    for (const Index j : members) made.spread += samples.s(j) * (departure(j) - mean).squaredNorm();
    if (length(members) == samples.merged.size(made.row)) mean.setZero();  // not just nearly
    parts.push_back(made);
  }
  share_out(parts, samples.S);
}

std::vector<std::vector<Span>> Folds::batches(Index size) const {
  std::vector<std::vector<Span>> runs;
  for (const Span bundle : bundles) {
    if (runs.empty() || bundle.end() - runs.back().front().start > size) runs.emplace_back();
    runs.back().push_back(bundle);
  }
  return runs;
}

Indices Folds::rows(const std::vector<Span>& batch) const {
  Indices result;
  for (Index part = batch.front().start; part < batch.back().end(); ++part) result.push_back(parts[part].row);
  return result;
}

double Folds::misses(Index part, Index predicted) const {
  double weight = 0;
  for (const Index j : rows_of_.items(parts[part].set)) weight += samples_.y_class[j] == predicted ? 0 : samples_.s(j);
  return weight;
}

LeftOut Folds::leave_out(Index index, double mu, double Q_ii) const {
  const Part& part = parts[index];
  const double root = samples_.root_S(part.row);
  if (part.others == 0) return {0, 1 / (root * Q_ii)};
  const double own = 1 / (part.others + part.weight / samples_.S(part.row) * mu * Q_ii);
  return {own, own * mu / root};
}

BundleLeftOut Folds::leave_out(Span bundle, double mu, Dense Q, const ConstView& a) const {
  // With f the parts' shares of their rows and b = f √S · deviation, the rows' weighted residuals become z/f, where
  // (Q + diag((1 − f)/(f μ))) z = a − Q b + b/μ. For whole rows that is Q⁻¹a.
  mu = std::max(mu, 1e-100);
  const auto departure = deviation.middleRows(bundle.start, bundle.size);
  Column f(bundle.size), root(bundle.size), others(bundle.size);
  for (Index i = 0; i < bundle.size; ++i) {
    const Part& part = parts[bundle.start + i];
    f(i) = part.weight / samples_.S(part.row);
    root(i) = samples_.root_S(part.row);
    others(i) = part.others;
  }
  const Dense b = f.cwiseProduct(root).asDiagonal() * departure;
  const Dense rhs = a - Q.selfadjointView<Eigen::Lower>() * b + b / mu;
  Q.diagonal() += others.cwiseQuotient(f) / mu;
  Dense inverse = Dense::Identity(bundle.size, bundle.size);
  if (cholesky(Q)) {
    solve_right(inverse, Q, Op::T);
    solve_right(inverse, Q, Op::N);
  } else {
    inverse.setConstant(kNaN);
  }
  return {departure + f.cwiseProduct(root).cwiseInverse().asDiagonal() * (inverse * rhs),
          f.cwiseSqrt().cwiseInverse().asDiagonal() * inverse};
}

}  // namespace rffcast
