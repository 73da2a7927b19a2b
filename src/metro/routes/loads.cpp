#include "metro/routes/loads.hpp"

#include <algorithm>
#include <cmath>

#include "learn/statistics.hpp"

namespace fareflow::metro {
namespace {

using network::SectionId;

constexpr std::size_t kRecentPeriods = 4096;

void add_to(std::vector<std::int64_t>& sums, std::span<const std::int64_t> values) {
  sums.resize(std::max(sums.size(), values.size()));
  for (std::size_t i = 0; i < values.size(); ++i) sums[i] += values[i];
}

}  // namespace

void apportion(std::int64_t total, std::span<const double> weights, std::vector<std::int64_t>& parts) {
  const double all = sum(weights);
  double so_far = 0;
  std::int64_t given = 0;
  parts.clear();
  for (const double weight : weights) {
    so_far += weight;
    const std::int64_t due = so_far == all ? total : std::llround(total * (so_far / all));
    parts.push_back(due - given);
    given = due;
  }
}

void Loads::merge(const Loads& other) {
  for (const auto& [period, counts] : other.riders) add_to(riders[period], counts);
  add_to(boardings, other.boardings);
  add_to(revenue, other.revenue);
}

LoadCounter::LoadCounter(const network::MetroGraph& graph, Seconds period_seconds, Seconds gate_seconds,
                         Loads& loads)
    : graph_(&graph),
      interchanges_(graph),
      period_seconds_(period_seconds),
      gate_seconds_(gate_seconds),
      loads_(loads),
      recent_(kRecentPeriods),
      line_boardings_(graph.line_limit()),
      line_metres_(graph.line_limit()) {
  loads_.boardings.resize(graph.line_limit());
  loads_.revenue.resize(graph.line_limit());
}

/// The lines that run the whole leg, and not so slowly that waiting for the leg's own would be quicker.
void LoadCounter::find_rides(const network::Leg& leg) {
  rides_.clear();
  ride_sections_.clear();
  frequencies_.clear();
  const network::Section& own = graph_->section(leg.sections.front());
  for (const SectionId start : graph_->leaving(leg.board)) {
    const network::Section& section = graph_->section(start);
    if (section.to != own.to) continue;
    const std::size_t first = ride_sections_.size();
    double lost_seconds = section.run_seconds - own.run_seconds;
    ride_sections_.push_back(start);
    for (const SectionId id : leg.sections.subspan(1)) {
      const network::Section& step = graph_->section(id);
      const SectionId next = step.line == section.line ? id : graph_->find(section.line, step.from, step.to);
      if (next == SectionId::none || graph_->turn(ride_sections_.back(), next).change) break;
      lost_seconds += graph_->section(next).run_seconds - step.run_seconds;
      ride_sections_.push_back(next);
    }
    if (ride_sections_.size() - first < leg.sections.size() || lost_seconds > own.headway_seconds / 2)
      continue;
    rides_.push_back({first, ride_sections_.back(), 0});
    frequencies_.push_back(1 / section.headway_seconds);
  }
}

/// Spreads the route's riders over rides_, from the gate or from rides_before_.
void LoadCounter::board(std::int64_t parts, double seconds) {
  if (rides_before_.empty()) rides_before_.push_back({0, SectionId::none, parts});
  for (const Ride& before : rides_before_) {
    apportion(before.parts, frequencies_, split_);
    for (std::size_t i = 0; i < rides_.size(); ++i) {
      const SectionId start = ride_sections_[rides_[i].first];
      rides_[i].parts += split_[i];
      if (before.last != SectionId::none) {
        const std::int32_t interchange = interchanges_.between(before.last, start);
        if (interchange < 0) continue;
        const auto counter = static_cast<std::int32_t>(graph_->sections().size()) + interchange;
        steps_.push_back({static_cast<std::int32_t>(seconds), counter, split_[i]});
      }
      line_boardings_[index(graph_->section(start).line)] += split_[i];
    }
  }
}

void LoadCounter::add_route(std::span<const SectionId> path, std::int64_t parts) {
  double seconds = gate_seconds_;
  SectionId last = SectionId::none;
  rides_before_.clear();
  network::for_each_leg(*graph_, {path}, [&](const network::Leg& leg) {
    find_rides(leg);
    board(parts, seconds);
    if (last != SectionId::none) seconds += graph_->turn(last, leg.sections.front()).walk_seconds;
    seconds += graph_->section(leg.sections.front()).headway_seconds / 2;
    for (std::size_t i = 0; i < leg.sections.size(); ++i) {
      for (const Ride& ride : rides_) {
        const SectionId id = ride_sections_[ride.first + i];
        steps_.push_back({static_cast<std::int32_t>(seconds), static_cast<std::int32_t>(id), ride.parts});
        line_metres_[index(graph_->section(id).line)] += graph_->section(id).metres * ride.parts;
      }
      seconds += graph_->section(leg.sections[i]).run_seconds;
    }
    last = leg.sections.back();
    rides_before_.swap(rides_);
  });
}

void LoadCounter::start_pair(const RouteSets& sets, const Pair& pair, std::span<const double> shares) {
  steps_.clear();
  std::ranges::fill(line_boardings_, 0);
  std::ranges::fill(line_metres_, 0);
  apportion(kRiderParts, shares, route_parts_);
  for (std::size_t k = 0; k < pair.size; ++k) {
    if (route_parts_[k] > 0) add_route(sets.path(pair.first + k), route_parts_[k]);
  }
  // Routes that start alike share their first steps.
  std::ranges::sort(steps_, {},
                    [](const Step& step) { return std::int64_t{step.seconds} << 32 | step.counter; });
  std::size_t kept = 0;
  for (const Step step : steps_) {
    if (kept > 0 && steps_[kept - 1].seconds == step.seconds && steps_[kept - 1].counter == step.counter) {
      steps_[kept - 1].parts += step.parts;
    } else {
      steps_[kept++] = step;
    }
  }
  steps_.resize(kept);
}

std::int64_t* LoadCounter::counters_of(LoadPeriod period) {
  constexpr std::size_t kPerDay = 127;
  auto& [cached, counters] = recent_[(period.day * kPerDay + period.number) % kRecentPeriods];
  if (counters == nullptr || cached != period) {
    std::vector<std::int64_t>& values = loads_.riders[period];
    values.resize(graph_->sections().size() + interchanges_.all().size());
    cached = period;
    counters = values.data();
  }
  return counters;
}

void LoadCounter::add(Day day, Seconds entry, std::int64_t riders) {
  for (auto step = steps_.begin(); step != steps_.end();) {
    LoadPeriod period{day};
    Seconds end = std::numeric_limits<Seconds>::max();
    if (entry != kNoTime) {
      period.number = static_cast<std::int32_t>((entry + step->seconds) / period_seconds_);
      end = (period.number + 1) * period_seconds_ - entry;
    }
    std::int64_t* const counters = counters_of(period);
    for (; step != steps_.end() && step->seconds < end; ++step)
      counters[step->counter] += riders * step->parts;
  }
  pair_riders_ += riders;
}

void LoadCounter::finish_pair(std::int64_t fare_parts) {
  apportion(fare_parts, line_metres_, split_);
  for (std::size_t line = 0; line < split_.size(); ++line) {
    loads_.revenue[line] += split_[line];
    loads_.boardings[line] += pair_riders_ * line_boardings_[line];
  }
  pair_riders_ = 0;
}

}  // namespace fareflow::metro
