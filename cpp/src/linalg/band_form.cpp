#include "linalg/band_form.hpp"

#include <cmath>

#include "linalg/blocked.hpp"

namespace rffcast {
namespace {

constexpr Index kHeldPanels = 8;     // more make the update of the rest faster, and each step slower
constexpr Index kLeastShare = 6000;  // entries of a matrix; fewer are quicker multiplied than handed to a thread

/// These columns of the lower triangle of the symmetric A add their part of Vt A to Yt.
/// Each entry is read once for both its places.
void add_columns(const ConstView& A, Span columns, const ConstView& Vt, double* Yt) {
  const Index n = A.rows(), stride = A.outerStride();
  simd::with_lanes([=, entries = A.data(), V = Vt.data()](auto lanes) RFFCAST_INLINE {
    using Vector = typename decltype(lanes)::Vector;
    constexpr Index kTile = lanes.kRegisters / 4;
    for (Index j = columns.start; j < columns.end(); j += kTile) {
      const Index width = std::min(kTile, n - j);
      const double* a = entries + j * stride;
      for (Index lane = 0; lane < kBand; lane += lanes.kWidth) {
        std::array<Vector, kTile> own, sums;
        RFFCAST_UNROLL
        for (Index c = 0; c < kTile; ++c) own[c] = sums[c] = Vector{};
        RFFCAST_UNROLL
        for (Index c = 0; c < kTile; ++c) {
          if (c >= width) break;
          simd::load(own[c], V + (j + c) * kBand + lane);
          sums[c] += a[c * stride + j + c] * own[c];
          RFFCAST_UNROLL
          for (Index k = 0; k < c; ++k) {
            sums[k] += a[k * stride + j + c] * own[c];
            sums[c] += a[k * stride + j + c] * own[k];
          }
        }
        for (Index i = j + kTile; i < n; ++i) {
          __builtin_prefetch(a + (i % kTile) * stride + i + 192);
          Vector v, y;
          simd::load(v, V + i * kBand + lane);
          simd::load(y, Yt + i * kBand + lane);
          RFFCAST_UNROLL
          for (Index c = 0; c < kTile; ++c) {
            y += a[c * stride + i] * own[c];
            sums[c] += a[c * stride + i] * v;
          }
          simd::store(y, Yt + i * kBand + lane);
        }
        RFFCAST_UNROLL
        for (Index c = 0; c < kTile; ++c) {
          if (c >= width) break;
          Vector y;
          simd::load(y, Yt + (j + c) * kBand + lane);
          y += sums[c];
          simd::store(y, Yt + (j + c) * kBand + lane);
        }
      }
    }
  });
}

void copy_band(const Dense& A, Span columns, Dense& band) {
  for (Index j = columns.start; j < columns.end(); ++j) {
    const Index count = std::min(kBand + 1, A.rows() - j);
    band.col(j).head(count) = A.col(j).segment(j, count);
  }
}

/// The updates −V Wᵀ − W Vᵀ = −L Rᵀ of a few panels, held back so that the rest of the matrix gets them in one product.
/// Every argument stands for the last rows of the matrix.
class Updates {
 public:
  explicit Updates(Index order) : left_(order, 2 * kBand * kHeldPanels), right_(order, left_.cols()) {}

  [[nodiscard]] bool full() const { return count_ == left_.cols(); }

  /// Updates the first columns of a square that ends the matrix, on and below the diagonal at least.
  void apply(View columns) const {
    constexpr Index kWide = 192, kNarrow = 48;  // narrow products are slower, but waste less above the diagonal
    if (count_ == 0) return;
    const auto L = last(left_, columns.rows()), R = last(right_, columns.rows());
    const auto update = [&](Span rows, Span cols) {
      blas::gemm(-1, L.middleRows(rows.start, rows.size), Op::N, R.middleRows(cols.start, cols.size), Op::T, 1,
                 columns.block(rows.start, cols.start, rows.size, cols.size));
    };
    if (columns.cols() <= kBand) {
      parallel_for(shares(columns.rows()), [&](Span rows) { update(rows, {0, columns.cols()}); });
      return;
    }
    const Index width = std::clamp(columns.cols() / (kNarrow * 4 * threads()) * kNarrow, kNarrow, kWide);
    parallel_for(split(columns.cols(), width), [&](Span wide) {
      for (Span narrow : split(wide.size, kNarrow)) {
        narrow.start += wide.start;
        update({narrow.start, wide.end() - narrow.start}, narrow);
      }
      update({wide.end(), columns.rows() - wide.end()}, wide);
    });
  }

