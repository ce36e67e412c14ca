#include "pilot/error_rates.hpp"

namespace rffcast {
namespace {

enum Entry : std::uint8_t { kX, kLogRate, kNoise };

constexpr Index kLevelsForSlope = 3;
// The line to the rate of chance counts like a measured step of this size in x. Smaller steps are mostly noise.
constexpr double kTellingStep = 0.1;
constexpr double kLeastSlope = 0.5, kLargestSlope = 5;
constexpr double kFlattening = 0.75;  // of the slope past the pilot, as the rows that stay wrong are ever harder ones
constexpr double kSlopeDoubt = 0.35;  // relative
constexpr double kStandardErrors = 2;

}  // namespace

ErrorRates::ErrorRates(const Pilot& pilot, const Samples& samples)
    : baseline_(samples.y_power + 1e-300), least_(1 / pilot.judges), chance_(1 - 1 / real(samples.classes)) {
  const auto best = [&](const Level& level) {
    const Index l = least_at(level.mse.error);
    return knot(level, l, level.mse.error(l));
  };
  const Knot top = best(pilot.levels.front());
  const Knot bottom = best(pilot.levels[std::min(kLevelsForSlope, length(pilot.levels)) - 1]);
  const Knot step = bottom - top;
  const double to_chance = (top[kLogRate] - std::log(chance_)) / top[kX], prior = square(kTellingStep);
  slope_ = std::clamp((step[kX] * step[kLogRate] + prior * to_chance) / (square(step[kX]) + prior), kLeastSlope,
                      kLargestSlope);
}

ErrorRates::Knot ErrorRates::knot(const Level& level, Index l, double mse) const {
  const double rate = (std::isnan(level.rate.error(l)) ? chance_ : level.rate.error(l)) + least_;
  const double luck = std::sqrt(least_ / rate / real(level.draws));  // if each draw had its own wrong rows
  return {x(mse), std::log(rate), std::hypot(level.rate.sampling(l) / rate, luck / 2)};
}

Bounded ErrorRates::at(const Knot& near, const Bounded& mse) const {
  const double step = kFlattening * slope_ * (x(mse.value) - near[kX]), measured = std::exp(near[kLogRate]);
  const double rate = std::clamp(std::min(measured * std::exp(step), std::max(measured, chance_)) - least_, 0.0, 1.0);
  const double doubt = std::hypot(kSlopeDoubt * step, kStandardErrors * near[kNoise]);
  return Bounded::rate_around(rate, least_, std::hypot(doubt, slope_ * (x(mse.value) - x(mse.low))),
                              std::hypot(doubt, slope_ * (x(mse.high) - x(mse.value))));
}

}  // namespace rffcast
