#pragma once

#include <cstdint>
#include <ranges>
#include <span>
#include <vector>

#include "core/codes.hpp"
#include "core/geography.hpp"
#include "core/records.hpp"

namespace fareflow::network {

/// A place in MetroGraph::sections().
enum class SectionId : std::int32_t { none = -1 };

/// One line's track between two neighbouring stations, in one direction.
struct Section {
  Station from = Station::none;
  Station to = Station::none;
  Line line = Line::none;
  std::uint8_t direction = 0;  ///< 0 along the line's sequence, 1 against it
  double run_seconds = 0;      ///< with the dwell
  double metres = 0;
  double headway_seconds = 0;   ///< of all the line's branches together
  double capacity = kNoNumber;  ///< riders in a train; the only value that may be unknown

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & from & to & line & direction & run_seconds & metres & headway_seconds & capacity;
  }
};

/// Going on from one section to one that starts where it ends.
struct Turn {
  bool change = true;  ///< false if the rider stays on the train
  double walk_seconds = 0;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & change & walk_seconds;
  }
};

/// A metro as sections and the turns between them; see network/build.hpp. It answers for any station code,
/// also one that no line serves.
class MetroGraph {
 public:
  MetroGraph() = default;
  /// Every turn starts as a change with no walk. `positions` is by station code.
  MetroGraph(std::vector<Section> sections, std::span<const Position> positions);

  /// Sorted by (to, from, line).
  std::span<const Section> sections() const { return sections_; }
  const Section& section(SectionId id) const { return sections_[index(id)]; }
  /// `none` if the line has no such section.
  SectionId find(Line line, Station from, Station to) const;

  /// Those that a line serves, in order of code.
  std::span<const Station> stations() const { return stations_; }
  /// One more than the highest code of a served station.
  std::size_t station_limit() const { return leaving_.size(); }
  /// One more than the highest code of a line.
  std::size_t line_limit() const;
  bool serves(Station station) const { return !leaving(station).empty() || !arriving(station).empty(); }
  Position position(Station station) const;

  /// The places in sections() of those that end at `station`.
  std::ranges::iota_view<std::int32_t, std::int32_t> arriving(Station station) const {
    if (index(station) >= station_limit()) return {0, 0};
    return {first_arriving_[index(station)], first_arriving_[index(station) + 1]};
  }
  std::span<const SectionId> leaving(Station station) const {
    if (index(station) >= station_limit()) return {};
    return leaving_[index(station)];
  }

  /// `to` must start where `from` ends. The turns into one section have consecutive places.
  std::size_t turn_place(SectionId from, SectionId to) const {
    return turn_base_[index(to)] + static_cast<std::int32_t>(from);
  }
  std::size_t turn_count() const { return turns_.size(); }
  const Turn& turn(SectionId from, SectionId to) const { return turns_[turn_place(from, to)]; }
  Turn& turn(SectionId from, SectionId to) { return turns_[turn_place(from, to)]; }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & sections_ & stations_ & lats_ & lons_ & first_arriving_ & leaving_ & turn_base_ & turns_;
  }

 private:
  std::vector<Section> sections_;
  std::vector<Station> stations_;
  std::vector<double> lats_, lons_;
  std::vector<std::int32_t> first_arriving_;
  std::vector<std::vector<SectionId>> leaving_;
  std::vector<std::int32_t> turn_base_;
  std::vector<Turn> turns_;
};

}  // namespace fareflow::network
