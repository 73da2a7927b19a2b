#include "metro/patterns/station_flows.hpp"

#include <algorithm>
#include <numeric>

namespace fareflow::metro {

StationFlows::StationFlows(const LineLegs& legs, const Periods& periods, const StaySettings& settings)
    : legs_(&legs), periods_(periods), settings_(settings), slot_(settings.peak) {
  for (int period = 0; period < periods.count(); ++period) {
    slot_ = std::gcd(slot_, periods.end(period) - periods.start(period));
  }
  first_slot_ = (periods.count() + 1) * kMeasures;
  width_ = first_slot_ + kDay / slot_;
}

void StationFlows::count(const DayTrip& trip, DayLedger& into) const {
  const auto steps =
      trip.observed() ? legs_->between(trip.entry.station, trip.exit.station) : std::span<LineLegs::Step>();
  Seconds time = trip.entry.time;
  if (time != kNoTime && trip.entry.observed()) {
    stay(
        trip, trip.entry.station, time,
        settings_.walk_seconds + (steps.empty() ? settings_.wait_seconds : legs_->leg(steps[0]).wait_seconds),
        into);
  }
  // The moment of a count is unknown, so all of its ride stays in the interval in which it began.
  const auto advance = [&](Seconds seconds) { time += trip.counted ? 0 : seconds; };
  for (std::size_t i = 0; i < steps.size() && time != kNoTime; ++i) {
    const LineLeg& leg = legs_->leg(steps[i]);
    const Seconds before_boarding =
        (i == 0 ? settings_.walk_seconds : steps[i].walk_seconds) + leg.wait_seconds;
    if (i > 0) stay(trip, leg.board, time, before_boarding, into);
    advance(before_boarding + leg.run_seconds);
  }
  if (time != kNoTime) advance(settings_.walk_seconds);
  const Seconds exit_time = trip.exit.time != kNoTime ? trip.exit.time : time;
  if (exit_time != kNoTime && trip.exit.observed()) {
    stay(trip, trip.exit.station, exit_time - (trip.counted ? 0 : settings_.walk_seconds),
         settings_.walk_seconds, into);
  }
  pass_gate(trip, trip.entry, trip.entry.time != kNoTime ? trip.entry.time : exit_time,
            trip.entry.guessed ? kInferredEntries : kEntries, into);
  pass_gate(trip, trip.exit, exit_time, trip.exit.guessed ? kInferredExits : kExits, into);
}

void StationFlows::pass_gate(const DayTrip& trip, const DayTrip::End& end, Seconds time, Measure measure,
                             DayLedger& into) const {
  if (end.station == Station::none) return;
  const int period = time == kNoTime ? periods_.count() : periods_.of(time);
  DayLedger::add(into.row(trip.day, index(end.station), width_)[period * kMeasures + measure],
                 trip.passengers);
}

void StationFlows::stay(const DayTrip& trip, Station station, Seconds from, Seconds seconds,
                        DayLedger& into) const {
  const auto slots = into.row(trip.day, index(station), width_).subspan(first_slot_);
  from = std::clamp(from, periods_.day_start, periods_.day_start + kDay - 1);
  for (std::size_t slot = slot_of(from); seconds > 0; ++slot) {
    const Seconds slot_end = periods_.day_start + static_cast<Seconds>(slot + 1) * slot_;
    const Seconds here =
        trip.counted || slot + 1 == slots.size() ? seconds : std::min(seconds, slot_end - from);
    DayLedger::add(slots[slot], here * trip.passengers);
    from += here;
    seconds -= here;
  }
}

std::vector<StationFlow> StationFlows::flows(Day day, Station station) const {
  const auto row = ledger.find(day, index(station));
  std::vector<StationFlow> flows;
  for (int period = 0; period <= periods_.count() && !row.empty(); ++period) {
    const auto counts = row.subspan(period * kMeasures);
    StationFlow& flow = flows.emplace_back(counts[kEntries], counts[kExits], counts[kInferredEntries],
                                           counts[kInferredExits], kNoNumber, kNoNumber);
    if (period == periods_.count() || periods_.start(period) == periods_.end(period)) continue;
    const auto slots = row.subspan(first_slot_ + slot_of(periods_.start(period)),
                                   (periods_.end(period) - periods_.start(period)) / slot_);
    flow.mean_inside = std::accumulate(slots.begin(), slots.end(), 0.0) / (slots.size() * slot_);
    flow.peak_inside = static_cast<double>(std::ranges::max(slots)) / slot_;
  }
  return flows;
}

Matrix StationFlows::passengers(std::span<const Day> days, Station station) const {
  Matrix series(days.size(), periods_.count() - 2);
  for (std::size_t i = 0; i < days.size(); ++i) {
    const auto row = ledger.find(days[i], index(station));
    for (std::size_t j = 0; j < series.columns() && !row.empty(); ++j) {
      const auto counts = row.subspan((j + 1) * kMeasures);
      series(i, j) = static_cast<double>(counts[kEntries]) + counts[kExits];
    }
  }
  return series;
}

}  // namespace fareflow::metro
