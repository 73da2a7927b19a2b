#include "network/estimates.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "learn/statistics.hpp"

namespace fareflow::network {
namespace {

/// run_seconds = stop_seconds + metres * seconds_per_metre
struct Pace {
  double stop_seconds;
  double seconds_per_metre;
};

/// By least squares; where that gives no sensible line, the default pace scaled to the known run times.
Pace learn_pace(std::span<const Section> sections, const GraphSettings& settings) {
  const Pace usual{settings.stop_seconds, 1 / settings.metres_per_second};
  double count = 0, metres = 0, seconds = 0, squares = 0, products = 0;
  for (const Section& s : sections) {
    if (std::isnan(s.metres) || std::isnan(s.run_seconds)) continue;
    count += 1;
    metres += s.metres;
    seconds += s.run_seconds;
    squares += s.metres * s.metres;
    products += s.metres * s.run_seconds;
  }
  if (count == 0) return usual;
  const double spread = squares - metres * metres / count;
  if (spread > count) {
    const double slope = (products - metres * seconds / count) / spread;
    const double stop = (seconds - slope * metres) / count;
    if (slope > 0 && stop >= 0) return {stop, slope};
  }
  const double scale = seconds / (count * usual.stop_seconds + metres * usual.seconds_per_metre);
  return {scale * usual.stop_seconds, scale * usual.seconds_per_metre};
}

/// Fills `field` with the median of the section's line, or with `otherwise`.
void fill_by_line(std::span<Section> sections, double Section::* field, double otherwise) {
  std::map<Line, std::vector<double>> values;
  for (const Section& s : sections) values[s.line].push_back(s.*field);
  for (const auto& [line, of_line] : values) {
    const double usual = median_or(of_line, otherwise);
    for (Section& s : sections) {
      if (s.line == line && std::isnan(s.*field)) s.*field = usual;
    }
  }
}

double median_of(std::span<const Section> sections, double Section::* field, double otherwise) {
  std::vector<double> values;
  for (const Section& s : sections) values.push_back(s.*field);
  return median_or(std::move(values), otherwise);
}

}  // namespace

double median_or(std::vector<double> values, double otherwise) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values.empty() ? otherwise : median(values);
}

void estimate_missing(std::span<Section> sections, std::span<const Position> positions,
                      const GraphSettings& settings) {
  for (Section& s : sections) {
    const Position from = positions[index(s.from)], to = positions[index(s.to)];
    if (!std::isnan(s.metres) || !from.known() || !to.known()) continue;
    // Two stations at one position show that the positions are placeholders.
    if (const double metres = distance_metres(from, to); metres > 0) s.metres = metres;
  }
  const Pace pace = learn_pace(sections, settings);
  for (Section& s : sections) {
    if (!std::isnan(s.metres) || std::isnan(s.run_seconds)) continue;
    // A run shorter than the usual stop still covers some ground.
    s.metres = std::max(s.run_seconds - pace.stop_seconds, s.run_seconds / 4) / pace.seconds_per_metre;
  }
  fill_by_line(sections, &Section::metres, median_of(sections, &Section::metres, settings.section_metres));
  for (Section& s : sections) {
    if (std::isnan(s.run_seconds)) s.run_seconds = pace.stop_seconds + s.metres * pace.seconds_per_metre;
  }
  fill_by_line(sections, &Section::headway_seconds,
               median_of(sections, &Section::headway_seconds, settings.headway_seconds));
  fill_by_line(sections, &Section::capacity, kNoNumber);
}

}  // namespace fareflow::network
