#pragma once

#include <cstdint>
#include <ranges>
#include <span>
#include <vector>

#include "bus/stops/stop_groups.hpp"
#include "core/records.hpp"

namespace fareflow::bus {

/// A row of `bus_stops`, or a metro station, which has only a name and a position.
struct StopRecord {
  Mode mode = Mode::bus;
  Line line = Line::none;
  Label direction = Label::none;
  std::int64_t sequence = 0;
  Station station = Station::none;
  Stop id = Stop::none;
  Position position;
};

/// The stop records of one place.
enum class Group : std::int32_t { none = -1 };

/// Consecutive stops of a StopMap, by their numbers.
struct StopRange {
  std::int32_t first = 0;
  std::int32_t end = 0;

  std::int32_t size() const { return end - first; }
  auto stops() const {
    return std::views::iota(first, end) |
           std::views::transform([](std::int32_t stop) { return static_cast<LineStop>(stop); });
  }
};

/// Every stop of every bus line, and the metro's stations, on a flat map and in groups.
class StopMap {
 public:
  /// The bus's records come first, by line and direction and in the order of travel.
  StopMap(std::vector<StopRecord> records, const GroupSettings& settings);

  std::size_t size() const { return records_.size(); }
  const StopRecord& operator[](LineStop stop) const { return records_[index(stop)]; }
  const network::Plane& plane() const { return plane_; }
  /// Unknown for `none`.
  Point point(LineStop stop) const { return stop == LineStop::none ? Point{} : spots_[index(stop)].point; }

  StopRange bus_stops() const { return {0, first_station_}; }
  StopRange stations() const { return {first_station_, static_cast<std::int32_t>(size())}; }
  /// In all its directions. Empty for a line that has no stops.
  StopRange line(Line line) const { return index(line) < lines_.size() ? lines_[index(line)] : StopRange{}; }
  /// The stops further down the line.
  StopRange after(LineStop stop) const {
    return {static_cast<std::int32_t>(stop) + 1, spots_[index(stop)].end};
  }

  /// Whether a bus goes from the one to the other.
  bool joins(LineStop from, LineStop to) const {
    return from != LineStop::none && to > from && static_cast<std::int32_t>(to) < after(from).end;
  }
  /// Whether a trip's entry_stop is sure to tell its line and direction.
  bool is_on_line(const Trip& trip) const {
    return trip.entry_stop != LineStop::none &&
           (trip.doubt == Doubt::none || joins(trip.entry_stop, trip.exit_stop));
  }

  /// Where a trip starts or ends: the bus stop that it holds, or the metro station of its name.
  LineStop entry_of(const Trip& trip) const { return stop_of(trip, trip.entry_stop, trip.entry_station); }
  LineStop exit_of(const Trip& trip) const { return stop_of(trip, trip.exit_stop, trip.exit_station); }

  Group group(LineStop stop) const { return spots_[index(stop)].group; }
  std::size_t groups() const { return members_.size(); }
  /// Rising.
  std::span<const int> members(Group group) const { return members_[index(group)]; }
  /// The record nearest to the group's middle. It gives the group its name and position.
  LineStop centre(Group group) const { return centres_[index(group)]; }

  /// Sites number the groups, and after them the stations, for those that are not on the map.
  std::size_t site_of(LineStop stop, Station station) const {
    return stop != LineStop::none ? index(group(stop)) : groups() + index(station);
  }
  StopRecord site(std::size_t number) const {
    return number < groups() ? (*this)[centre(static_cast<Group>(number))]
                             : StopRecord{.station = static_cast<Station>(number - groups())};
  }

 private:
  /// What every ride needs of a stop, kept small for the cache.
  struct Spot {
    Point point;
    std::int32_t end = 0;  ///< of its line in its direction
    Group group = Group::none;
  };

  LineStop stop_of(const Trip& trip, LineStop stop, Station station) const {
    if (trip.mode == Mode::bus) return stop;
    return index(station) < by_station_.size() ? by_station_[index(station)] : LineStop::none;
  }
  void index_lines();
  void find_groups(const GroupSettings& settings);

  std::vector<StopRecord> records_;
  network::Plane plane_;
  std::vector<Spot> spots_;
  std::int32_t first_station_ = 0;
  std::vector<StopRange> lines_;
  std::vector<LineStop> by_station_;  ///< of the metro
  std::vector<std::vector<int>> members_;
  std::vector<LineStop> centres_;
};

}  // namespace fareflow::bus
