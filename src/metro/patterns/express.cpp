#include "metro/patterns/express.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "learn/statistics.hpp"

namespace fareflow::metro {
namespace {

/// The seconds that a plan adds to a passenger's journey, by the stations that an express passes on the way.
class Delays {
 public:
  Delays(const ExpressLine& line, const ExpressPlan& plan, const ExpressSettings& settings) {
    const int cycle = plan.expresses + plan.locals;
    for (std::size_t skipped = 0; skipped <= line.terminal.size(); ++skipped) {
      const double gain = skipped * settings.stop_seconds;
      // A local is overtaken once for each interval between expresses that they gain on it.
      const double held = settings.overtake_seconds * gain * plan.expresses / (cycle * line.headway_seconds);
      double with_choice = 0;
      double local_only = 0;
      // Each train of the cycle is equally likely to be the next; the expresses are its first.
      for (int next = 0; next < cycle; ++next) {
        const double by_local = std::max(plan.expresses - next, 0) * line.headway_seconds + held;
        const double by_express = (next < plan.expresses ? 0 : cycle - next) * line.headway_seconds - gain;
        with_choice += std::min(by_local, by_express);
        local_only += by_local;
      }
      with_choice_.push_back(with_choice / cycle);
      local_only_.push_back(local_only / cycle);
    }
  }

  double seconds(const LineFlow& flow, const std::vector<bool>& stops, int skipped) const {
    return stops[flow.board] && stops[flow.alight] ? with_choice_[skipped] : local_only_[skipped];
  }

 private:
  std::vector<double> with_choice_, local_only_;
};

/// Changes one stop at a time, and keeps the total delay up to date.
class StopSearch {
 public:
  StopSearch(const ExpressLine& line, const ExpressPlan& plan, const ExpressSettings& settings)
      : line_(line),
        delays_(line, plan, settings),
        stops_(line.terminal.size(), true),
        skipped_(line.flows.size()),
        passing_(stops_.size()),
        using_(stops_.size()) {
    for (std::size_t i = 0; i < line.flows.size(); ++i) {
      for (const std::size_t station : line.flows[i].passed) passing_[station].push_back(i);
      for (const std::size_t station : {line.flows[i].board, line.flows[i].alight})
        using_[station].push_back(i);
    }
  }

  /// Passes ever busier stations, goes back to the best point on the way, and improves on it stop by stop.
  std::vector<bool> best_stops() {
    const std::vector<double> passengers = line_.passengers_by_station();
    std::vector<std::size_t> optional = first_numbers(stops_.size());
    std::erase_if(optional, [&](std::size_t station) { return line_.terminal[station]; });
    std::ranges::stable_sort(optional, {}, [&](std::size_t station) { return passengers[station]; });

    std::vector<double> totals;
    totals.reserve(optional.size());
    for (const std::size_t station : optional)
      totals.push_back(flip(station) + (totals.empty() ? 0 : totals.back()));
    for (std::size_t i = std::ranges::min_element(totals) - totals.begin() + 1; i < optional.size(); ++i)
      flip(optional[i]);

    for (bool improved = true; improved;) {
      improved = false;
      for (const std::size_t station : optional) {
        const bool better = flip(station) < -kLeastSeconds && std::ranges::count(stops_, false) > 0;
        if (!better) flip(station);
        improved |= better;
      }
    }
    return stops_;
  }

 private:
  static constexpr double kLeastSeconds = 1e-3;  // rounding must not count as a gain

  double delay_around(std::size_t station) const {
    double seconds = 0;
    for (const auto* flows : {&passing_[station], &using_[station]}) {
      for (const std::size_t i : *flows) {
        seconds += line_.flows[i].passengers * delays_.seconds(line_.flows[i], stops_, skipped_[i]);
      }
    }
    return seconds;
  }

  /// Returns the change in all passengers' delay.
  double flip(std::size_t station) {
    const double before = delay_around(station);
    stops_[station].flip();
    for (const std::size_t i : passing_[station]) skipped_[i] += stops_[station] ? -1 : 1;
    return delay_around(station) - before;
  }

