// The rows are halved again and again at the middle of their widest direction. Such a cut seldom meets a tight
// cluster, so the cluster comes to be a node of its own, whose parent is far wider.
#include "data/clusters.hpp"

#include <utility>

#include "base/random.hpp"
#include "data/batch.hpp"
#include "data/scales.hpp"
#include "linalg/blocked.hpp"

namespace rffcast {
namespace {

constexpr Index kDirections = 8;       // random ones keep a ratio of distances within a factor of about two
constexpr Index kTrees = 2;            // a cluster that one tree cuts, the other most likely leaves whole
constexpr double kLeastTightness = 6;  // the parent's width over the cluster's
constexpr double kChance = 4;  // rows scattered on a line put about 2/t of them in clusters of tightness t; twice that
constexpr Index kFewestClusters = 10;  // a larger share of the rows is a part of the data, not a set of near-copies
// Scaling blows up the jitter of a column that holds nothing else, so uneven columns get one more tree in their own
// units. There a large cluster could be one value of a wide column, so only small ones count.
constexpr double kUneven = 30;
constexpr Index kLargestRaw = 4;

using Position = Eigen::Array<double, kDirections, 1>;
struct Point {
  Position at;
  Index row;
};

struct Node {
  Span points;
  double tightness;
};

std::vector<Point> project(const Samples& samples, const Column& scales, const Stream& random) {
  const Column inverse = (scales.array() > 0).select(scales.cwiseInverse(), 0);
  const Dense directions = inverse.asDiagonal() * random.normal(kDirections, scales.size()).transpose();
  std::vector<Point> points(samples.distinct);
  for (const Span span : row_spans(samples.X, samples.distinct)) {
    const Batch<double> batch(samples.X, slice(samples.first, span), samples.mean);
    Dense at(kDirections, span.size);
    if (samples.X.sparse()) {
      batch.project_sparse(directions, Column::Zero(kDirections), at);
    } else {
      batch.project(directions, Op::T, at);
    }
    for (Index i = 0; i < span.size; ++i) points[span.start + i] = {at.col(i), span.start + i};
  }
  return points;
}

/// Reorders the points so that each node is a span, and returns the nodes that may be clusters.
std::vector<Node> tight_nodes(std::vector<Point>& points, Index largest) {
  std::vector<Node> tight;
  std::vector<std::pair<Span, double>> open{{{0, length(points)}, 0}};  // each with the width of its parent
  while (!open.empty()) {
    const auto [span, parent_width] = open.back();
    open.pop_back();
    const auto begin = points.begin() + span.start, end = begin + span.size;
    Position low = begin->at, high = low;
    for (auto point = begin; point != end; ++point) {
      low = low.min(point->at);
      high = high.max(point->at);
    }
    Index widest = 0;
    const double width = (high - low).maxCoeff(&widest), middle = (low[widest] + high[widest]) / 2;
    if (parent_width > kLeastTightness * width && span.size <= largest) {
      tight.push_back({span, parent_width / width});
    }
    const Index below =
        std::partition(begin, end, [&](const Point& point) { return point.at[widest] < middle; }) - begin;
    if (below == 0) continue;
    for (const Span child : {Span{span.start, below}, Span{span.start + below, span.size - below}}) {
      if (child.size > 1) open.emplace_back(child, width);
    }
  }
  return tight;
}

/// The least tightness at which more rows are in clusters than chance would put there.
double beyond_chance(const std::vector<Node>& nodes, Index count) {
  Eigen::ArrayXd tightest = Eigen::ArrayXd::Zero(count);
  for (const Node& node : nodes) {
    auto part = tightest.segment(node.points.start, node.points.size);
    part = part.max(node.tightness);
  }
  double tightness = kLeastTightness;
  while (tightness < kChance * real(count) &&
         real((tightest >= tightness).count()) < kChance * real(count) / tightness) {
    tightness *= 2;
  }
  return tightness;
}

}  // namespace

Partition tight_clusters(const Samples& samples) {
  const Column scales = column_scales(samples);
  const bool uneven = ((scales.array() > 0) && (kUneven * scales.array() < scales.maxCoeff())).any();
  std::vector<std::vector<std::pair<Index, Index>>> links(kTrees + (uneven ? 1 : 0));
  parallel_for(length(links), [&](Index tree) {
    const bool raw = tree == kTrees;
    const Index largest = samples.distinct / kFewestClusters;
    std::vector<Point> points = project(samples, raw ? Column::Ones(scales.size()).eval() : scales, Stream(tree));
    const std::vector<Node> nodes = tight_nodes(points, raw ? std::min(largest, kLargestRaw) : largest);
    const double least = beyond_chance(nodes, samples.distinct);
    for (const Node& node : nodes) {
      for (Index at = node.points.start + 1; node.tightness >= least && at < node.points.end(); ++at) {
        links[tree].emplace_back(points[at - 1].row, points[at].row);
      }
    }
  });

  Indices parent = consecutive(samples.distinct);
  const auto root = [&](Index row) {
    while (parent[row] != row) row = parent[row] = parent[parent[row]];
    return row;
  };
  for (const auto& tree : links) {
    for (const auto& [a, b] : tree) parent[root(a)] = root(b);
  }
  for (Index row = 0; row < samples.distinct; ++row) parent[row] = root(row);
  return Partition(parent);
}

}  // namespace rffcast