  void forget() { count_ = 0; }

  /// Holds back what I − V C Vᵀ does on both sides of A − L Rᵀ, from the lower triangle of A.
  /// With Y = (A − L Rᵀ) V C, that is W = Y − V (Cᵀ Vᵀ Y)/2.
  void add(const ConstView& Vt, const ConstView& C, const ConstView& A) {
    const Index n = A.rows(), count = std::clamp<Index>(n * n / 2 / kLeastShare, 1, threads());
    const auto edge = [&](Index part) {  // of columns that hold equal shares of the triangle
      return std::min(n, padded(std::lround(real(n) * (1 - std::sqrt(1 - real(part) / real(count))))));
    };
    const auto L = last(left_, n), R = last(right_, n);
    Dense parts(kBand, count * n), weights(kBand, count * count_);
    parallel_for(count, [&](Index part) {
      const Index first = edge(part), from = part * n / count, rows = (part + 1) * n / count - from;
      parts.middleCols(part * n, n).setZero();
      add_columns(A, {first, edge(part + 1) - first}, Vt, &parts(0, part * n));
      blas::gemm(1, Vt.middleCols(from, rows), Op::N, L.middleRows(from, rows), Op::N, 0,
                 weights.middleCols(part * count_, count_));
    });
    for (Index part = 1; part < count; ++part) weights.leftCols(count_) += weights.middleCols(part * count_, count_);

    const std::vector<Span> spans = shares(n);
    const auto slot = [&](Dense& side, Index half, Span rows) {
      return side.middleCols<kBand>(count_ + half * kBand).bottomRows(n).middleRows(rows.start, rows.size);
    };
    Dense middle = sum_over(spans, [&](Span rows) {
      auto sum = parts.middleCols(rows.start, rows.size);
      for (Index part = 1; part < count; ++part) sum += parts.middleCols(part * n + rows.start, rows.size);
      blas::gemm(-1, weights.leftCols(count_), Op::N, R.middleRows(rows.start, rows.size), Op::T, 1, sum);
      blas::gemm(1, sum, Op::T, C, Op::N, 0, slot(left_, 1, rows));
      return blas::product(Vt.middleCols(rows.start, rows.size), Op::N, slot(left_, 1, rows), Op::N);
    });
    middle = blas::product(C, Op::T, middle, Op::N);
    parallel_for(spans, [&](Span rows) {
      slot(right_, 1, rows) = slot(left_, 0, rows) = Vt.topRows<kBand>().middleCols(rows.start, rows.size).transpose();
      blas::gemm(-0.5, slot(left_, 0, rows), Op::N, middle, Op::N, 1, slot(left_, 1, rows));
      slot(right_, 0, rows) = slot(left_, 1, rows);
    });
    count_ += 2 * kBand;
  }

 private:
  [[nodiscard]] ConstView last(const Dense& side, Index rows) const { return side.bottomLeftCorner(rows, count_); }
  [[nodiscard]] std::vector<Span> shares(Index rows) const {
    return share(rows, 2 * kLeastShare / (count_ + kBand), 1024);
  }

