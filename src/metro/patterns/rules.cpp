#include "metro/patterns/rules.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "learn/statistics.hpp"

namespace fareflow::metro {
namespace {

std::size_t windows_per_day(const Matrix& series, const RuleSettings& settings) {
  return std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(series.columns()) - settings.window + 1, 0);
}

double bits(double posterior, double prior) {
  return posterior > 0 ? posterior * std::log2(posterior / prior) : 0;
}

}  // namespace

Matrix relative_series(Matrix passengers) {
  const double mean = sum(passengers.values()) / passengers.values().size();
  for (double& count : passengers.values()) count = mean > 0 ? count / mean : 0;
  return passengers;
}

CMeans fit_patterns(std::span<const Matrix> series, const RuleSettings& settings) {
  double total = 0;
  for (const Matrix& station : series) total += station.rows() * windows_per_day(station, settings);
  Random random(0, "windows", 0);
  Matrix windows;
  for (const Matrix& station : series) {
    for (std::size_t day = 0; day < station.rows(); ++day) {
      for (std::size_t start = 0; start < windows_per_day(station, settings); ++start) {
        if (random.chance(settings.sample_windows / total))
          windows.add_row(station.row(day).subspan(start, settings.window));
      }
    }
  }
  CMeans patterns = fuzzy_c_means(windows, settings.patterns, {.tolerance = 1e-3});
  std::vector<std::size_t> order = first_numbers(patterns.centres.rows());
  std::ranges::stable_sort(order, {},
                           [&](std::size_t pattern) { return sum(patterns.centres.row(pattern)); });
  patterns.centres = patterns.centres.select_rows(order);
  return patterns;
}

std::string describe_pattern(std::span<const double> centre) {
  constexpr double kNotable = 4.0 / 3;
  const auto word = [](double value, double base, const char* more, const char* same, const char* less) {
    if (value > base * kNotable) return more;
    return value * kNotable < base ? less : same;
  };
  return std::string(word(sum(centre), centre.size(), "high", "middling", "low")) + "_" +
         word(centre.back(), centre.front(), "rising", "steady", "falling");
}

PatternSeries trace_patterns(const Matrix& series, const CMeans& patterns, const RuleSettings& settings) {
  const std::size_t windows = windows_per_day(series, settings);
  const std::size_t followed = windows - std::min<std::size_t>(settings.window, windows);
  const std::size_t count = patterns.centres.rows();
  PatternSeries trace{Matrix(count, series.rows() * followed), Matrix(count, series.rows() * followed)};
  Matrix all_windows(series.rows() * windows, settings.window);
  for (std::size_t i = 0; i < all_windows.rows(); ++i)
    std::copy_n(&series.row(i / windows)[i % windows], settings.window, all_windows.row(i).begin());
  const Matrix all_memberships = patterns.predict(all_windows);
  for (std::size_t day = 0; day < series.rows(); ++day) {
    const auto memberships = [&](std::size_t start, std::size_t pattern) {
      return all_memberships(day * windows + start, pattern);
    };
    for (std::size_t start = 0; start < followed; ++start) {
      const std::size_t column = day * followed + start;
      // Windows that overlap would predict each other for no better reason than that.
      const std::size_t after = start + settings.window;
      for (std::size_t pattern = 0; pattern < count; ++pattern) {
        trace.now(pattern, column) = memberships(start, pattern);
        for (std::size_t later = after; later < std::min(after + settings.within, windows); ++later) {
          trace.soon(pattern, column) = std::max(trace.soon(pattern, column), memberships(later, pattern));
        }
      }
    }
  }
  return trace;
}

std::vector<Rule> best_rules(const PatternSeries& from, const PatternSeries& to,
                             const RuleSettings& settings) {
  const double windows = from.now.columns();
  std::vector<double> priors(to.soon.rows());
  for (std::size_t then = 0; then < priors.size(); ++then) priors[then] = sum(to.soon.row(then)) / windows;
  std::vector<Rule> rules;
  for (int first = 0; first < static_cast<int>(from.now.rows()); ++first) {
    const double support = sum(from.now.row(first));
    for (int then = 0; then < std::ssize(priors) && support > 0; ++then) {
      const double confidence = dot(from.now.row(first), to.soon.row(then)) / support;
      const double prior = priors[then];
      if (confidence <= prior || confidence < settings.min_confidence) continue;
      const double information = bits(confidence, prior) + bits(1 - confidence, 1 - prior);
      rules.push_back({first, then, support, confidence, prior, support / windows * information});
    }
  }
  std::ranges::stable_sort(rules, std::greater(), &Rule::j_measure);
  rules.resize(std::min<std::size_t>(rules.size(), settings.rules_per_pair));
  return rules;
}

std::vector<StationRule> find_rules(std::span<const Matrix> series, const CMeans& patterns,
                                    const RuleSettings& settings) {
  std::vector<StationRule> rules;
  const auto add = [&](std::size_t from, const PatternSeries& first, std::size_t to,
                       const PatternSeries& then) {
    for (const Rule& rule : best_rules(first, then, settings)) rules.push_back({from, to, rule});
  };
  std::vector<PatternSeries> linked;
  for (std::size_t i = 0; i < series.size(); ++i) {
    PatternSeries trace = trace_patterns(series[i], patterns, settings);
    add(i, trace, i, trace);
    if (std::ssize(linked) == settings.linked_stations) continue;
    for (std::size_t other = 0; other < linked.size(); ++other) {
      add(i, trace, other, linked[other]);
      add(other, linked[other], i, trace);
    }
    linked.push_back(std::move(trace));
  }
  std::ranges::stable_sort(rules, std::greater(),
                           [](const StationRule& found) { return found.rule.j_measure; });
  return rules;
}

}  // namespace fareflow::metro