  const ExpressLine& line_;
  Delays delays_;
  std::vector<bool> stops_;
  std::vector<int> skipped_;                               ///< by flow
  std::vector<std::vector<std::size_t>> passing_, using_;  ///< flows, by station
};

}  // namespace

std::vector<double> ExpressLine::passengers_by_station() const {
  std::vector<double> passengers(terminal.size());
  for (const LineFlow& flow : flows) {
    for (const std::size_t station : {flow.board, flow.alight}) passengers[station] += flow.passengers;
  }
  return passengers;
}

std::vector<Station> stations_in_order(const network::MetroGraph& graph, Line line) {
  std::multimap<Station, Station> next;
  std::set<Station> reached;
  for (const network::Section& section : graph.sections()) {
    if (section.line != line) continue;
    const auto [from, to] =
        section.direction == 0 ? std::pair(section.from, section.to) : std::pair(section.to, section.from);
    next.emplace(from, to);
    reached.insert(to);
  }
  // Walks start where nothing leads; a loop has no such place, and starts anywhere.
  std::vector<Station> pending;
  for (const bool starts : {false, true}) {
    for (const auto& [from, to] : next | std::views::reverse) {
      if (reached.contains(from) != starts) pending.push_back(from);
    }
  }
  std::vector<Station> order;
  while (!pending.empty()) {
    const Station station = pending.back();
    pending.pop_back();
    if (std::ranges::count(order, station) > 0) continue;
    order.push_back(station);
    for (auto [way, end] = next.equal_range(station); way != end; ++way) pending.push_back(way->second);
  }
  return order;
}

ExpressLine express_line(const network::MetroGraph& graph, const LineLegs& legs, Line line,
                         std::span<const double> passengers) {
  const std::vector<Station> order = stations_in_order(graph, line);
  std::vector<std::size_t> places(graph.station_limit());
  for (std::size_t i = 0; i < order.size(); ++i) places[index(order[i])] = i;

  ExpressLine result;
  std::vector<std::set<Station>> neighbours(order.size());
  std::vector<double> headways;
  for (const network::Section& section : graph.sections()) {
    if (section.line != line) continue;
    neighbours[places[index(section.from)]].insert(section.to);
    neighbours[places[index(section.to)]].insert(section.from);
    headways.push_back(section.headway_seconds);
  }
  for (const std::set<Station>& beside : neighbours) result.terminal.push_back(beside.size() != 2);
  result.headway_seconds = median(headways);

  for (std::size_t i = 0; i < legs.legs().size(); ++i) {
    const LineLeg& leg = legs.legs()[i];
    const Service& service = legs.services()[leg.service];
    if (service.line != line || passengers[i] == 0) continue;
    LineFlow flow{places[index(leg.board)], places[index(leg.alight)], {}, passengers[i]};
    for (const std::uint16_t section : std::span(leg.sections).subspan(1)) {
      flow.passed.push_back(places[index(graph.section(service.sections[section]).from)]);
    }
    result.flows.push_back(std::move(flow));
  }
  return result;
}

ExpressPlan assess_express(const ExpressLine& line, ExpressPlan plan, const ExpressSettings& settings) {
  const Delays delays(line, plan, settings);
  for (const LineFlow& flow : line.flows) {
    const int skipped =
        std::ranges::count_if(flow.passed, [&](std::size_t station) { return !plan.stops[station]; });
    const double minutes = flow.passengers * delays.seconds(flow, plan.stops, skipped) / 60;
    if (minutes == 0) continue;
    (minutes < 0 ? plan.minutes_saved : plan.minutes_lost) += std::abs(minutes);
    (minutes < 0 ? plan.passengers_gaining : plan.passengers_losing) += flow.passengers;
  }
  return plan;
}

std::vector<ExpressPlan> propose_express(const ExpressLine& line, const ExpressSettings& settings) {
  std::vector<ExpressPlan> plans;
  if (line.flows.empty() || std::ranges::count(line.terminal, false) == 0) return plans;
  for (int locals = settings.max_locals; locals >= 1; --locals) plans.push_back({1, locals});
  for (int expresses = 2; expresses <= settings.max_expresses; ++expresses) plans.push_back({expresses, 1});
  for (ExpressPlan& plan : plans) {
    plan.stops = StopSearch(line, plan, settings).best_stops();
    plan = assess_express(line, plan, settings);
  }
  std::ranges::stable_sort(plans, std::greater(), &ExpressPlan::net_minutes);
  return plans;
}

}  // namespace fareflow::metro