  Dense left_, right_;
  Index count_ = 0;
};

}  // namespace

void BandForm::add_panel() {
  const Index j = length(C_) * kBand;
  auto columns = A_.middleCols<kBand>(j).bottomRows(A_.rows() - j - kBand);
  const int rows = blas::narrow(columns.rows()), width = kBand, lda = blas::leading(A_);
  Eigen::Matrix<double, kBand, 1> tau = Eigen::Matrix<double, kBand, 1>::Zero(), work;
  int info = 0;
  blas::call(lapack().geqrf, &rows, &width, columns.data(), &lda, tau.data(), work.data(), &width, &info);
  copy_band(A_, {j, kBand}, band);
  Eigen::Matrix<double, kBand, Eigen::Dynamic> vectors = columns.transpose();
  for (Index k = 0; k < std::min<Index>(kBand, rows); ++k) vectors.col(k).tail(kBand - k).setZero()(0) = 1;
  std::copy_n(vectors.data(), vectors.size(), &A_(0, j));
  const Square overlaps = blas::product(vectors, Op::N, vectors, Op::T);
  Square& C = C_.emplace_back(Square::Zero());
  for (Index k = 0; k < kBand; ++k) {
    C.col(k) = -tau(k) * (C * overlaps.col(k));
    C(k, k) = tau(k);
  }
}

BandForm::BandForm(Dense A) : band(Dense::Zero(kBand + 1, A.rows())), A_(std::move(A)) {
  const Index n = A_.rows();
  Updates updates(n);
  Index j = 0;
  for (; n - j > kBand + 1; j += kBand) {
    updates.apply(A_.block(j, j, n - j, kBand));
    add_panel();
    const auto V = Vt(j / kBand);
    const auto rest = A_.bottomRightCorner(V.cols(), V.cols());
    updates.add(V, C_.back(), rest);
    if (!updates.full()) continue;
    updates.apply(rest);
    updates.forget();
  }
  updates.apply(A_.bottomRightCorner(n - j, n - j));
  copy_band(A_, {j, n - j}, band);
}

void BandForm::rotate(Strip& X, bool back) const {
  const Index last = length(C_) - 1;
  for (Index step = 0; step <= last; ++step) {
    const Index panel = back ? last - step : step, count = Vt(panel).cols();
    const Square C = back ? Square(C_[panel].transpose()) : C_[panel];
    double* const first = X.data() + (band.cols() - count) * Strip::kRows;
    const auto next = Vt(std::clamp<Index>(back ? panel - 1 : panel + 1, 0, last));
    simd::with_lanes([=, V = Vt(panel).data(), ahead = next.data(), most = next.cols() - 1,
                      &C](auto lanes) RFFCAST_INLINE {
      using Vector = typename decltype(lanes)::Vector;
      constexpr Index kTogether = Strip::kTogether<decltype(lanes)>, kWidth = lanes.kWidth;
      for (double* x = first; x < first + Strip::kRows; x += kTogether * kWidth) {
        // sums[k] += (column j of `columns`) · weights[j][k], for each j
        std::array<std::array<Vector, kTogether>, kBand> sums;
        const auto multiply = [&](const double* columns, Index stride, Index size, const auto& weight) RFFCAST_INLINE {
          RFFCAST_UNROLL
          for (Index at = 0; at < kBand * kTogether; ++at) sums[at / kTogether][at % kTogether] = Vector{};
          for (Index j = 0; j < size; ++j) {
            std::array<Vector, kTogether> column;
            RFFCAST_UNROLL
            for (Index v = 0; v < kTogether; ++v) simd::load(column[v], columns + j * stride + v * kWidth);
            RFFCAST_UNROLL
            for (Index at = 0; at < kBand * kTogether; ++at) {
              sums[at / kTogether][at % kTogether] += weight(j, at / kTogether) * column[at % kTogether];
            }
          }
        };
        multiply(x, Strip::kRows, count, [&](Index j, Index k) RFFCAST_INLINE { return V[j * kBand + k]; });
        alignas(64) std::array<double, kBand * kTogether * kWidth> XV;
        RFFCAST_UNROLL
        for (Index at = 0; at < kBand * kTogether; ++at)
          simd::store(sums[at / kTogether][at % kTogether], &XV[at * kWidth]);
        multiply(XV.data(), kTogether * kWidth, kBand,
                 [&](Index j, Index k) RFFCAST_INLINE { return C.data()[k * kBand + j]; });
        for (Index j = count - 1; j >= 0; --j) {  // backwards, as the last columns are still in the nearest cache
          __builtin_prefetch(ahead + std::min(j, most) * kBand, 0, 2);
          std::array<Vector, kTogether> column;
          RFFCAST_UNROLL
          for (Index v = 0; v < kTogether; ++v) simd::load(column[v], x + j * Strip::kRows + v * kWidth);
          RFFCAST_UNROLL
          for (Index at = 0; at < kBand * kTogether; ++at) {
            column[at % kTogether] -= V[j * kBand + at / kTogether] * sums[at / kTogether][at % kTogether];
          }
          RFFCAST_UNROLL
          for (Index v = 0; v < kTogether; ++v) simd::store(column[v], x + j * Strip::kRows + v * kWidth);
        }
      }
    });
  }
}

}  // namespace rffcast
