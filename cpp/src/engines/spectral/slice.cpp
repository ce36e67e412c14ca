#include "engines/spectral/slice.hpp"

#include <utility>

#include "engines/spectral/skeleton.hpp"
#include "linalg/band.hpp"
#include "linalg/blocked.hpp"
#include "theory/losses.hpp"

namespace rffcast {
namespace {

// The solutions for more targets than this are too large to keep at every shift, and are found node by node.
constexpr Index kMostKeptTargets = 512;

RidgeAxis choose_axis(const Band& B, const RidgeRange& range, double margin, double noise) {
  const int high = RidgeAxis::level(range.high) + 1;
  int low = std::min(RidgeAxis::level(std::max(range.low, noise)), high - 1);
  for (int level = high - 1; level >= low; --level) {
    if (B.definite(-margin * std::pow(RidgeAxis::kRatio, level))) return {level, high, true, range.order};
  }
  while (low < high - 1 && !B.definite(std::pow(RidgeAxis::kRatio, low) / 4)) ++low;
  return {low, high, false, range.order};
}

}  // namespace

struct SliceMaker::Work {
  Slice slice;
  Band B;
  Column mu;
  Spectrum spectrum;
  Dense y;       // in B's basis
  Dense values;  // kFunctions × mu

  // Slopes amplify the errors of forms, so their skeleton is the finer one.
  Skeleton for_forms = {}, for_means = {};
  ShiftedBand shifted = {};   // at the shifts for forms
  ShiftedBand at_nodes = {};  // for bundles only
  Dense a = {};               // stacked for the shifts for means, if it is kept

  // For many targets: `a` in single precision, the greatest mean square of each of its columns at any shift, and the
  // Σ_j x_j² a_j² up to which products with it are exact enough.
  DenseOf<float> a_single = {};
  Eigen::RowVectorXd a_peaks = {};
  double single_limit = 0;

  std::shared_ptr<ScoreTable> scores = {};  // null unless it is wanted
  bool compressed = false;                  // the fresh rows are in `values` already

  /// x Q xᵀ for each row x of X in B's basis: rows × mu.
  [[nodiscard]] Dense forms(const ConstView& X) const {
    return blas::product(shifted.forms(X), Op::N, for_forms.weights, Op::N);
  }

  /// Whether rounding in single precision averages out over these rows and the targets.
  [[nodiscard]] bool single_serves(const ConstView& X) const {
    return a_single.size() > 0 && X.colwise().squaredNorm().dot(a_peaks) < real(X.rows()) * single_limit;
  }

  /// ‖X aᵀ − ŷ‖² at each node, from the Gram matrix of ŷ and the means at the shifts, in single precision.
  [[nodiscard]] Eigen::RowVectorXd rough_errors(const ConstView& X, const ConstView& y_test) const {
    Dense columns(y_test.size(), for_means.shifts.size() + 1), mix(columns.cols(), mu.size());
    Eigen::Map<Dense>(columns.data(), X.rows(), a.rows()) =
        blas::product<float>(X.cast<float>(), Op::N, a_single, Op::T).cast<double>();
    columns.rightCols<1>() = y_test.reshaped();
    mix << for_means.weights, Eigen::RowVectorXd::Constant(mu.size(), -1);
    const Dense overlaps = blas::product(columns, Op::T, columns, Op::N);
    return blas::product(overlaps, Op::N, mix, Op::N).cwiseProduct(mix).colwise().sum();
  }

