#include "bus/rides/alighting.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace fareflow::bus {
namespace {

constexpr float kAnyLength = std::numeric_limits<float>::infinity();
/// A line that goes to a place is this much likelier to be taken by someone bound there than by chance.
constexpr float kCoincidence = 10;
/// A ride may be this much faster than the usual one.
constexpr float kFastestRide = 2;
/// No ride before a change is taken to last longer.
constexpr Seconds kLongestRide = 3 * kHour;
constexpr std::size_t kMostRecalled = 64;

constexpr std::array kLeadsByVisits{Lead::seen_once, Lead::seen_twice, Lead::frequent};
constexpr std::array<Alighting, kLeads> kMethods{
    Alighting::transfer,       Alighting::next_boarding, Alighting::first_boarding,
    Alighting::first_boarding, Alighting::next_boarding, Alighting::other_days,
    Alighting::other_days,     Alighting::other_days,    Alighting::crowd};

}  // namespace

AlightingModel::AlightingModel(const StopMap& map, const AlightingSettings& settings)
    : weights{8, 8, 8, 4, 2, 2, 0.5, 0.2, 1},
      seconds_per_metre(static_cast<float>(3.6 / settings.speed_kmh)) {
  constexpr float kUsualRideMetres = 8000;
  for (int step = 0; step < UsualRides::kLengths; ++step)
    usual.by_length[step] = std::exp(-(step * UsualRides::kStepMetres) / kUsualRideMetres);
  usual.by_stop.assign(map.size(), 1);
}

Tracer::Tracer(const StopMap& map, const AlightingModel& model, const AlightingSettings& settings)
    : map_(map), model_(model), settings_(settings), places_(map), exits_(map, model.usual) {}

void Tracer::complete(std::span<Trip> trips) {
  const auto is_placed = [](const Trip& trip) { return trip.entry_stop != LineStop::none; };
  if (std::ranges::none_of(trips, is_placed)) return;
  start(trips);
  for (std::size_t ride = 0; ride < trips.size(); ++ride) {
    Trip& trip = trips[ride];
    if (is_placed(trip) && trip.exit_stop != LineStop::none) put_on_one_line(trip);
    const Traced traced = is_placed(trip) && trip.exit_station == Station::none ? recall(ride) : Traced{};
    if (traced.to == LineStop::none) continue;
    trip.entry_stop = traced.from;
    trip.exit_stop = traced.to;
    trip.exit_station = map_[traced.to].station;
    trip.alighting = traced.by;
    trip.confidence = traced.confidence;
    trip.inferred |= kExitStation;
    if (trip.exit_time != kNoTime) continue;
    trip.exit_time = trip.entry_time + static_cast<Seconds>(traced.metres * model_.seconds_per_metre);
    if (const std::size_t next = boardings_[ride].next;
        next < trips.size() && trip.personal() && trips[next].known_time() > trip.entry_time)
      trip.exit_time = std::min(trip.exit_time, trips[next].known_time());
    trip.inferred |= kExitTime;
  }
}

Traced Tracer::recall(std::size_t ride) {
  if (settings_.method == Tracing::chaining) return trace(ride);
  const Trip& trip = trips_[ride];
  const Boarding& own = boardings_[ride];
  const Boarding* const next = next_of(ride);
  const std::optional<Lengths> lengths = before_transfer(ride);
  const Situation now{own.stop,
                      trip.doubt,
                      trip.line,
                      next != nullptr ? next->place : -1,
                      ends_day(ride) ? boardings_[own.first_today].place : -2,
                      lengths ? next->stop : LineStop::none};
  const auto fits = [&](const Traced& traced) {
    return !lengths || (traced.by == Alighting::transfer && traced.metres >= lengths->least_metres &&
                        traced.metres <= lengths->most_metres);
  };
  for (const auto& [then, traced] : recalled_) {
    if (then == now && fits(traced)) return traced;
  }
  const Traced traced = trace(ride);
  if (own.stop != LineStop::none && fits(traced) && recalled_.size() < kMostRecalled)
    recalled_.emplace_back(now, traced);
  return traced;
}

