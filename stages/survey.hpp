#pragma once

#include <array>
#include <map>

#include "engine/bucket.hpp"
#include "engine/declaration.hpp"
#include "metro/trips/quality.hpp"

namespace fareflow::stages {

/// Where an input of records keeps its time, its stations and, for counts, its numbers.
struct RecordInput {
  const char* name;
  const char* space;
  const char* time;
  Domain domain;
  std::array<const char*, 2> stations;  ///< a null stands for no role
  std::array<const char*, 2> counts{};
};

inline constexpr std::array<RecordInput, 5> kRecordInputs{{
    {"taps", engine::kCards, "time", Domain::station, {"station"}},
    {"trips", engine::kCards, "entry_time", Domain::station, {"entry_station", "exit_station"}},
    {"od_counts", engine::kCounts, "date", Domain::station, {"origin", "destination"}, {"trips"}},
    {"station_counts", engine::kCounts, "date", Domain::station, {"station"}, {"entries", "exits"}},
    {"tickets", engine::kPassengers, "departure", Domain::rail_station, {"from_station", "to_station"}},
}};

/// One input's records within the job's period, by day and station, as they were read. Bus stops are left
/// out.
struct Survey {
  std::map<Day, metro::DayRecords> days;
  std::int64_t outsized_ids = 0;

  void add(const engine::Bucket& bucket, const RecordInput& input, int max_taps_per_day);
  void merge(const Survey& other);
  std::int64_t total_at(std::size_t station) const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & days & outsized_ids;
  }
};

}  // namespace fareflow::stages
