#include "stages/record_counts.hpp"

namespace fareflow::stages {
namespace {

/// Spares the search in the map for all but the first record of each day in a bucket.
class DayFinder {
 public:
  DayFinder(std::map<Day, metro::DayRecords>& days, std::size_t stations)
      : days_(days), stations_(stations) {}

  metro::DayRecords& operator[](Day day) {
    auto& [held, records] = recent_[static_cast<std::size_t>(day) % recent_.size()];
    if (records != nullptr && held == day) return *records;
    records = &days_[held = day];
    records->by_station.resize(stations_);
    return *records;
  }

 private:
  std::map<Day, metro::DayRecords>& days_;
  std::size_t stations_;
  std::array<std::pair<Day, metro::DayRecords*>, 512> recent_{};
};

/// Adds to a counter some calls later, once it has been fetched: a year of stations does not fit the cache.
class LateAdder {
 public:
  LateAdder() { waiting_.fill({&nothing_, 0}); }
  LateAdder(const LateAdder&) = delete;
  LateAdder& operator=(const LateAdder&) = delete;
  ~LateAdder() {
    for (const auto& [counter, count] : waiting_) *counter += count;
  }

  void add(std::int64_t& counter, std::int64_t count) {
    __builtin_prefetch(&counter, 1);
    auto& oldest = waiting_[next_++ % waiting_.size()];
    *oldest.first += oldest.second;
    oldest = {&counter, count};
  }

 private:
  std::array<std::pair<std::int64_t*, std::int64_t>, 32> waiting_;
  std::size_t next_ = 0;
  std::int64_t nothing_ = 0;
};

}  // namespace

void RecordCounts::add(const engine::Bucket& bucket, const RecordInput& input,
                       const metro::PairingSettings& limits) {
  const engine::Context& context = bucket.context();
  const engine::BucketRows& rows = bucket.rows(input.name);
  if (rows.size == 0) return;
  const input::Column time = rows[input.time], mode = rows.optional("mode"), action = rows.optional("action");
  const std::array stations{rows.optional(input.stations[0]), rows.optional(input.stations[1])};
  const std::array counts{rows.optional(input.counts[0]), rows.optional(input.counts[1])};
  const bool counted = !input.counts[0].empty();
  const Seconds day_start = bucket.space() == engine::kCards ? context.job().service_day_start : 0;
  const DayRange period = context.job().period;

  DayFinder finder(days, context.names().sorted[index(input.domain)].size());
  LateAdder adder;
  for (std::size_t person = 0; person + 1 < rows.starts.size(); ++person) {
    const std::size_t first = rows.starts[person];
    const std::size_t end = rows.starts[person + 1];
    for (std::size_t row = first; row < end; ++row) {
      const Day day = day_of(time[row] - day_start);
      if (!period.contains(day)) continue;
      metro::DayRecords& records = finder[day];
      if (!counted && rows.is_copy(person, row, time)) {
        ++records.copies;
        continue;
      }
      const std::int64_t count = counted ? counts[0][row] + counts[1].code(row, Value{0}) : 1;
      records.records += count;
      if (input::mode_of_row(mode, action, row) != Mode::metro) continue;
      for (const input::Column& station : stations) {
        if (station.has(row)) adder.add(records.by_station[station[row]], count);
      }
    }
    const std::size_t limit =
        input.stations[1].empty() ? limits.max_taps_per_day : limits.max_trips_per_day();
    outsized_ids +=
        !counted && metro::exceeds_daily(limit, end - first, [&](std::size_t i) { return time[first + i]; });
  }
}

void RecordCounts::merge(const RecordCounts& other) {
  outsized_ids += other.outsized_ids;
  for (const auto& [day, from] : other.days) {
    metro::DayRecords& into = days[day];
    into.records += from.records;
    into.copies += from.copies;
    for (std::size_t station = 0; station < from.by_station.size(); ++station)
      into.at(station) += from.by_station[station];
  }
}

std::int64_t RecordCounts::total_at(std::size_t station) const {
  std::int64_t total = 0;
  for (const auto& [day, records] : days) total += records.count_at(station);
  return total;
}

}  // namespace fareflow::stages
