#include "metro/trips/pairing.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <tuple>

namespace fareflow::metro {
namespace {

/// Within one time, order and mode, starts come before ends. Fares compare as bits, since they may be NaN.
auto tie_key(const Tap& tap) {
  return std::tuple(tap.order, tap.mode, !tap.starts_trip(), tap.station, tap.station_derived, tap.line,
                    tap.device, tap.action, tap.card_type, std::bit_cast<std::uint64_t>(tap.fare), tap.stop,
                    tap.placing, tap.doubt);
}

template <class Code>
bool may_be_equal(Code a, Code b) {
  return a == b || a == Code::none || b == Code::none;
}

bool repeats(const Tap& tap, const Tap& earlier, const PairingSettings& settings) {
  const Seconds window = tap.action == Action::board ? settings.bus_repeat_seconds : settings.repeat_seconds;
  return tap.action == earlier.action && tap.time - earlier.time <= window &&
         may_be_equal(tap.station, earlier.station) &&
         (tap.mode == Mode::metro || may_be_equal(tap.line, earlier.line));
}

/// Of a ride with two taps. Some exports show the fare on one and zero on the other, some show it on both,
/// and some write a debit as negative.
double fare_of(double one, double other) {
  return std::isnan(one) || std::abs(other) > std::abs(one) ? other : one;
}

/// The card pays for a second person on the bus that it has just boarded.
bool accompanies(const Trip& trip, const Trip& before) {
  constexpr Seconds kAtOneStop = 2 * kMinute;
  return trip.mode == Mode::bus && before.mode == Mode::bus && trip.personal() &&
         before.entry_time != kNoTime && trip.entry_time >= before.entry_time &&
         trip.entry_time - before.entry_time <= kAtOneStop && trip.entry_time % kHour != 0 &&
         (before.exit_time == kNoTime || before.exit_time > trip.entry_time) && trip.line == before.line &&
         trip.entry_station == before.entry_station;
}

/// Takes the taps of one mode in order, and keeps the trip that is under way.
class Pairer {
 public:
  Pairer(const PairingSettings& settings, std::vector<Trip>& trips) : settings_(settings), trips_(trips) {}

  void add(const Tap& tap) {
    if (tap.starts_trip()) {
      open_ = &tap;
      open_row_ = trips_.size();
      start(new_trip(tap), tap);
    } else {
      finish(closes_open_trip(tap) ? trips_[open_row_] : new_trip(tap), tap);
      open_ = nullptr;
    }
  }

  /// Taps with one time are put in the order that makes most trips, and fewest that end where they began.
  /// `next` is the mode's first later tap, if any.
  void add_tied(std::span<const Tap> tied, const Tap* next) {
    const auto first_end = std::ranges::partition_point(tied, &Tap::starts_trip);
    std::span<const Tap> starts(tied.begin(), first_end);
    std::span<const Tap> ends(first_end, tied.end());
    const bool last_start_has_later_end =
        next != nullptr && !next->starts_trip() && next->time - tied[0].time <= settings_.max_trip_seconds;
    const std::size_t held_back = last_start_has_later_end ? 1 : 0;
    while (!ends.empty()) {
      if (!closes_open_trip(ends.front()) && starts.size() > held_back) {
        add(starts.front());
        starts = starts.subspan(1);
      }
      const bool take_first = merit(ends.front(), starts) > merit(ends.back(), starts);
      add(take_first ? ends.front() : ends.back());
      ends = ends.subspan(take_first ? 1 : 0, ends.size() - 1);
    }
    for (const Tap& tap : starts) add(tap);
  }

 private:
  bool closes_open_trip(const Tap& end) const {
    return open_ != nullptr && end.time - open_->time <= settings_.max_trip_seconds &&
           (end.mode == Mode::metro || may_be_equal(end.line, open_->line));
  }

  /// People leave at another station than they entered, and tend to enter again where they left.
  int merit(const Tap& end, std::span<const Tap> later_starts) const {
    const bool goes_somewhere = closes_open_trip(end) && end.station != open_->station;
    const bool leads_on = !later_starts.empty() && end.station == later_starts.front().station;
    return (goes_somewhere ? 2 : 0) + (leads_on ? 1 : 0);
  }

  Trip& new_trip(const Tap& tap) { return trips_.emplace_back(Trip{.mode = tap.mode}); }

  static void start(Trip& trip, const Tap& tap) {
    trip.entry_time = tap.time;
    trip.entry_station = tap.station;
    trip.fare = tap.fare;
    trip.line = tap.line;
    trip.card_type = tap.card_type;
    trip.entry_stop = tap.stop;
    trip.placing = tap.placing;
    trip.doubt = tap.doubt;
    if (tap.station_derived) trip.derived = trip.inferred |= kEntryStation;
  }

  static void finish(Trip& trip, const Tap& tap) {
    trip.exit_time = tap.time;
    trip.exit_station = tap.station;
    trip.exit_stop = tap.stop;
    if (tap.mode == Mode::bus && tap.station != Station::none) trip.alighting = Alighting::tap;
    trip.fare = fare_of(trip.fare, tap.fare);
    if (trip.line == Line::none) trip.line = tap.line;
    if (trip.card_type == CardType::unknown) trip.card_type = tap.card_type;
    if (tap.station_derived) trip.derived = trip.inferred |= kExitStation;
  }

