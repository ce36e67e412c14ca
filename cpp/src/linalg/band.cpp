#include "linalg/band.hpp"

#include <array>
#include <cmath>

namespace rffcast {
namespace {

constexpr Index kEntries = kBand + 1;  // of a column of a band or of its factor
constexpr Index kTaskShifts = 8;       // they fill the widest register

/// The first terms of a Taylor series in μ, for one shift in each lane.
template <class Vector, int Terms>
struct Series {
  std::array<Vector, Terms> terms{};

  RFFCAST_INLINE void subtract_product(const Series& a, const Series& b) {
    RFFCAST_UNROLL
    for (int k = 0; k < Terms; ++k) {
      RFFCAST_UNROLL
      for (int i = 0; i <= k; ++i) terms[k] -= a.terms[i] * b.terms[k - i];
    }
  }

  /// Becomes a/b, given 1/b at the shifts themselves.
  RFFCAST_INLINE void divide(const Series& a, const Series& b, const Vector& inverse) {
    RFFCAST_UNROLL
    for (int k = 0; k < Terms; ++k) {
      Vector rest = a.terms[k];
      RFFCAST_UNROLL
      for (int i = 0; i < k; ++i) rest -= terms[i] * b.terms[k - i];
      terms[k] = rest * inverse;
    }
  }
};

/// Factors B + μ for a register's worth of shifts at a time. For each column it calls visit(shifts, j, mu, u, inverse,
/// L), where the pivot is u + μ, and L[k] is L(j + k, j). Spare lanes repeat the last shift.
template <int Terms, class Visit>
void eliminate(const Dense& band, const Column& shifts, const Visit& visit) {
  constexpr Index kLeastThreaded = 256;  // the order from which a task is worth a thread
  const Index m = band.cols();
  parallel_for(split(shifts.size(), m < kLeastThreaded ? shifts.size() : kTaskShifts), [&](Span task) {
    simd::with_lanes([&](auto lanes) RFFCAST_INLINE {
      using Vector = typename decltype(lanes)::Vector;
      using Entry = Series<Vector, Terms>;
      for (Index first = task.start; first < task.end(); first += lanes.kWidth) {
        const Span span{first, std::min<Index>(lanes.kWidth, task.end() - first)};
        Vector mu{};
        for (Index lane = 0; lane < lanes.kWidth; ++lane) mu[lane] = shifts(std::min(first + lane, span.end() - 1));
        std::array<std::array<Entry, kEntries>, kBand> ahead{};  // what elimination has added to the next columns
        for (Index j = 0; j < m; ++j) {
          std::array<Entry, kEntries> column = std::exchange(ahead[j % kBand], {}), L;
          RFFCAST_UNROLL
          for (Index k = 0; k < kEntries; ++k) column[k].terms[0] += band(k, j);
          Entry pivot = column[0];
          if constexpr (Terms > 1) pivot.terms[1] += 1;
          const Vector inverse = 1 / (pivot.terms[0] + mu);
          RFFCAST_UNROLL
          for (Index k = 1; k < kEntries; ++k) L[k].divide(column[k], pivot, inverse);
          RFFCAST_UNROLL
          for (Index k = 1; k < kEntries; ++k) {
            RFFCAST_UNROLL
            for (Index i = k; i < kEntries; ++i) ahead[(j + k) % kBand][i - k].subtract_product(L[i], column[k]);
          }
          visit(span, j, mu, column[0].terms, inverse, L);
        }
      }
    });
  });
}

/// Solves with L for the rows of a strip, or with Lᵀ if `Back`. For each column j and each register's worth of its rows
/// it calls use(j, row, entries of the solution). The next column does not read the strip's earlier ones.
template <bool Back, class Lanes, class Use>
RFFCAST_INLINE inline void substitute(Lanes lanes, const double* strip, Index rows, Index m, const double* factor,
                                      const Use& use) {
  using Vector = typename Lanes::Vector;
  constexpr Index kTogether = Strip::kTogether<Lanes>;
  for (Index row = 0; row < rows; row += kTogether * lanes.kWidth) {
    std::array<std::array<Vector, kTogether>, kBand> last;  // the solution's last columns, as a ring
    RFFCAST_UNROLL
    for (Index at = 0; at < kBand * kTogether; ++at) last[at / kTogether][at % kTogether] = Vector{};
    for (Index done = 0; done < padded(m); done += kBand) {
      RFFCAST_UNROLL
      for (Index step = 0; step < kBand; ++step) {
        const Index j = Back ? padded(m) - 1 - done - step : done + step;
        std::array<Vector, kTogether> z;
        RFFCAST_UNROLL
        for (Index v = 0; v < kTogether; ++v) simd::load(z[v], strip + j * Strip::kRows + row + v * lanes.kWidth);
        RFFCAST_UNROLL
        for (Index k = kBand; k > 0; --k) {  // the newest comes last, so that little waits for it
          const double l = factor[(Back ? j : j - k) * kEntries + k];
          RFFCAST_UNROLL
          for (Index v = 0; v < kTogether; ++v) z[v] -= l * last[(step + kBand - k) % kBand][v];
        }
        RFFCAST_UNROLL
        for (Index v = 0; v < kTogether; ++v) use(j, row, v, last[step][v] = z[v]);
      }
    }
  }
}

/// to = `from` L⁻ᵀ, or `from` L⁻¹ if `Back`, with each column j times scale(j). The two may be one strip.
template <bool Back, class Scale>
void substitute(Strip& from, Strip& to, Index rows, Index m, const double* factor, const Scale& scale) {
  simd::with_lanes([=, in = from.data(), out = to.data()](auto lanes) RFFCAST_INLINE {
    substitute<Back>(lanes, in, rows, m, factor, [&](Index j, Index row, Index v, const auto& z) RFFCAST_INLINE {
      simd::store(scale(j) * z, out + j * Strip::kRows + row + v * lanes.kWidth);
    });
  });
}

}  // namespace

ShiftedBand::ShiftedBand(const Dense& band, const Column& shifts)
    : factors_(allocate((kBand + padded(band.cols())) * kEntries, shifts.size())) {
  factors_.topRows(kBand * kEntries).setZero();
  factors_.bottomRows((padded(band.cols()) - band.cols()) * kEntries).setZero();
  eliminate<1>(band, shifts,
               [&](Span span, Index j, const auto&, const auto&, const auto& inverse, const auto& L) RFFCAST_INLINE {
                 for (Index lane = 0; lane < span.size; ++lane) {
                   double* out = &factors_((kBand + j) * kEntries, span.start + lane);
                   out[0] = inverse[lane];
                   for (Index k = 1; k < kEntries; ++k) out[k] = L[k].terms[0][lane];
                 }
               });
}

Dense ShiftedBand::forms(const ConstView& X) const {
  Dense result(X.rows(), count());
  for_each_strip(X, [&](Strip& strip, Span rows) {
    for (Index shift = 0; shift < count(); ++shift) {
      std::array<double, Strip::kRows> sums{};
      simd::with_lanes([&, L = factor(shift), m = X.cols()](auto lanes) RFFCAST_INLINE {
        constexpr Index kTogether = Strip::kTogether<decltype(lanes)>, kRows = kTogether * lanes.kWidth;
        for (Index row = 0; row < rows.size; row += kRows) {
          std::array<typename decltype(lanes)::Vector, kTogether> sum{};
          substitute<false>(lanes, strip.data() + row, kRows, m, L,
                            [&](Index j, Index, Index v, const auto& z)
                                RFFCAST_INLINE { sum[v] += L[j * kEntries] * z * z; });
          RFFCAST_UNROLL
          for (Index v = 0; v < kTogether; ++v) simd::store(sum[v], &sums[row + v * lanes.kWidth]);
        }
      });
      std::copy_n(sums.begin(), rows.size, &result(rows.start, shift));
    }
  });
  return result;
}

void ShiftedBand::solve(Strip& from, Strip& to, Index rows, Index m, Index shift) const {
  const double* L = factor(shift);
  substitute<false>(from, to, rows, m, L, [=](Index j) RFFCAST_INLINE { return L[j * kEntries]; });
  substitute<true>(to, to, rows, m, L, [](Index) RFFCAST_INLINE { return 1.0; });
}

Dense ShiftedBand::solve(const ConstView& X) const {
  const Index m = X.cols();
  Dense Z = allocate(count() * X.rows(), m);
  parallel_for(share(count(), 1, count() + 1), [&](Span part) {
    for_each_strip(X, [&](Strip& strip, Span rows) {
      Strip solved(m);
      for (Index s = part.start; s < part.end(); ++s) {
        solve(strip, solved, rows.size, m, s);
        solved.write(Z.middleRows(s * X.rows() + rows.start, rows.size));
      }
    });
  });
  return Z;
}

Dense ShiftedBand::whiten(const ConstView& X, Index shift) const {
  const Index m = X.cols();
  const Column roots = Eigen::Map<const Column, 0, Eigen::InnerStride<kEntries>>(factor(shift), padded(m)).cwiseSqrt();
  Dense Z = allocate(X.rows(), m);
  for_each_strip(X, [&](Strip& strip, Span rows) {
    substitute<false>(strip, strip, rows.size, m, factor(shift),
                      [root = roots.data()](Index j) RFFCAST_INLINE { return root[j]; });
    strip.write(Z.middleRows(rows.start, rows.size));
  });
  return Z;
}

void Band::rotate(View X, bool back) const {
  for_each_strip(X, [&](Strip& strip, Span rows) {
    form_.rotate(strip, back);
    strip.write(X.middleRows(rows.start, rows.size));
  });
}

Dense Band::multiply(const ConstView& X) const {
  const Index m = X.cols();
  Dense Y = Dense::Zero(X.rows(), m);
  for (Index j = 0; j < m; ++j) {
    for (Index k = std::max<Index>(j - kBand, 0); k < std::min(j + kEntries, m); ++k) {
      Y.col(j) += form_.band(std::abs(j - k), std::min(j, k)) * X.col(k);
    }
  }
  return Y;
}

Eigen::Matrix3Xd Band::sums(const ConstView& X, const ConstView& Z, const Column& shifts) const {
  const Index m = X.cols();
  Eigen::Matrix3Xd result = Eigen::Matrix3Xd::Zero(3, shifts.size());
  parallel_for(split(shifts.size(), kTaskShifts), [&](Span task) {
    const ShiftedBand factors = shifted(shifts.segment(task.start, task.size));
    Strip x(m), z(m), solved(m + kBand);  // it runs on in zeros, as far as the last column of B does
    for (const Span rows : split(X.rows(), Strip::kRows)) {
      x.read(X.middleRows(rows.start, rows.size));
      z.read(Z.middleRows(rows.start, rows.size));
      for (Index s = 0; s < task.size; ++s) {
        factors.solve(x, solved, rows.size, m, s);
        simd::with_lanes([=, a = solved.data(), other = z.data(), band = form_.band.data(),
                          out = &result(0, task.start + s)](auto lanes) RFFCAST_INLINE {
          using Vector = typename decltype(lanes)::Vector;
          std::array<Vector, 3> sums{};
          for (Index j = 0; j < m; ++j) {
            for (Index at = j * Strip::kRows; at < j * Strip::kRows + rows.size; at += lanes.kWidth) {
              Vector own, entries, below{};
              RFFCAST_UNROLL
              for (Index k = 1; k < kEntries; ++k) {
                simd::load(entries, a + at + k * Strip::kRows);
                below += band[j * kEntries + k] * entries;
              }
              simd::load(own, a + at);
              simd::load(entries, other + at);
              sums[0] += own * entries;
              sums[1] += own * (band[j * kEntries] * own + 2 * below);
              sums[2] += own * own;
            }
          }
          for (Index at = 0; at < 3 * lanes.kWidth; ++at)
            out[at / lanes.kWidth] += sums[at / lanes.kWidth][at % lanes.kWidth];
        });
      }
    }
  });
  return result;
}

double Band::bound() const {
  const Index m = form_.band.cols();
  Eigen::RowVectorXd sums = form_.band.cwiseAbs().colwise().sum();
  for (Index k = 1; k < std::min(kEntries, m); ++k) sums.tail(m - k) += form_.band.row(k).head(m - k).cwiseAbs();
  return m > 0 ? sums.maxCoeff() : 0;
}

double Band::typical_entry() const {
  const Index rest = form_.band.cols() - form_.band.cols() / 8;
  return rest > 0 ? form_.band.row(0).tail(rest).cwiseAbs().mean() : 0;
}

// From the pivots u + μ of B + μ and their derivatives in μ. None of these sums cancels at a large μ.
Eigen::Matrix4Xd Band::traces(const Column& shifts, double kappa) const {
  // One logarithm serves kBand pivots. For each shift: the product of their ratios to κ + μ, the same less one, and
  // the sum of their distances from one.
  Eigen::Array3Xd group(3, shifts.size());
  Eigen::Matrix4Xd sums = Eigen::Matrix4Xd::Zero(4, shifts.size());
  const Index m = form_.band.cols();
  eliminate<3>(form_.band, shifts,
               [&](Span span, Index j, const auto& mu, const auto& u, const auto& inverse, const auto&) RFFCAST_INLINE {
                 const auto d = (u[0] - mu * u[1]) * inverse, t0 = (1 + u[1]) * inverse;
                 const auto t = 2 * mu * u[2] * inverse + d * t0;
                 const auto change = (u[0] - kappa) / (mu + kappa), ratio = (u[0] + mu) / (mu + kappa);
                 for (Index lane = 0; lane < span.size; ++lane) {
                   double *sum = &sums(0, span.start + lane), *own = &group(0, span.start + lane);
                   if (j % kBand == 0) own[0] = 1, own[1] = own[2] = 0;
                   own[0] *= ratio[lane];
                   own[1] += (1 + own[1]) * change[lane];
                   own[2] += std::abs(change[lane]);
                   if ((j + 1) % kBand == 0 || j + 1 == m)
                     sum[0] += own[2] < 0.5 ? std::log1p(own[1]) : std::log(own[0]);
                   sum[1] += d[lane];
                   sum[2] += t0[lane];
                   sum[3] += t[lane];
                 }
               });
  return sums;
}

bool Band::definite(double shift) const {
  bool positive = true;
  eliminate<1>(form_.band, Column::Constant(1, shift),
               [&](Span, Index, const auto& mu, const auto& u, const auto&, const auto&)
                   RFFCAST_INLINE { positive = positive && u[0][0] + mu[0] > 0; });
  return positive;
}

}  // namespace rffcast
