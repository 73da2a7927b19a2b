#include "metro/days/day_book.hpp"

#include <algorithm>
#include <cmath>

#include "learn/statistics.hpp"

namespace fareflow::metro {
namespace {

constexpr std::size_t kSlotsPerHour = kHour / kSlot;

std::size_t slot_row(Series series) { return series ? 1 + *series : 0; }

std::size_t place_of(Station station, const Service& service) {
  return std::ranges::lower_bound(service.stations, station) - service.stations.begin();
}

/// Adds the squared distances between the rows of `counts`, each divided by its sum.
void add_squared_distances(Matrix counts, Matrix& squares) {
  for (std::size_t i = 0; i < counts.rows(); ++i) {
    const double total = std::max(sum(counts.row(i)), 1.0);
    for (double& count : counts.row(i)) count /= total;
    for (std::size_t j = 0; j < i; ++j) squares(i, j) += squared_distance(counts.row(i), counts.row(j));
  }
}

}  // namespace

void DayLedgers::add(DayLedgers other) {
  for (const auto part :
       {&DayLedgers::stations, &DayLedgers::matrix, &DayLedgers::slots, &DayLedgers::legs}) {
    (this->*part).add(std::move(other.*part));
  }
}

void DayLedgers::drop(Day day) {
  for (DayLedger* part : {&stations, &matrix, &slots, &legs}) part->drop(day);
}

std::size_t DayBook::slot_of(Seconds time) const {
  return std::clamp<Seconds>((time - first_slot_start()) / kSlot, 0, kSlots - 1);
}

void DayBook::count(const DayTrip& trip, DayLedgers& into) const {
  const bool timed = trip.entry.time != kNoTime;
  if (timed && trip.entry.time < settings_.service_start) return;
  const auto add = [&](DayLedger& ledger, std::size_t row, std::size_t column, std::size_t width) {
    DayLedger::add(ledger.row(trip.day, row, width)[column], trip.passengers);
  };
  if (trip.entry.observed()) add(into.stations, index(trip.entry.station), 0, 2);
  if (trip.exit.observed()) add(into.stations, index(trip.exit.station), 1, 2);
  if (trip.entry.observed() && timed) add(into.slots, 0, slot_of(trip.entry.time), kSlots);
  if (!trip.observed()) return;
  if (keeps_matrix()) add(into.matrix, index(trip.entry.station), index(trip.exit.station), stations_);
  if (trip.mode == Mode::metro) count_legs(trip, into);
}

void DayBook::count_legs(const DayTrip& trip, DayLedgers& into) const {
  Seconds time = trip.entry.time;
  for (const LineLegs::Step& step : legs_->between(trip.entry.station, trip.exit.station)) {
    const LineLeg& leg = legs_->leg(step);
    const Service& service = legs_->services()[leg.service];
    DayLedger::add(into.legs.row(trip.day, leg.service, service.legs.size())[leg.place], trip.passengers);
    if (time == kNoTime) continue;
    // A leg counts in the slot in which it is boarded. Counts stay in theirs, as their moment is unknown.
    if (!trip.counted) time += step.walk_seconds + leg.wait_seconds;
    const std::size_t width = 1 + service.sections.size();
    DayLedger::Count* slot =
        &into.slots.row(trip.day, slot_row(leg.service), kSlots * width)[slot_of(time) * width];
    DayLedger::add(slot[0], trip.passengers);
    for (const std::uint16_t section : leg.sections) DayLedger::add(slot[1 + section], trip.passengers);
    if (!trip.counted) time += leg.run_seconds;
  }
}

std::vector<Series> DayBook::series() const {
  std::vector<Series> all(1 + legs_->services().size());
  for (std::size_t i = 1; i < all.size(); ++i) all[i] = i - 1;
  return all;
}

std::vector<Station> DayBook::stations(Series series) const {
  if (series) return legs_->services()[*series].stations;
  std::vector<Station> all(stations_);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<Station>(i);
  return all;
}

DayCounts DayBook::counts(Series series) const {
  DayCounts counts{.days = ledgers.stations.days()};
  if (series) std::erase_if(counts.days, [&](Day day) { return ledgers.legs.find(day, *series).empty(); });
  counts.boardings = counts.alightings = Matrix(counts.days.size(), stations(series).size());
  counts.hours = Matrix(counts.days.size(), kSlots / kSlotsPerHour);
  for (std::size_t i = 0; i < counts.days.size(); ++i) {
    const auto slots = ledgers.slots.find(counts.days[i], slot_row(series));
    for (std::size_t slot = 0; slot < kSlots && !slots.empty(); ++slot) {
      counts.hours(i, slot / kSlotsPerHour) += slots[slot * slots.size() / kSlots];
    }
    for (std::size_t station = 0; station < stations_ && !series; ++station) {
      const auto both = ledgers.stations.find(counts.days[i], station);
      if (both.empty()) continue;
      counts.boardings(i, station) = both[0];
      counts.alightings(i, station) = both[1];
    }
  }
  if (!series) return counts;
  const Service& service = legs_->services()[*series];
  for (const std::int32_t number : service.legs) {
    const LineLeg& leg = legs_->legs()[number];
    const std::size_t board = place_of(leg.board, service);
    const std::size_t alight = place_of(leg.alight, service);
    for (std::size_t i = 0; i < counts.days.size(); ++i) {
      const double passengers = ledgers.legs.find(counts.days[i], *series)[leg.place];
      counts.boardings(i, board) += passengers;
      counts.alightings(i, alight) += passengers;
    }
  }
  return counts;
}

std::optional<Matrix> DayBook::matrix_distances(Series series, std::span<const Day> days) const {
  if (!series && ledgers.matrix.days().empty()) return std::nullopt;
  Matrix distances(days.size(), days.size());
  // One origin at a time: the days' whole matrices need not fit in memory at once.
  for (const Station origin : stations(series)) {
    std::vector<std::size_t> columns;
    if (series) {
      for (const std::int32_t number : legs_->services()[*series].legs) {
        if (legs_->legs()[number].board == origin) columns.push_back(legs_->legs()[number].place);
      }
    } else {
      columns = first_numbers(stations_);
    }
    Matrix rows(days.size(), columns.size());
    for (std::size_t i = 0; i < days.size(); ++i) {
      const auto counts =
          series ? ledgers.legs.find(days[i], *series) : ledgers.matrix.find(days[i], index(origin));
      for (std::size_t j = 0; j < columns.size() && !counts.empty(); ++j) rows(i, j) = counts[columns[j]];
    }
    add_squared_distances(std::move(rows), distances);
  }
  for (std::size_t i = 0; i < days.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) distances(j, i) = distances(i, j) = std::sqrt(distances(i, j));
  }
  return distances;
}

