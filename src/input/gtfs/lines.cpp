#include "input/gtfs/lines.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

namespace fareflow::input::gtfs {
namespace {

/// A pattern with a smaller share of its direction's runs, such as one from the depot, counts only if it
/// alone serves a station.
constexpr double kRareShare = 0.05;

using Runs = std::vector<const Run*>;

double departures(const Run& run) {
  Seconds count = 0;
  for (const auto& [start, end, headway] : run.frequencies) count += (end - start + headway - 1) / headway;
  return static_cast<double>(std::max<Seconds>(count, 1));
}

/// The services of the line's busiest day. Without a calendar, each service is a day of its own.
std::set<int> busiest_services(const Timetable& timetable, const Runs& runs) {
  std::map<int, double> by_service;
  for (const Run* run : runs) by_service[run->service] += departures(*run);
  std::map<Day, double> by_day;
  for (const auto& [service, count] : by_service) {
    for (const Day day : timetable.service_days[service]) by_day[day] += count;
  }
  const auto fewer = [](const auto& a, const auto& b) { return a.second < b.second; };
  if (by_day.empty()) return {std::ranges::max_element(by_service, fewer)->first};
  const Day busiest = std::ranges::max_element(by_day, fewer)->first;
  std::set<int> services;
  for (const auto& entry : by_service) {
    if (std::ranges::count(timetable.service_days[entry.first], busiest) > 0) services.insert(entry.first);
  }
  return services;
}

/// When the run leaves each call and reaches the last. Blank times are spread by distance between the given.
std::vector<double> times_of(const Timetable& timetable, const Run& run) {
  std::vector<double> times;
  std::vector<double> metres{0};
  for (std::size_t i = 0, timed = 0; i < run.calls.size(); ++i) {
    const Call& call = run.calls[i];
    const bool by_arrival =
        std::isnan(call.departure) || (i + 1 == run.calls.size() && !std::isnan(call.arrival));
    times.push_back(by_arrival ? call.arrival : call.departure);
    if (i == 0) continue;
    const double step = distance_metres(timetable.platforms[run.calls[i - 1].platform].position,
                                        timetable.platforms[call.platform].position);
    metres.push_back(metres.back() + (step > 1 ? step : 1));
    if (std::isnan(times[i])) continue;
    if (times[i] < times[timed] - 12 * kHour) times[i] += kDay;  // 00:02 for 24:02
    for (std::size_t blank = timed + 1; blank < i; ++blank)
      times[blank] =
          std::lerp(times[timed], times[i], (metres[blank] - metres[timed]) / (metres[i] - metres[timed]));
    timed = i;
  }
  return times;
}

std::vector<Pattern> gather_patterns(const Timetable& timetable, const Stations& stations, const Runs& runs,
                                     Mode mode) {
  struct Sums {
    Pattern pattern;
    std::vector<double> timed_runs;
  };
  std::map<std::pair<int, std::vector<int>>, Sums> all;
  const std::set<int> services = busiest_services(timetable, runs);
  for (const Run* run : runs) {
    const std::vector<double> call_times = times_of(timetable, *run);
    std::vector<int> places;
    std::vector<double> times;
    for (std::size_t i = 0; i < run->calls.size(); ++i) {
      const int place = mode == Mode::metro ? stations.of[run->calls[i].platform] : run->calls[i].platform;
      if (!places.empty() && places.back() == place) continue;
      places.push_back(place);
      times.push_back(call_times[i]);
    }
    if (places.size() < 2) continue;
    auto& [pattern, timed_runs] = all[{run->direction, places}];
    pattern.run_seconds.resize(places.size());
    timed_runs.resize(places.size());
    for (std::size_t i = 1; i < places.size(); ++i) {
      if (!(times[i] >= times[i - 1])) continue;
      pattern.run_seconds[i] += times[i] - times[i - 1];
      ++timed_runs[i];
    }
    if (!services.contains(run->service)) continue;
    pattern.runs += departures(*run);
    const auto starts_at = [&](Seconds time) {
      pattern.first_start = std::min(pattern.first_start, time);
      pattern.last_start = std::max(pattern.last_start, time);
    };
    if (run->frequencies.empty() && !std::isnan(times[0])) starts_at(std::llround(times[0]));
    for (const auto& [start, end, headway] : run->frequencies) {
      starts_at(start);
      starts_at(start + (end - start - 1) / headway * headway);
    }
  }
  std::vector<Pattern> patterns;
  for (auto& [key, sums] : all) {
    std::tie(sums.pattern.direction, sums.pattern.places) = key;
    for (std::size_t i = 0; i < key.second.size(); ++i)
      sums.pattern.run_seconds[i] =
          sums.timed_runs[i] > 0 ? sums.pattern.run_seconds[i] / sums.timed_runs[i] : kNoNumber;
    patterns.push_back(std::move(sums.pattern));
  }
  return patterns;
}

/// By the order of the places that they share or, as buses stop on either side of a street, by their ends.
bool runs_against(const Timetable& timetable, const Pattern& pattern, const Pattern& other) {
  int along = 0;
  auto before = other.places.end();
  for (const int place : pattern.places) {
    const auto at = std::ranges::find(other.places, place);
    if (at == other.places.end()) continue;
    if (before != other.places.end()) along += at > before ? 1 : -1;
    before = at;
  }
  if (along != 0) return along < 0;
  const auto metres = [&](int from, int to) {
    return distance_metres(timetable.platforms[from].position, timetable.platforms[to].position);
  };
  return metres(pattern.places.front(), other.places.back()) +
             metres(pattern.places.back(), other.places.front()) <
         metres(pattern.places.front(), other.places.front()) +
             metres(pattern.places.back(), other.places.back());
}

/// Whether all its places lie on the other, in that order.
bool lies_on(const Pattern& part, const Pattern& whole) {
  auto next = part.places.begin();
  for (const int place : whole.places) {
    if (next != part.places.end() && *next == place) ++next;
  }
  return next == part.places.end();
}

/// One direction's patterns that matter. A bus's short runs count for the full one.
void keep_patterns(std::vector<Pattern> patterns, TransitLine& line) {
  Pattern all;
  for (const Pattern& pattern : patterns) {
    all.runs += pattern.runs;
    all.first_start = std::min(all.first_start, pattern.first_start);
    all.last_start = std::max(all.last_start, pattern.last_start);
  }
  const double service_seconds =
      all.runs > 1 && all.last_start > all.first_start
          ? static_cast<double>(all.last_start - all.first_start) * all.runs / (all.runs - 1)
          : kNoNumber;
  for (auto part = patterns.begin(); line.mode == Mode::bus && part != patterns.end(); ++part) {
    const auto whole =
        std::find_if(patterns.begin(), part, [&](const Pattern& longer) { return lies_on(*part, longer); });
    if (whole != part) whole->runs += std::exchange(part->runs, -1);
  }
  std::ranges::stable_sort(patterns, std::greater{}, &Pattern::runs);
  std::set<int> served;
  for (Pattern& pattern : patterns) {
    const std::size_t known = served.size();
    served.insert(pattern.places.begin(), pattern.places.end());
    const bool is_frequent =
        line.mode == Mode::metro && pattern.runs > 0 && pattern.runs >= kRareShare * all.runs;
    if (pattern.runs < 0 || (served.size() == known && !is_frequent)) continue;
    // One that runs only on other days must add next to nothing to this day's trains.
    pattern.headway_seconds = service_seconds / std::max(pattern.runs, 1.0);
    line.patterns.push_back(std::move(pattern));
  }
}

}  // namespace

std::vector<TransitLine> find_lines(const Timetable& timetable, const Stations& stations) {
  std::vector<Runs> by_route(timetable.routes.size());
  for (const Run& run : timetable.runs) by_route[run.route].push_back(&run);
  std::map<std::pair<Mode, std::string>, std::map<std::string, std::vector<int>>> by_name;
  for (int place = 0; place < std::ssize(timetable.routes); ++place) {
    const Route& route = timetable.routes[place];
    if (route.mode && !by_route[place].empty())
      by_name[{*route.mode, route.name}][route.agency].push_back(place);
  }

  std::vector<TransitLine> lines;
  for (const auto& [key, agencies] : by_name) {
    for (const auto& [agency, routes] : agencies) {
      TransitLine line{agencies.size() > 1 ? fmt::format("{} ({})", key.second, agency) : key.second,
                       key.first, routes};
      Runs runs;
      for (const int route : routes) runs.insert(runs.end(), by_route[route].begin(), by_route[route].end());
      std::vector<Pattern> patterns = gather_patterns(timetable, stations, runs, line.mode);
      std::ranges::stable_sort(patterns, std::greater{},
                               [](const Pattern& pattern) { return pattern.places.size(); });
      std::vector<Pattern> by_direction[2];
      for (Pattern& pattern : patterns) {
        // Routes that share a name need not agree on which way is 0, and for trains the stations tell.
        const Pattern& longest = patterns.front();
        if (&pattern == &longest) {
          pattern.direction = std::max(pattern.direction, 0);
        } else if (pattern.direction < 0 || (line.mode == Mode::metro && routes.size() > 1)) {
          pattern.direction =
              runs_against(timetable, pattern, longest) ? 1 - longest.direction : longest.direction;
        }
        by_direction[pattern.direction].push_back(pattern);
      }
      for (std::vector<Pattern>& one_way : by_direction) keep_patterns(std::move(one_way), line);
      if (!line.patterns.empty()) lines.push_back(std::move(line));
    }
  }
  return lines;
}

}  // namespace fareflow::input::gtfs
