#include "bus/commuters/frequent_stops.hpp"

#include <algorithm>

namespace fareflow::bus {
namespace {

constexpr int kPeriodBits = 12;
/// Out and back with one change. Larger sets name no other home or work, and their number explodes.
constexpr int kMostItems = 4;

/// An inspector's card has so many frequent items that their sets would not fit any memory.
constexpr int kMostFrequent = 256;

Item place_of(Item item) { return item >> kPeriodBits; }

}  // namespace

FrequentStops::FrequentStops(const StopMap& map, const WorkingDays& days, const CommuterSettings& settings)
    : map_(map),
      days_(days),
      periods_{.length = settings.period_seconds,
               .first = days.service.start,
               .last = days.service.start + kDay,
               .fuzziness = settings.fuzzy_seconds,
               .day_start = days.service.start},
      mining_{.min_baskets = static_cast<double>(days.needed(settings.min_share, settings)),
              .max_frequent = kMostFrequent,
              .max_size = kMostItems} {}

// A tap is fully in its own period, and in the next as far as it is near to it.
void FrequentStops::add(Day day, Seconds time, Station station, LineStop stop) {
  if (time == kNoTime || station == Station::none) return;
  const Item place = map_.site_of(stop, station);
  const Seconds clock = std::min(time - start_of(day), periods_.last - 1);
  for (const auto [period, degree] : periods_.fuzzy(clock)) {
    if (degree == 0) continue;
    const Item item = place << kPeriodBits | period;
    baskets_.add(item, static_cast<Degree>(std::min(2 * degree, int{kFullDegree})));
    sightings_.push_back({item, station, stop, clock});
  }
}

FrequentStops::Sighting FrequentStops::usual(Item item) const {
  const auto own = std::ranges::equal_range(sightings_, item, {}, &Sighting::item);
  return own[own.size() / 2];
}

Commute FrequentStops::find(std::span<const Trip> trips) {
  if (!std::ranges::all_of(trips, &Trip::personal)) return {Verdict::not_personal};
  baskets_.clear();
  sightings_.clear();
  Day open = 0;
  for (const Trip& trip : trips) {
    const Day day = days_.service.of(trip.known_time());
    if (!days_.holds(day)) continue;
    if (std::exchange(open, day) != day) baskets_.close();
    add(day, trip.entry_time, trip.entry_station, map_.entry_of(trip));
    if (!trip.guessed(kExitStation)) add(day, trip.exit_time, trip.exit_station, map_.exit_of(trip));
  }
  baskets_.close();
  if (static_cast<double>(baskets_.size()) < mining_.min_baskets) return {Verdict::few_days};

  const std::vector<FrequentSet> sets = frequent_itemsets(baskets_, mining_);
  const auto merit = [](const FrequentSet& set) {
    std::size_t places = 1;
    for (std::size_t i = 1; i < set.items.size(); ++i)
      places += place_of(set.items[i]) != place_of(set.items[i - 1]);
    return std::tuple(places > 1, set.items.size(), set.count);
  };
  const auto largest = std::ranges::max_element(sets, {}, merit);
  if (largest == sets.end() || !std::get<0>(merit(*largest))) return {Verdict::no_pair};

  std::ranges::stable_sort(sightings_, {},
                           [](const Sighting& seen) { return std::pair(seen.item, seen.clock); });
  std::vector<Sighting> day;
  for (const Item item : largest->items) day.push_back(usual(item));
  std::ranges::stable_sort(day, {}, &Sighting::clock);
  const Sighting& home = day.front();
  const Sighting* work = nullptr;
  for (Seconds longest = -1; const Sighting& seen : std::span(day).subspan(1)) {
    const Seconds pause = seen.clock - (&seen - 1)->clock;
    if (place_of(seen.item) == place_of(home.item) || pause <= longest) continue;
    longest = pause;
    work = &seen;
  }
  const auto anchor = [&](const Sighting& seen) {
    return Anchor{seen.station, seen.stop, map_.point(seen.stop)};
  };
  const bool returns = work->clock - home.clock > periods_.length;
  return {.verdict = Verdict::commuter,
          .days = static_cast<int>(largest->count / kFullDegree),
          .home = anchor(home),
          .work = anchor(*work),
          .outbound_time = time_of_day(home.clock),
          .return_time = returns ? time_of_day(work->clock) : kNoTime};
}

}  // namespace fareflow::bus