  const PairingSettings& settings_;
  std::vector<Trip>& trips_;
  const Tap* open_ = nullptr;
  std::size_t open_row_ = 0;
};

}  // namespace

void sort_taps(std::span<Tap> taps) {
  const auto before = [](const Tap& a, const Tap& b) {
    return a.time != b.time ? a.time < b.time : tie_key(a) < tie_key(b);
  };
  if (!std::ranges::is_sorted(taps, before)) std::ranges::sort(taps, before);

  const auto unordered = [](const Tap& tap) { return tap.order == Tap::kUnordered; };
  const auto tied = [](const Tap& a, const Tap& b) { return a.time == b.time && a.order == b.order; };
  if (std::ranges::all_of(taps, unordered) ||
      (std::ranges::none_of(taps, unordered) && std::ranges::adjacent_find(taps, tied) == taps.end()))
    return;
  for (Tap& tap : taps) tap.order = Tap::kUnordered;
  std::ranges::sort(taps, before);
}

bool is_shared_id(std::span<const Tap> taps, const PairingSettings& settings) {
  return exceeds_daily(settings.max_taps_per_day, taps.size(), [&](std::size_t i) { return taps[i].time; });
}

std::size_t remove_repeats(std::vector<Tap>& taps, const PairingSettings& settings) {
  const auto on_the_hour = [](const Tap& tap) { return tap.time % kHour == 0; };
  if (std::ranges::all_of(taps, on_the_hour) || is_shared_id(taps, settings)) return 0;

  std::array<Tap*, kModes> latest{};
  std::size_t kept = 0;
  for (const Tap& tap : taps) {
    Tap*& earlier = latest[index(tap.mode)];
    if (earlier == nullptr || !repeats(tap, *earlier, settings)) {
      earlier = &taps[kept++];
      if (earlier != &tap) *earlier = tap;
      continue;
    }
    earlier->fare = fare_of(earlier->fare, tap.fare);
    if (earlier->station == Station::none) {
      earlier->station = tap.station;
      earlier->station_derived = tap.station_derived;
      std::tie(earlier->stop, earlier->placing, earlier->doubt) = std::tie(tap.stop, tap.placing, tap.doubt);
    }
  }
  const std::size_t dropped = taps.size() - kept;
  taps.resize(kept);
  return dropped;
}

void pair_taps(std::span<const Tap> taps, const PairingSettings& settings, std::vector<Trip>& trips) {
  std::array<Pairer, kModes> pairers{Pairer(settings, trips), Pairer(settings, trips)};
  for (auto first = taps.begin(); first != taps.end();) {
    auto end = first + 1;
    while (end != taps.end() && end->time == first->time && end->order == first->order &&
           end->mode == first->mode)
      ++end;
    Pairer& pairer = pairers[index(first->mode)];
    if (end - first == 1) {
      pairer.add(*first);
    } else {
      const auto next = std::ranges::find(end, taps.end(), first->mode, &Tap::mode);
      pairer.add_tied({first, end}, next == taps.end() ? nullptr : &*next);
    }
    first = end;
  }
}

std::size_t merge_trips(std::span<Trip> trips) {
  const auto from_taps = [](const Trip& trip) { return (trip.flags & kReadyMade) == 0; };
  const auto given = std::ranges::partition_point(trips, from_taps);
  const std::span paired(trips.begin(), given);
  // The paired trip with that time, if its station fits.
  const auto find = [&](Seconds time, Station station, auto time_of, auto station_of) -> Trip* {
    for (Trip& trip : std::ranges::equal_range(paired, time, {}, &Trip::known_time)) {
      if (trip.*time_of == time && may_be_equal(trip.*station_of, station)) return &trip;
    }
    return nullptr;
  };
  std::vector<std::pair<Trip*, Trip>> better;
  const auto end = std::remove_if(given, trips.end(), [&](const Trip& trip) {
    Trip* same = find(trip.entry_time, trip.entry_station, &Trip::entry_time, &Trip::entry_station);
    if (same == nullptr)
      same = find(trip.exit_time, trip.exit_station, &Trip::exit_time, &Trip::exit_station);
    const auto stations = [](const Trip& of) {
      return int{of.entry_station != Station::none} + int{of.exit_station != Station::none};
    };
    if (same != nullptr && stations(trip) > stations(*same)) better.emplace_back(same, trip);
    return same != nullptr;
  });
  for (const auto& [place, trip] : better) *place = trip;
  std::ranges::stable_sort(trips.begin(), end, {}, &Trip::known_time);
  return trips.end() - end;
}

void flag_trips(std::span<Trip> trips, bool shared, const PairingSettings& settings) {
  const auto time_of = [&](std::size_t i) { return trips[i].known_time(); };
  const bool ready_made =
      std::ranges::any_of(trips, [](const Trip& trip) { return (trip.flags & kReadyMade) != 0; });
  shared = shared || (ready_made && exceeds_daily(settings.max_trips_per_day(), trips.size(), time_of));
  const Seconds closed_seconds = time_of_day(settings.service_from - settings.service_until);
  const auto closed_at = [&](Seconds time) {
    return time != kNoTime && time_of_day(time - settings.service_until) < closed_seconds;
  };
  for (Trip& trip : trips) {
    if (shared) trip.flags |= kSharedId;
    if (&trip != trips.data() && accompanies(trip, *(&trip - 1))) trip.flags |= kCompanion;
    if (trip.same_station()) trip.flags |= kSameStation;
    if (closed_at(trip.entry_time) || closed_at(trip.exit_time)) trip.flags |= kOutsideService;
    const Seconds seconds = trip.exit_time == kNoTime ? 0 : trip.exit_time - trip.known_time();
    if (seconds < 0 || seconds > settings.max_trip_seconds) trip.flags |= kOddDuration;
  }
}

}  // namespace fareflow::metro
