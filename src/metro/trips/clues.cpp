#include "metro/trips/clues.hpp"

#include <algorithm>
#include <cmath>

namespace fareflow::metro {
namespace {

constexpr Seconds kSameHourSeconds = 75 * kMinute;
constexpr Seconds kErrandSeconds = 6 * kHour;
constexpr float kNearSeconds = 20 * kMinute;

float log_count(int count) {
  static const auto table = [] {
    std::array<float, 256> logs{};
    for (std::size_t i = 0; i < logs.size(); ++i) logs[i] = std::log1p(static_cast<float>(i));
    return logs;
  }();
  return count < std::ssize(table) ? table[count] : std::log1p(static_cast<float>(count));
}

/// Stays finite where a share is zero.
float safe_log(float value) { return std::log(value + 1e-20F); }

bool same_day(const Ride* other, const Ride& ride) { return other != nullptr && other->day == ride.day; }

/// The station at which the ride ahead begins, as seen from the gap.
Station station_ahead(const Gap& gap) {
  return gap.ahead() != nullptr ? gap.ahead()->station[opposite(gap.end)] : Station::none;
}

/// How far off the ride ahead is: within the hours of an errand, of a day's work, a night, or more.
enum Pause : std::uint8_t { kErrand, kStay, kNight, kAbsence, kPauses };
static_assert(kSituations == std::size_t{2} * kPauses * 2);

Pause pause_of(const Gap& gap) {
  const Ride* ahead = gap.ahead();
  if (ahead == nullptr || std::abs(ahead->day - gap.ride.day) > 1) return kAbsence;
  if (ahead->day != gap.ride.day) return kNight;
  return std::abs(ahead->time[kEntry] - gap.ride.time[kEntry]) > kErrandSeconds ? kStay : kErrand;
}

/// Adds up term(0) to term(count - 1). Independent sums let the compiler use vector instructions without
/// changing the order of additions.
template <class Term>
float sum(std::size_t count, Term term) {
  std::array<float, 8> lanes{};
  std::size_t i = 0;
  for (; i + lanes.size() <= count; i += lanes.size()) {
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) lanes[lane] += term(i + lane);
  }
  float total =
      ((lanes[0] + lanes[4]) + (lanes[1] + lanes[5])) + ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]));
  for (; i < count; ++i) total += term(i);
  return total;
}

float sum(std::span<const float> values) {
  return sum(values.size(), [&](std::size_t i) { return values[i]; });
}

}  // namespace

float utility(const Clues& clues, const Clues& weights) {
  return sum(kClueCount, [&](std::size_t i) { return clues[i] * weights[i]; });
}

std::size_t situation_of(const Gap& gap) {
  return (index(gap.end) * kPauses + pause_of(gap)) * 2 + (same_day(gap.behind(), gap.ride) ? 1 : 0);
}

void Alternatives::gather(const Gap& gap, const Crowd& crowd) {
  shares_.resize(crowd.width());
  weights_.resize(crowd.width());
  crowd.weigh(gap, shares_, weights_);
  count_rides(gap);
  clues_.assign(stations().size() + 1, {});
  describe_stations(gap, crowd);
  describe_neighbours(gap, crowd);
  describe_new(crowd);
}

void Alternatives::count_rides(const Gap& gap) {
  slots_.clear();
  tallies_.clear();
  links_kept_ = links_broken_ = 0;
  const auto tally_of = [&](Station station) -> Tally& {
    const std::size_t slot = slots_.slot_of(station);
    if (slot == tallies_.size()) tallies_.emplace_back();
    return tallies_[slot];
  };
  const End end = gap.end;
  const End other_end = opposite(end);
  const Station known = gap.known();
  const Station ahead = station_ahead(gap);
  const bool ahead_today = same_day(gap.ahead(), gap.ride);
  const Seconds clock = gap.ride.clock(other_end);

  for (std::size_t i = 0; i < gap.rides.size(); ++i) {
    const Ride& ride = gap.rides[i];
    if (ride.single) continue;
    const std::array<const Ride*, 2> next_to{i > 0 ? &ride - 1 : nullptr,
                                             i + 1 < gap.rides.size() ? &ride + 1 : nullptr};
    const Station here = ride.station[end];
    const Station there = ride.station[other_end];
    const Station onward = next_to[end] != nullptr ? next_to[end]->station[other_end] : Station::none;
    const bool same_kind_of_day = ride.workday == gap.ride.workday;
    const bool onward_today = same_day(next_to[end], ride);
    if (here != Station::none && onward != Station::none && onward_today == ahead_today) {
      ++(here == onward ? links_kept_ : links_broken_);
    }
    // The known station is left to "somewhere new": a card's own visits say nothing of rides that go nowhere.
    if (here != Station::none && here != known) {
      const bool same_way = there == known;
      const bool same_hour = same_kind_of_day && std::abs(ride.clock(other_end) - clock) <= kSameHourSeconds;
      Tally& tally = tally_of(here);
      ++tally.visits;
      tally.same_kind_of_day += same_kind_of_day;
      tally.same_way += same_way;
      tally.same_hour += same_hour;
      tally.same_way_hour += same_way & same_hour;
      tally.day_edges += !onward_today;
      tally.led_ahead += (onward == ahead) & (onward != here) & (onward != Station::none);
    }
    if (there != Station::none && there != known) {
      Tally& tally = tally_of(there);
      ++tally.visits;
      tally.same_kind_of_day += same_kind_of_day;
      tally.other_way += here == known;
      tally.day_edges += !same_day(next_to[other_end], ride);
    }
  }
}