  /// use(node, X aᵀ) for each node in turn.
  template <class Use>
  void for_each_node(const ConstView& X, const Use& use) const {
    const Index rows = X.rows();
    if (y.rows() > kMostKeptTargets) {
      for (Index s = 0; s < mu.size(); ++s)
        use(s, blas::product(X, Op::N, B.shifted(mu.segment(s, 1)).solve(y), Op::T));
      return;
    }
    const Dense at_shifts = blas::product(X, Op::N, a, Op::T);
    const Eigen::Map<const Dense> flat(at_shifts.data(), rows * y.rows(), for_means.shifts.size());
    for (const Span nodes : split(mu.size(), RidgeAxis::kMostNodes)) {
      const Dense xa = blas::product(flat, Op::N, for_means.weights.middleCols(nodes.start, nodes.size), Op::N);
      for (Index s = 0; s < nodes.size; ++s) use(nodes.start + s, Eigen::Map<const Dense>(&xa(0, s), rows, y.rows()));
    }
  }
};

double SliceMaker::footprint(const Samples& samples, const Job& job) {
  constexpr double kShifts = 64, kPanels = 10, kTables = 6;  // no fewer than a wide plane takes
  const double m = real(samples.m), block = real(block_size(samples.m)), k = real(samples.targets);
  const double tested = real(samples.X_test.rows()), cases = tested + (job.folds ? real(length(job.folds->parts)) : 0);
  const double kept = samples.targets <= kMostKeptTargets ? kShifts * k : k;
  return 2 * m * m + 2 * m * std::min(m, tested) +
         (TestGram::pays(tested, m) ? 5 * m * m + 6 * threads() * block * m : 0) +
         (3 * kept + 2 * kShifts * kBand) * m +
         (samples.classes > 0 ? kTables * ScoreTable::footprint(cases, k, kPanels) : 0) +
         threads() * (block * (3 * m + real(samples.X.cols()) + 2 * kept) + 2 * (128 + k) * m);
}

SliceMaker::SliceMaker(const DenseKernels& kernels, const Folds* folds, RidgeRange range)
    : kernels_(kernels), range_(range), blocks_(make_blocks(kernels.samples, folds)) {
  for (Index part = 0; folds != nullptr && part < length(folds->parts); ++part) {
    if (folds->parts[part].others > 0) least_share_ = std::min(least_share_, folds->parts[part].others);
  }
  for (const Block& block : blocks_) {
    first_case_.push_back(first_case_.back() + count_cases(block));
    if (block.kind != Block::Kind::fresh) continue;
    ++fresh_blocks_;
    if (kernels.two_kernels && first_case_.back() <= kernels.samples.distinct) kept_.emplace_back();
  }
  compressible_ =
      kernels.samples.targets <= kMostKeptTargets && TestGram::pays(real(first_case_[fresh_blocks_]), real(kernels.m));
}

SliceMaker::Work SliceMaker::reduce(const SliceOrder& order, Dense A) const {
  const Weights weights({order.r, 0});
  if (A.size() == 0) A = allocate(kernels_.m, kernels_.m);
  kernels_.assemble<double>(weights, A);
  Band B(std::move(A));
  // Leaving out a heavy row of a repeated group can shrink the least eigenvalue to the share of the others.
  const double margin = 4 / least_share_, rounding = kernels_.constants.rounding * weights.w.maxCoeff();
  const RidgeAxis axis = choose_axis(B, range_, margin, 100 * rounding);
  Spectrum spectrum{(axis.from_zero() ? margin : -0.25) * std::pow(RidgeAxis::kRatio, axis.low()), B.bound(),
                    kBand * kEps * B.typical_entry()};
  for (const double factor : {4, 2}) {  // a closer bound saves shifts
    if (axis.from_zero() && B.definite(-factor * spectrum.least)) spectrum.least *= factor;
  }
  Dense y = kernels_.y;
  B.rotate(y);
  const Column mu = axis.nodes();
  Work work{{order.r, order.holdouts, axis, {}, {}, {}}, std::move(B), mu, spectrum, std::move(y),
            Dense::Zero(kFunctions, mu.size())};
  if (order.scored) work.scores = std::make_shared<ScoreTable>(order.r, axis, first_case_.back(), work.y.rows());
  return work;
}

void SliceMaker::choose_shifts(Work& work) const {
  // Errors count against the variances and the residuals, which generalised cross-validation foretells for each μ.
  // Slopes in r and μ amplify those of the forms, which cancel against K(x̂, x̂) or, for a row that training saw, μ.
  constexpr double kMeanSafety = 10, kSlopeGain = 30;
  const Constants& constants = kernels_.constants;
  const auto function = [&](Function row) { return work.values.row(row).transpose().array(); };
  const Eigen::ArrayXd gain2 = (constants.m / function(kTraceQ)).square();
  const Eigen::ArrayXd residual2 = gain2 * function(kNormOfA) / (constants.total * constants.y_power);
  const bool seen = first_case_[fresh_blocks_] < kernels_.samples.X_test.rows();
  const Eigen::ArrayXd theta =
      gain2 * function(kTraceQAQ) / (constants.trace + (seen ? constants.m : 0) * work.mu.array());
  work.for_forms = {work.mu, work.spectrum,
                    range_.rtol * theta / (kernels_.two_kernels ? square(kSlopeGain) : kSlopeGain)};
  work.for_means = {work.mu, work.spectrum, range_.rtol * residual2.sqrt() / kMeanSafety};
  work.shifted = work.B.shifted(work.for_forms.shifts);
  if (!blocks_.empty() && blocks_.back().kind == Block::Kind::bundled) work.at_nodes = work.B.shifted(work.mu);
  if (work.y.rows() > kMostKeptTargets) return;
  work.a = work.B.shifted(work.for_means.shifts).solve(work.y);
  allow_single(work, residual2.minCoeff());
}

void SliceMaker::allow_single(Work& work, double residual2) const {
  // A mean is off by about ε √m/2 times the size of its terms, and its square error by twice that times its residual.
  // With this gain, the bound was 15 to 60 times the error measured.
  constexpr double kGain = 3, kEpsilon = 0x1p-24;
  constexpr double kWidestPower = 1e20;  // of y, and its inverse, well within single precision's range
  constexpr Index kFewestTargets = 8;    // with fewer, the products are too small a part of the work
  const Index k = work.y.rows();
  const double power = kernels_.constants.y_power, entries = real(kernels_.samples.X_test.rows() * k);
  const double limit = power * residual2 * entries * square(range_.rtol / (kGain * kEpsilon)) / real(kernels_.m);
  if (work.scores || k < kFewestTargets || !(limit > power) || power > kWidestPower || power < 1 / kWidestPower) return;
  work.single_limit = limit;
  work.a_single = work.a.cast<float>();
  work.a_peaks.setZero(kernels_.m);
  for (const Span shift : split(work.a.rows(), k)) {
    work.a_peaks = work.a_peaks.cwiseMax(work.a.middleRows(shift.start, k).colwise().squaredNorm() / real(k));
  }
}

void SliceMaker::score_training(Work& work) const {
  // Subtracting what a kernel κI would give keeps the digits of the potentials at a large μ.
  const double kappa = std::max(kernels_.constants.trace / real(std::max<Index>(kernels_.m, 1)), kEps);
  const Index k = work.y.rows();
  const Dense departure = kappa * work.y - work.B.multiply(work.y);
  const Eigen::RowVectorXd over = (work.mu.array() + kappa).inverse();
  work.values.topRows<4>() = work.B.traces(work.mu, kappa);
  work.values.row(kTraceQQ) = -work.slice.axis.derivative(work.values.row(kTraceQ));
  work.values.middleRows<3>(kYQY) = work.B.sums(work.y, departure, work.mu) / real(k);
  work.values.row(kYQY).array() *= over.array();
  if (!work.scores) return;

  Dense q = Dense::Zero(2 * k * k, work.mu.size());  // the same for each pair of targets
  parallel_for(split(k > 1 ? work.mu.size() : 0, kBand), [&](Span nodes) {
    const Dense a = work.B.shifted(work.mu.segment(nodes.start, nodes.size)).solve(work.y), aB = work.B.multiply(a);
    for (Index s = 0; s < nodes.size; ++s) {
      const auto own = a.middleRows(s * k, k);
      q.col(nodes.start + s) << blas::product(own, Op::N, aB.middleRows(s * k, k), Op::T).reshaped(),
          over(nodes.start + s) * blas::product(own, Op::N, departure, Op::T).reshaped();
    }
  });
  work.scores->q = work.slice.axis.coefficients(q);
}

Dense SliceMaker::score_block(const Work& work, Index b, const BlockKernels& block_kernels) const {
  const Samples& samples = kernels_.samples;
  const Block& block = blocks_[b];
  const Weights weights({work.slice.r, 0});
  Dense X = allocate(length(block.rows), kernels_.m);
  block_kernels.combine(weights, X);
  work.B.rotate(X);
  const Dense forms = block.kind == Block::Kind::bundled ? Dense() : work.forms(X);
  Column prior = Column::Zero(count_cases(block));
  if (block_kernels.diagonal.cos.size() > 0) prior += weights.w[kCos] * block_kernels.diagonal.cos;
  if (block_kernels.diagonal.sin.size() > 0) prior += weights.w[kSin] * block_kernels.diagonal.sin;

  const double tested = real(std::max<Index>(samples.X_test.rows(), 1));
  Dense shares(2, work.mu.size());  // kBias2 and kPotential
  if (block.kind == Block::Kind::fresh && work.single_serves(X)) {
    shares << work.rough_errors(X, samples.y_test(block.rows, Eigen::seqN(0, samples.targets))) / real(samples.targets),
        prior.sum() - forms.colwise().sum().array();
    return shares / tested;
  }

  const Index order = range_.order, tabled = work.scores ? prior.size() : 0;
  Dense means(tabled * samples.targets, order), potentials(tabled, order);
  Cases cases(tabled, samples.targets);
  work.for_each_node(X, [&](Index s, const ConstView& xa) {
    Score share;
    if (block.kind == Block::Kind::bundled) {
      Dense whitened = work.at_nodes.whiten(X, s);
      share = score_bundles(samples, block, work.mu(s), xa, whitened, false, cases);
    } else {
      share = score(samples, block, work.mu(s), forms.col(s), xa, cases);
    }
    shares.col(s) << share.bias2, prior.sum() / tested + share.potential;
    if (!work.scores) return;
    means.col(s % order) = cases.mean.reshaped();
    potentials.col(s % order) = prior + cases.potential;
    if ((s + 1) % order == 0) work.scores->fill(s / order, first_case_[b], means, potentials);
  });
  return shares;
}

bool SliceMaker::score_compressed(Work& work) {
  if (!gram_) gram_.emplace(kernels_, std::vector(blocks_.begin(), blocks_.begin() + fresh_blocks_));
  std::optional<CompressedRows> test = gram_->compress(Weights({work.slice.r, 0}));
  if (!test) return false;
  const Index k = work.y.rows();
  const Dense sums = sum_over(share(kernels_.m, 64, block_size(kernels_.m)), [&](Span rows) {
    const auto X = test->rows.middleRows(rows.start, rows.size);
    work.B.rotate(X);
    Dense own(2, work.mu.size());
    work.for_each_node(X, [&](Index s, const ConstView& xa) { own(0, s) = xa.squaredNorm(); });
    own.row(1) = work.forms(X).colwise().sum();
    return own;
  });
  work.B.rotate(test->yX);
  Dense cross(1, work.for_means.shifts.size());
  for (Index p = 0; p < cross.size(); ++p) cross(p) = row_dots(work.a.middleRows(p * k, k), test->yX).sum();
  cross = blas::product(cross, Op::N, work.for_means.weights, Op::N);

  using Row = Eigen::Array<double, 1, Eigen::Dynamic>;
  const Row mu = work.mu.transpose(), a2 = work.values.row(kNormOfA), t0 = work.values.row(kTraceQ);
  const Row bias2 = (sums.row(0).array() - 2 * cross.array() + test->y2) / real(k) - test->jitter * a2;
  const Row potential = test->prior - sums.row(1).array() + test->jitter * t0;
  // A Gram matrix squares the condition number, and the slopes in r amplify what that costs.
  constexpr double kValueGain = 4, kSlopeGain = 32;
  const Row theta = potential - mu * work.slice.axis.derivative(potential.matrix()).array();
  const Row error =
      (kValueGain * (test->rounding * a2 + kEps * test->y2 / real(k)) / bias2.max(0.0))
          .max(kSlopeGain * test->rounding * work.values.row(kTraceQQ).array().abs().sqrt() / theta.max(0.0));
  if (!(error <= range_.rtol || mu < range_.low).all()) return false;
  const double rows = real(kernels_.samples.X_test.rows());
  work.values.middleRows<2>(kTest) << bias2.matrix() / rows, potential.matrix() / rows;
  return true;
}

void SliceMaker::score_blocks(std::vector<Work>& works) {
  const auto wants = [&](const Work& work, Index b) {
    return work.slice.holdouts && (!work.compressed || b >= fresh_blocks_);
  };
  std::vector<std::vector<Dense>> shares(blocks_.size(), std::vector<Dense>(works.size()));
  parallel_for(length(blocks_), [&](Index b) {
    std::optional<BlockKernels> passing;
    std::optional<BlockKernels>& block_kernels = b < length(kept_) ? kept_[b] : passing;
    for (Index i = 0; i < length(works); ++i) {
      if (!wants(works[i], b)) continue;
      if (!block_kernels) block_kernels = kernels_.of(blocks_[b]);
      shares[b][i] = score_block(works[i], b, *block_kernels);
    }
  });
  for (Index b = 0; b < length(blocks_); ++b) {
    for (Index i = 0; i < length(works); ++i) {
      if (wants(works[i], b)) works[i].values.middleRows(blocks_[b].folds != nullptr ? kLoo : kTest, 2) += shares[b][i];
    }
  }
}

std::vector<Slice> SliceMaker::make(const std::vector<SliceOrder>& orders) {
  // One reduction to a core is fastest; with more cores than slices they take turns.
  std::vector<std::optional<Work>> reduced(orders.size());
  spare_.resize(std::max(spare_.size(), orders.size()));
  const Index together = threads() > length(orders) && kernels_.m >= Band::kLeastThreaded ? 1 : length(orders);
  for (const Span turn : split(length(orders), together)) {
    parallel_for(turn.size, [&](Index at) {
      const Index i = turn.start + at;
      Work& work = reduced[i].emplace(reduce(orders[i], std::move(spare_[i])));
      score_training(work);
      if (orders[i].holdouts) choose_shifts(work);
    });
  }
  spare_.erase(spare_.begin(), spare_.begin() + length(orders));
  std::vector<Work> works;
  for (std::optional<Work>& work : reduced) {
    if (work) works.push_back(std::move(*work));
  }
  for (Work& work : works) {
    if (compressible_ && work.slice.holdouts && !work.scores) compressible_ = work.compressed = score_compressed(work);
  }
  score_blocks(works);

  std::vector<Slice> slices;
  for (Index i = 0; i < length(works); ++i) {
    Work& work = works[i];
    Slice& slice = work.slice;
    for (const Index first : {kTest, kLoo}) {  // a potential Ψ has degree one in (w, μ), so θ = Ψ − μ ∂Ψ/∂μ
      const auto potential = work.values.row(first + kPotential);
      work.values.row(first + kZ2) = slice.axis.derivative(potential);
      work.values.row(first + kTheta) = potential - work.mu.transpose().cwiseProduct(work.values.row(first + kZ2));
    }
    slice.coefficients = slice.axis.coefficients(work.values);
    slice.scores = std::move(work.scores);
    if (orders[i].probes != nullptr) slice.check.emplace(*orders[i].probes, work.B, slice.r, slice.axis);
    spare_.push_back(work.B.release());
    slices.push_back(std::move(slice));
  }
  return slices;
}

}  // namespace rffcast