DayProfile DayBook::profile(Series series, std::span<const Day> days) const {
  Matrix halves(kSlots, series ? 1 + legs_->services()[*series].sections.size() : 1);
  double timed_days = 0;
  for (const Day day : days) {
    const auto counts = ledgers.slots.find(day, slot_row(series));
    timed_days += counts.empty() ? 0 : 1;
    for (std::size_t i = 0; i < counts.size(); ++i) halves.values()[i] += counts[i];
  }
  for (double& passengers : halves.values()) passengers /= std::max(timed_days, 1.0);

  // Counts by the hour leave every second half hour empty.
  std::vector<std::size_t> hours;
  for (std::size_t slot = 0; slot < kSlots; ++slot) {
    if (slot % kSlotsPerHour == 0) hours.push_back(slot);
    if (slot % kSlotsPerHour != 0 && halves(slot, 0) > 0) return {first_slot_start(), kSlot, halves};
  }
  return {first_slot_start(), kHour, halves.select_rows(hours)};
}

std::vector<double> DayBook::mean_leg_passengers(std::span<const Day> days) const {
  std::vector<double> passengers(legs_->legs().size());
  for (const Day day : days) {
    for (std::size_t service = 0; service < legs_->services().size(); ++service) {
      const auto counts = ledgers.legs.find(day, service);
      for (std::size_t i = 0; i < counts.size(); ++i)
        passengers[legs_->services()[service].legs[i]] += counts[i];
    }
  }
  for (double& total : passengers) total /= std::max<double>(days.size(), 1);
  return passengers;
}

}  // namespace fareflow::metro