void Alternatives::describe_stations(const Gap& gap, const Crowd& crowd) {
  for (std::size_t slot = 0; slot < tallies_.size(); ++slot) {
    const std::size_t place = crowd.place(stations()[slot]);
    const Tally& tally = tallies_[slot];
    Clues& clues = clues_[slot];
    clues[kCrowdShare] = safe_log(shares_[place] * static_cast<float>(crowd.width()));
    if (gap.ride.timed) clues[kTiming] = safe_log(weights_[place] / shares_[place]);
    clues[kVisits] = log_count(tally.visits);
    clues[kSameKindOfDay] = log_count(tally.same_kind_of_day);
    clues[kSameWay] = log_count(tally.same_way);
    clues[kOtherWay] = log_count(tally.other_way);
    clues[kSameHour] = log_count(tally.same_hour);
    clues[kSameWayHour] = log_count(tally.same_way_hour);
    clues[kDayEdges] = log_count(tally.day_edges);
    clues[kLedAhead] = log_count(tally.led_ahead);
    clues[kSameHourByDayEdges] = clues[kSameHour] * clues[kDayEdges];
  }
}

void Alternatives::describe_neighbours(const Gap& gap, const Crowd& crowd) {
  const End other_end = opposite(gap.end);
  const Station ahead = station_ahead(gap);
  const Seconds pause =
      gap.ahead() != nullptr ? std::abs(gap.ahead()->time[other_end] - gap.ride.time[gap.end]) : kDay;

  const Ride* behind = gap.behind();
  const bool came_here = behind != nullptr && behind->station[gap.end] == gap.known();
  const Station came_from = came_here ? behind->station[other_end] : Station::none;

  for (std::size_t slot = 0; slot < tallies_.size(); ++slot) {
    const Station station = stations()[slot];
    Clues& clues = clues_[slot];
    if (station == ahead) {
      clues[kIsAhead] = 1;
      clues[kIsAheadByLinks] = log_count(links_kept_ + 1) - log_count(links_broken_ + 1);
      clues[kIsAheadByVisits] = clues[kVisits];
      clues[kIsAheadByPause] = std::log1p(static_cast<float>(pause) / kHour);
    } else if (const auto apart = crowd.typical_seconds(ahead, station); apart && ahead != Station::none) {
      clues[kNearAhead] = std::max(0.F, 1 - static_cast<float>(*apart) / kNearSeconds);
      clues[kNearByLedAhead] = clues[kNearAhead] * clues[kLedAhead];
      clues[kNearBySameHour] = clues[kNearAhead] * clues[kSameHour];
    }
    clues[kIsReturn] = station == came_from;
    clues[kOutOfTime] = !gap.ride.timed && crowd.typical_seconds(gap.known(), station).value_or(0) > pause;
  }
}

void Alternatives::describe_new(const Crowd& crowd) {
  int visits = 0;
  int one_offs = 0;
  for (std::size_t slot = 0; slot < tallies_.size(); ++slot) {
    if (const Station station = stations()[slot]; crowd.knows(station)) {
      shares_[crowd.place(station)] = weights_[crowd.place(station)] = 0;
    }
    visits += tallies_[slot].visits;
    one_offs += tallies_[slot].visits <= 2;
  }
  const float share = sum(shares_);
  new_total_ = sum(weights_);
  Clues& clues = clues_.back();
  clues[kTiming] = safe_log(new_total_) - safe_log(share);
  clues[kNew] = 1;
  clues[kNewByShare] = safe_log(share);
  clues[kNewByVisits] = log_count(visits);
  clues[kNewByOneOffs] = log_count(one_offs);
}

}  // namespace fareflow::metro
