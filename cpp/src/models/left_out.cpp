#include "models/left_out.hpp"

#include "linalg/blocked.hpp"

namespace rffcast {
namespace {

constexpr Index kBatch = 256;
constexpr double kLeastRest = 1e-12;        // of 1 − leverage: less is lost in its rounding
constexpr double kLeastSketchedRest = 0.1;  // a sketch gives a leverage to about this

/// For distinct rows: ȳ − ŷ is mu · a, and 1 − leverage is mu · Q.
struct Influence {
  double mu;
  Dense a;
  Column Q;
};

Influence influence(const Samples& samples, const Population& all, const Design& design, const RidgePath& path,
                    const Indices& rows) {
  const bool dual = path.a.size() > 0;
  Influence result{dual ? std::max(path.penalties(0), 1e-100) : 1, Dense(length(rows), samples.targets),
                   Column(length(rows))};
  parallel_for(share(length(rows), 32, kBatch), [&](Span span) {
    const Indices own = slice(rows, span);
    const Column root = samples.root_S(own);
    Dense x = dual ? samples.basis.rows(own) : design.gather(own, path.mean.size());
    auto a = result.a.middleRows(span.start, span.size);
    if (dual) {
      a = root.cwiseInverse().asDiagonal() * path.a(Eigen::seqN(0, samples.targets), own).transpose();
    } else {
      x.noalias() -= root * path.mean.transpose();
      a = samples.y_merged(own, Eigen::seqN(0, samples.targets)).rowwise() +
          (samples.y_offset - all.y_offset).transpose();
      a -= root.cwiseInverse().asDiagonal() * blas::product(x, Op::N, path.beta, Op::T);
    }
    result.Q.segment(span.start, span.size) = path.solver->forms(std::move(x));
  });
  if (dual) return result;

  // With df degrees of freedom, a sketch of k sums overstates leverages by 1/(1 − df/k).
  const double overstated = 1 + real(samples.distinct) * result.Q.mean() / path.sketch_sums;
  const Column leverage =
      result.Q * (all.weight_unit / overstated) + samples.S(rows) * (samples.intercept ? 1 / all.total : 0);
  result.Q = (1 - leverage.array()).max(path.sketch_sums < kInf ? kLeastSketchedRest : kLeastRest);
  return result;
}

}  // namespace

Dense left_out_predictions(const Samples& samples, const Population& all, const Design& design, const RidgePath& path,
                           const Indices& rows) {
  const Indices distinct = pick(samples.merged.set_of, rows);
  const auto [mu, a, Q] = influence(samples, all, design, path, distinct);
  Dense predictions(length(rows), samples.targets);
  for (Index at = 0; at < length(rows); ++at) {
    const Index j = rows[at], i = distinct[at];
    const Eigen::RowVectorXd departure = samples.y.row(j) - samples.y_merged.row(i);
    const double share = departure.isZero(0) ? 1 : samples.s(j) / samples.S(i);
    predictions.row(at) = samples.y_offset.transpose() + samples.y.row(j) -
                          (departure + mu * a.row(at)) / (1 - share + share * mu * Q(at));
  }
  return predictions;
}

}  // namespace rffcast
