#include "metro/trips/repair.hpp"

#include <algorithm>

namespace fareflow::metro {
namespace {

constexpr float kSurestGuess = 0.9999F;  ///< a stored confidence of 1 tells that nothing was guessed

bool is_damaged(const Trip& trip) {
  return trip.mode == Mode::metro &&
         (trip.entry_station == Station::none || trip.exit_station == Station::none ||
          trip.entry_time == kNoTime || trip.exit_time == kNoTime);
}

}  // namespace

bool Repairer::has_work(std::span<const Trip> trips) const {
  return settings_.method != FillMethod::none && std::ranges::any_of(trips, is_damaged);
}

void Repairer::repair(std::span<Trip> trips) {
  if (!has_work(trips)) return;
  rides_.clear();
  append_rides(trips, days_, rides_);
  mend(0, rides_.size(), trips);
}

void Repairer::repair(std::span<Trip> trips, std::span<const Ride> history) {
  if (!has_work(trips)) return;
  own_rides_.clear();
  append_rides(trips, days_, own_rides_);
  const std::ptrdiff_t reach = settings_.history_rides;
  for (auto first = own_rides_.begin(), end = first; first != own_rides_.end(); first = end) {
    end = std::find_if(first, own_rides_.end(), [&](const Ride& ride) { return ride.day != first->day; });
    if (std::all_of(first, end, [](const Ride& ride) { return ride.timed && ride.has_stations(); })) continue;
    const auto [before, after] = std::ranges::equal_range(history, first->day, {}, &Ride::day);
    rides_.assign(before - std::min(reach, before - history.begin()), before);
    const std::size_t start = rides_.size();
    rides_.insert(rides_.end(), first, end);
    rides_.insert(rides_.end(), after, after + std::min(reach, history.end() - after));
    mend(start, start + (end - first), trips);
  }
}

// The rides stay as they were recorded: one guess is no evidence for the next.
void Repairer::mend(std::size_t first, std::size_t end, std::span<Trip> trips) {
  for (std::size_t position = first; position < end; ++position) {
    if ((trips[rides_[position].row].flags & kContinued) != 0) continue;
    if (!rides_[position].has_stations()) fill_stations(position, trips[rides_[position].row]);
    if (!rides_[position].timed) estimate_time(rides_[position], trips);
  }
}

Guess Repairer::guess(std::span<const Ride> history, std::size_t position, End end) {
  const Gap gap(history, position, end, settings_.history_rides);
  const bool by_model = settings_.method == FillMethod::model;
  const Guess best = by_model ? guesser_.likeliest(gap) : naive_bayes_.guess(gap);
  if (slice_) return best.from_history && best.confidence >= settings_.slice_confidence ? best : Guess{};
  const double draw_below = gap.ride.timed ? settings_.draw_timed_below : settings_.draw_below;
  if (best.station == Station::none || best.from_history || best.confidence >= draw_below) return best;

  const auto time = static_cast<std::uint64_t>(gap.ride.time[kEntry]);
  // Where times are coarse, the rides around it still tell one card's gap from another's. Their stations
  // count by their places in the model, as codes differ from run to run.
  std::uint64_t key = combine(time, &gap.ride - gap.rides.data());
  for (const Ride& ride : gap.rides)
    key = combine(key, model_.crowd.place(ride.station[kEntry]) + model_.crowd.place(ride.station[kExit]));
  Random random(settings_.seed, "fill", key);
  const Guess drawn = guesser_.draw(random);
  return drawn.station != Station::none ? drawn : best;
}

void Repairer::fill_stations(std::size_t position, Trip& trip) {
  Ride& ride = rides_[position];
  const auto recorded = ride.station;
  // With both missing, the end whose time is known goes first, and then serves as the known station.
  const End first = trip.entry_time != kNoTime ? kEntry : kExit;
  for (const End end : {first, opposite(first)}) {
    if (ride.station[end] != Station::none) continue;
    const Guess found = guess(rides_, position, end);
    if (found.station == Station::none) continue;
    ride.station[end] = found.station;
    (end == kEntry ? trip.entry_station : trip.exit_station) = found.station;
    trip.inferred |= end == kEntry ? kEntryStation : kExitStation;
    trip.confidence *= std::min(found.confidence, kSurestGuess);
    if (trip.same_station()) trip.flags |= kSameStation;
  }
  ride.station = recorded;
}

/// The estimate never reaches into the card's trip before or after on that service day, nor moves a trip to
/// another.
void Repairer::estimate_time(const Ride& ride, std::span<Trip> trips) const {
  Trip& trip = trips[ride.row];
  if (trip.entry_station == Station::none || trip.exit_station == Station::none) return;
  const auto seconds = model_.crowd.typical_seconds(trip.entry_station, trip.exit_station);
  if (!seconds) return;
  const auto on_the_day = [&](std::size_t row) {
    return row < trips.size() && days_.of(trips[row].known_time()) == ride.day;
  };
  if (trip.exit_time == kNoTime) {
    trip.exit_time = trip.entry_time + *seconds;
    if (on_the_day(ride.row + 1)) trip.exit_time = std::min(trip.exit_time, trips[ride.row + 1].known_time());
    trip.inferred |= kExitTime;
  } else if (trip.entry_time == kNoTime) {
    Seconds earliest = start_of(ride.day) + days_.start;
    if (ride.row > 0 && on_the_day(ride.row - 1))
      earliest = std::max({earliest, trips[ride.row - 1].entry_time, trips[ride.row - 1].exit_time});
    trip.entry_time = std::min(std::max(trip.exit_time - *seconds, earliest), trip.exit_time);
    trip.inferred |= kEntryTime;
  }
}

}  // namespace fareflow::metro
