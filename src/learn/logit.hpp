#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "learn/matrix.hpp"

namespace fareflow {

/// Sets of alternatives, and what was chosen from each.
struct Choices {
  Matrix features;                ///< a row per alternative
  std::vector<double> chosen;     ///< how often each alternative was chosen; need not be whole
  std::vector<std::size_t> ends;  ///< one past the last row of each set
};

/// The weights of a conditional logit: an alternative's chance grows with exp(weights . features).
/// Each weight has a normal prior with the given mean and precision, so few choices, or none, will do.
std::vector<double> fit_logit(const Choices& choices, std::span<const double> prior, double precision);
/// Takes at most `steps` from `start` towards fit_logit's answer, for use inside an EM loop.
std::vector<double> refine_logit(const Choices& choices, std::span<const double> prior, double precision,
                                 std::span<const double> start, int steps);

/// Turns utilities into chances that add up to 1. Returns the log of the sum of their exponentials.
double softmax(std::span<double> utilities);

}  // namespace fareflow
