// The fields of a Forecast by name, for the code that treats them all alike: filling them, and the bindings.
#pragma once

#include <array>
#include <cstdint>

#include "engines/engine.hpp"

namespace rffcast {

/// When a field applies.
enum class Needs : std::uint8_t { nothing, test_set, loo, check, test_classes, loo_classes };

struct ForecastField {
  const char* name;
  Matrix Forecast::*member;
  Needs needs;
  double (*value)(const Solution& solution);
};

#define RFFCAST_FIELD(name, needs, value)                                                   \
  ForecastField {                                                                           \
#name, &Forecast::name, Needs::needs, [](const Solution& s) -> double { return value; } \
  }

inline const std::array kForecastFields{
    RFFCAST_FIELD(train_mse, nothing, s.outcome.train),
    RFFCAST_FIELD(test_mse, test_set, s.outcome.test_bias2 + s.outcome.test_variance),
    RFFCAST_FIELD(test_bias2, test_set, s.outcome.test_bias2),
    RFFCAST_FIELD(test_variance, test_set, s.outcome.test_variance),
    RFFCAST_FIELD(loo_mse, loo, s.outcome.loo_bias2 + s.outcome.loo_variance),
    RFFCAST_FIELD(test_error_rate, test_classes, s.outcome.test_error_rate),
    RFFCAST_FIELD(loo_error_rate, loo_classes, s.outcome.loo_error_rate),
    RFFCAST_FIELD(delta_cos, nothing, s.outcome.delta[kCos]),
    RFFCAST_FIELD(delta_sin, nothing, s.outcome.delta[kSin]),
    RFFCAST_FIELD(lam_delta_cos, nothing, s.outcome.lam_delta[kCos]),
    RFFCAST_FIELD(lam_delta_sin, nothing, s.outcome.lam_delta[kSin]),
    RFFCAST_FIELD(det_omega_inv, nothing, s.outcome.det_omega_inv),
    RFFCAST_FIELD(effective_ridge, nothing, s.outcome.effective_ridge),
    RFFCAST_FIELD(numerical_error, nothing, s.outcome.numerical_error),
    RFFCAST_FIELD(dispersion, check, s.verdict.dispersion),
    RFFCAST_FIELD(drift, check, s.verdict.drift),
};

#undef RFFCAST_FIELD

}  // namespace rffcast