// Two taps, each placed by itself, may have been given stops of different directions.
void Tracer::put_on_one_line(Trip& trip) {
  list_exits(trip);
  const std::size_t exit = exits_.nearest(map_.point(trip.exit_stop), settings_.right_metres);
  if (exit == exits_.size()) return;
  trip.entry_stop = exits_[exit].from;
  trip.exit_stop = exits_[exit].to;
}

void Tracer::start(std::span<const Trip> trips) {
  trips_ = trips;
  boardings_.clear();
  recalled_.clear();
  places_.clear();
  for (const Trip& trip : trips) {
    const Day day = day_of(trip.known_time() - settings_.day_start);
    const bool goes_on = !boardings_.empty() && boardings_.back().day == day;
    const LineStop stop =
        trip.personal() && !trip.guessed(kEntryStation) ? map_.entry_of(trip) : LineStop::none;
    const int place = (trip.flags & kCompanion) != 0 && !boardings_.empty() ? boardings_.back().place
                      : stop == LineStop::none ? -1
                                               : places_.add(stop, Station::none);
    boardings_.push_back({stop, day, place, goes_on ? boardings_.back().first_today : boardings_.size()});
  }
  for (std::size_t ride = trips.size(), next = ride; ride-- > 0;) {
    boardings_[ride].next = next;
    if ((trips[ride].flags & kCompanion) == 0) next = ride;
  }
  places_.settle(settings_.place_metres);
  for (Boarding& boarding : boardings_) boarding.place = places_.place_of(boarding.place);
  goals_.clear();
  for (const Place& place : places_.all()) {
    const Lead lead = kLeadsByVisits[std::min(place.visits, 3) - 1];
    // The door itself is only known as well as the place's stops tell it.
    goals_.push_back({place.centre, walk_variance() * (1 + 1 / place.weight), lead, lead});
  }
  reached_.resize(goals_.size());
}

void Tracer::list_exits(const Trip& trip) {
  exits_.clear();
  const LineStop stop = trip.entry_time == kNoTime ? LineStop::none : map_.entry_of(trip);
  if (stop == LineStop::none) return;
  if (trip.mode == Mode::metro) return exits_.add(stop, map_.stations());
  if (trip.doubt == Doubt::none) return exits_.add(stop, map_.after(stop));
  if (trip.doubt == Doubt::direction) {
    for (const LineStop other : map_.line(map_[stop].line).stops()) {
      if (map_.group(other) == map_.group(stop) || map_[other].station == map_[stop].station)
        exits_.add(other, map_.after(other));
    }
  } else if (trip.line == Line::none) {  // else the map does not know where its line goes from here
    for (const int other : map_.members(map_.group(stop)))
      exits_.add(static_cast<LineStop>(other), map_.after(static_cast<LineStop>(other)));
  }
}

Traced Tracer::trace(std::size_t ride) {
  list_exits(trips_[ride]);
  if (exits_.empty()) return {};
  if (settings_.method == Tracing::chaining) return chain(ride);

  lead_chances_ = {};
  rare_chance_ = 0;
  weighed_transfer_ = false;
  lead_chances_[index(Lead::unseen)] = model_.weights[index(Lead::unseen)];
  const int own = boardings_[ride].place;
  if (own < 0) return decide();
  if (const auto lengths = before_transfer(ride);
      lengths && lengths->least_metres <= exits_.longest_metres()) {
    weighed_transfer_ = true;
    weigh(Lead::transfer, map_.point(next_of(ride)->stop), walk_variance(), *lengths);
  }
  // No processor can guess which places a line comes near, so they are listed without a branch.
  std::size_t count = 0;
  for (int place = 0; place < std::ssize(goals_); ++place) {
    Goal& goal = goals_[place];
    goal.lead = goal.usual_lead;
    reached_[count] = place;
    count +=
        int{place != own} & int{exits_.may_reach(goal.centre, static_cast<float>(settings_.walk_metres))};
  }
  mark_leads(ride);
  for (const int place : std::span(reached_).first(count)) {
    const Goal& goal = goals_[place];
    const float chance = weigh(goal.lead, goal.centre, goal.variance, {0, kAnyLength});
    rare_chance_ += chance * static_cast<float>(goal.usual_lead == Lead::seen_once);
  }
  return decide();
}

