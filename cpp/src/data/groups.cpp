#include "data/groups.hpp"

#include <set>
#include <unordered_map>
#include <utility>

#include "base/require.hpp"
#include "data/clusters.hpp"
#include "data/equal_rows.hpp"

namespace rffcast {
namespace {

constexpr Index kRepeatsOfCategories = 10;  // rows for each distinct one
constexpr Index kFewValues = 12,
                kRowsPerValue = 4;  // a column of categories has so few values, or shares each so widely

/// Whether the rows recur because they are combinations of a few categories. Then fresh rows will be the same ones.
bool is_table_of_categories(const Samples& samples) {
  if (length(samples.merged.members) < kRepeatsOfCategories * samples.distinct) return false;
  const Index most = std::max(kFewValues, samples.distinct / kRowsPerValue);
  std::vector<std::set<double>> values(samples.X.cols());  // apart from zero, which sparse rows do not store
  Indices nonzeros(samples.X.cols());
  for (const Index j : samples.first) {
    const bool few = samples.X.visit(j, [&](const auto& row) {
      for (Index k = 0; k < row.values.size(); ++k) {
        if (row.values(k) == 0) continue;
        ++nonzeros[row.column(k)];
        values[row.column(k)].insert(row.values(k));
        if (length(values[row.column(k)]) > most) return false;
      }
      return true;
    });
    if (!few) return false;
  }
  for (Index column = 0; column < samples.X.cols(); ++column) {
    if (length(values[column]) == most && nonzeros[column] < samples.distinct) return false;
  }
  return true;
}

/// For each given row, the first of its copies.
Indices first_copies(const Samples& samples) {
  Indices copy(samples.n, -1);
  for (const Index j : samples.merged.members) copy[j] = samples.first[samples.merged.set_of[j]];
  if (samples.distinct == length(samples.merged.members)) return copy;

  const Indices same_y = EqualRows(samples.y, samples.s).first;
  std::vector<bool> common(samples.n);  // this y is found at more than one x
  for (const Index j : samples.merged.members) {
    if (copy[j] != copy[same_y[j]]) common[same_y[j]] = true;
  }
  // Where measurements at one x differ, two that agree on a common value, such as a class, do so by chance.
  for (Index i = 0; i < samples.distinct; ++i) {
    const auto rows = samples.merged.items(i);
    if (std::all_of(rows.begin(), rows.end(), [&](Index j) { return same_y[j] == same_y[rows[0]]; })) continue;
    for (const Index j : rows) copy[j] = common[same_y[j]] ? j : same_y[j];
  }
  return copy;
}

}  // namespace

Partition named_groups(const Samples& samples, const Indices& labels) {
  require(labels.empty() || length(labels) == samples.n, "groups has ", labels.size(),
          " labels, but must have one for each of the ", samples.n, " rows of X");
  std::unordered_map<Index, Index> first_with;
  Indices first(samples.n, -1);
  for (const Index j : samples.merged.members)
    first[j] = labels.empty() ? j : first_with.emplace(labels[j], j).first->second;
  require(labels.empty() || first_with.size() > 1, "groups has one label, but must have at least 2, to leave one out");
  return Partition(first);
}

Partition copy_groups(const Samples& samples, bool near) {
  if (is_table_of_categories(samples)) return named_groups(samples, {});
  Indices labels = first_copies(samples);
  const Partition clusters = near ? tight_clusters(samples) : Partition();
  for (Index cluster = 0; cluster < clusters.sets(); ++cluster) {
    if (clusters.size(cluster) == 1) continue;
    for (const Index i : clusters.items(cluster)) {
      for (const Index j : samples.merged.items(i)) labels[j] = samples.first[clusters.items(cluster)[0]];
    }
  }
  Partition groups(labels);
  if (groups.sets() > 1) return groups;
  return named_groups(samples, {});
}

GroupSizes group_sizes(const Samples& samples, const Partition& groups) {
  Indices last_row(groups.sets(), -1);
  Eigen::ArrayXd sizes = Eigen::ArrayXd::Zero(groups.sets());
  for (const Index j : samples.merged.members) {
    const Index group = groups.set_of[j], row = samples.merged.set_of[j];
    if (std::exchange(last_row[group], row) != row) ++sizes(group);
  }
  return {static_cast<Index>(sizes.maxCoeff()), sizes.square().sum() / sizes.sum()};
}

}  // namespace rffcast
