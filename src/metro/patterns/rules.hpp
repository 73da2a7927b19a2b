#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "learn/c_means.hpp"
#include "learn/matrix.hpp"

namespace fareflow::metro {

struct RuleSettings {
  int window = 2;  ///< periods
  int patterns = 5;
  /// B follows A if it starts within this many periods of A's end.
  int within = 2;
  double min_confidence = 0.5;
  /// Rules between stations are sought among this many of the busiest.
  int linked_stations = 30;
  int rules_per_pair = 3;
  int sample_windows = 10'000;
};

/// A station's passengers as a row for each day and a column for each period, over their mean. Stations of
/// any size can then share patterns.
Matrix relative_series(Matrix passengers);

/// Clusters the windows of all series, none of which spans a night. Patterns come in order of their level.
CMeans fit_patterns(std::span<const Matrix> series, const RuleSettings& settings);

/// Such as `high_falling`.
std::string describe_pattern(std::span<const double> centre);

/// A station's memberships: a row for each pattern, and a column for each window that others follow on its
/// day.
struct PatternSeries {
  Matrix now;
  Matrix soon;  ///< the highest among the windows that follow
};

PatternSeries trace_patterns(const Matrix& series, const CMeans& patterns, const RuleSettings& settings);

/// "Pattern `first`, then soon pattern `then`" (Das, Lin, Mannila, Renganathan and Smyth).
struct Rule {
  int first;
  int then;
  double support;     ///< the sum of memberships in `first`
  double confidence;  ///< the share of that which `then` follows
  double prior;       ///< the share of all windows that `then` follows
  double j_measure;   ///< the information that `first` gives about `then`, in bits per window
};

/// The most informative rules from one station to another, or to itself, in which `first` makes `then`
/// likelier.
std::vector<Rule> best_rules(const PatternSeries& from, const PatternSeries& to,
                             const RuleSettings& settings);

struct StationRule {
  std::size_t from, to;  ///< places among the series
  Rule rule;
};

/// The best rules within each station, and between the first `linked_stations`; most informative first.
std::vector<StationRule> find_rules(std::span<const Matrix> series, const CMeans& patterns,
                                    const RuleSettings& settings);

}  // namespace fareflow::metro