std::array<float, kLeads> Tracer::leads(std::size_t ride) const {
  std::array<float, kLeads> counts{};
  counts[index(Lead::unseen)] = 1;
  counts[index(Lead::transfer)] = weighed_transfer_ ? 1 : 0;
  const int own = boardings_[ride].place;
  for (int place = 0; own >= 0 && place < std::ssize(goals_); ++place)
    counts[index(goals_[place].lead)] += place != own ? 1 : 0;
  return counts;
}

// The usual rule: the stop nearest to the next boarding, and for the day's last ride to its first.
Traced Tracer::chain(std::size_t ride) const {
  const bool last = ends_day(ride);
  const std::size_t next = last ? boardings_[ride].first_today : boardings_[ride].next;
  if (boardings_[next].next == boardings_[ride].next || boardings_[next].stop == LineStop::none) return {};
  const std::size_t nearest = exits_.nearest(map_.point(boardings_[next].stop), settings_.walk_metres);
  if (nearest == exits_.size()) return {};
  const Exits::Exit exit = exits_[nearest];
  return {exit.from, exit.to, exit.metres, static_cast<float>(kNoNumber),
          last ? Alighting::first_boarding : Alighting::next_boarding};
}

void Tracer::mark_leads(std::size_t ride) {
  const Boarding& own = boardings_[ride];
  const bool last = ends_day(ride);
  const int next = next_of(ride) != nullptr ? next_of(ride)->place : -1,
            first = boardings_[own.first_today].place;
  if (next >= 0) goals_[next].lead = last ? Lead::next_day : Lead::next_today;
  if (last && first >= 0) goals_[first].lead = first == next ? Lead::first_and_next : Lead::first_today;
}

std::optional<Tracer::Lengths> Tracer::before_transfer(std::size_t ride) const {
  if (next_of(ride) == nullptr || next_of(ride)->stop == LineStop::none) return {};
  const Trip &trip = trips_[ride], &next = trips_[boardings_[ride].next];
  const Seconds gap = next.known_time() - trip.known_time();
  if (gap > kLongestRide + settings_.wait_seconds || (trip.line != Line::none && trip.line == next.line))
    return {};
  return Lengths{static_cast<float>(gap - settings_.wait_seconds) / model_.seconds_per_metre,
                 kFastestRide * static_cast<float>(gap) / model_.seconds_per_metre};
}

float Tracer::weigh(Lead lead, Point target, float variance, Lengths lengths) {
  const float sum =
      exits_.pull({target, model_.weights[index(lead)] * kCoincidence, variance,
                   static_cast<float>(settings_.walk_metres), lengths.least_metres, lengths.most_metres});
  lead_chances_[index(lead)] += sum;
  return sum;
}

Traced Tracer::decide() {
  float all = 0;
  std::uint64_t likeliest =
      0;  // a chance's bits, which are in its order, and then what prefers the earlier lead
#pragma GCC unroll 9
  for (std::uint32_t lead = 0; lead < kLeads; ++lead) {
    all += lead_chances_[lead];
    likeliest =
        std::max(likeliest, std::uint64_t{std::bit_cast<std::uint32_t>(lead_chances_[lead])} << 32 | ~lead);
  }
  scale_ = 1 / all;
  const auto [chosen, confidence] =
      exits_.choose(scale_, lead_chance(Lead::unseen), static_cast<float>(settings_.right_metres));
  const Exits::Exit exit = exits_[chosen];
  Traced best{exit.from, exit.to, exit.metres, confidence, kMethods[~static_cast<std::uint32_t>(likeliest)]};
  if (best.by == Alighting::next_boarding && lead_chances_[index(Lead::transfer)] > 0)
    best.by = Alighting::transfer;
  return best;
}

}  // namespace fareflow::bus
