#include "data/basis.hpp"

#include <utility>

#include "linalg/blocked.hpp"

namespace rffcast {

Basis::Basis(const Column& root_weights, bool intercept) : count_(root_weights.size()) {
  if (!intercept) return;
  v_ = root_weights.normalized();
  v_(count_ - 1) += 1;
  v_ /= std::sqrt(v_(count_ - 1));
}

void Basis::reflect(Dense& X) const {
  const Column Xv = X * v_;
  X.noalias() -= Xv * v_.transpose();
}

Dense Basis::project(Dense X) const {
  if (v_.size() == 0) return X;
  reflect(X);
  X.conservativeResize(Eigen::NoChange, count_ - 1);
  return X;
}

Dense Basis::expand(const ConstView& X) const {
  if (v_.size() == 0) return X;
  Dense full(X.rows(), count_);
  full.leftCols(count_ - 1) = X;
  full.rightCols(1).setZero();
  reflect(full);
  return full;
}

Dense Basis::rows(const Indices& which) const {
  Dense units = allocate(length(which), count_);
  units.setZero();
  for (Index i = 0; i < units.rows(); ++i) units(i, which[i]) = 1;
  return project(std::move(units));
}

void Basis::project_both_sides(Dense& K) const {
  if (v_.size() == 0) return;
  // H K H = K − v zᵀ − z vᵀ
  Column z = K.selfadjointView<Eigen::Lower>() * v_;
  z -= v_.dot(z) / 2 * v_;
  for_each_column(
      count_, [&](Index j) { K.col(j).tail(count_ - j) -= z(j) * v_.tail(count_ - j) + v_(j) * z.tail(count_ - j); });
}

}  // namespace rffcast
