#pragma once

#include <array>
#include <map>

#include "engine/bucket.hpp"
#include "engine/declaration.hpp"
#include "metro/trips/pairing.hpp"
#include "metro/trips/quality.hpp"

namespace fareflow::stages {

/// Where an input of records keeps its time, its stations and, for counts, its numbers.
struct RecordInput {
  const char* name;
  const char* space;
  const char* time;
  Domain domain;
  std::array<std::string_view, 2> stations;  ///< an empty one stands for no role
  std::array<std::string_view, 2> counts{};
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
struct RecordCounts {
  std::map<Day, metro::DayRecords> days;
  std::int64_t outsized_ids = 0;

  void add(const engine::Bucket& bucket, const RecordInput& input, const metro::PairingSettings& limits);
  void merge(const RecordCounts& other);
  std::int64_t total_at(std::size_t station) const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & days & outsized_ids;
  }
};

}  // namespace fareflow::stages
