// The two axes of a call, checked and spelled out in both unit systems.
#pragma once

#include <array>

#include "rffcast/results.hpp"

namespace rffcast {

template <class Result>
struct Field {
  const char* name;
  Matrix Result::*member;
};

inline constexpr std::array<Field<Grid>, 4> kGridFields{
    {{"N", &Grid::N}, {"n_components", &Grid::n_components}, {"lam", &Grid::lam}, {"alpha", &Grid::alpha}}};
inline constexpr std::array<Field<Errors>, 5> kErrorFields{{{"train_mse", &Errors::train_mse},
                                                            {"test_mse", &Errors::test_mse},
                                                            {"loo_mse", &Errors::loo_mse},
                                                            {"test_error_rate", &Errors::test_error_rate},
                                                            {"loo_error_rate", &Errors::loo_error_rate}}};
inline constexpr std::array<Field<Estimate>, 7> kEstimateFields{{{"mse", &Estimate::mse},
                                                                 {"mse_low", &Estimate::mse_low},
                                                                 {"mse_high", &Estimate::mse_high},
                                                                 {"train_mse", &Estimate::train_mse},
                                                                 {"error_rate", &Estimate::error_rate},
                                                                 {"error_rate_low", &Estimate::error_rate_low},
                                                                 {"error_rate_high", &Estimate::error_rate_high}}};

/// n is the number of rows as given. `fields` is how many numbers the caller will keep for each point.
Grid make_grid(const Sizes& sizes, const Penalties& penalties, Index n, double fields);

}  // namespace rffcast
