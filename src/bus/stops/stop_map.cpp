#include "bus/stops/stop_map.hpp"

#include <algorithm>

#include "learn/disjoint_sets.hpp"

namespace fareflow::bus {

StopMap::StopMap(std::vector<StopRecord> records, const GroupSettings& settings)
    : records_(std::move(records)),
      first_station_(static_cast<std::int32_t>(std::ranges::count(records_, Mode::bus, &StopRecord::mode))) {
  std::vector<Position> positions;
  positions.reserve(records_.size());
  for (const StopRecord& record : records_) positions.push_back(record.position);
  plane_ = network::Plane::around(positions);
  for (const Position position : positions)
    spots_.push_back({.point = plane_.point(position), .end = static_cast<std::int32_t>(spots_.size()) + 1});
  for (const LineStop stop : stations().stops()) {
    const std::size_t station = index((*this)[stop].station);
    by_station_.resize(std::max(by_station_.size(), station + 1), LineStop::none);
    by_station_[station] = stop;
  }
  index_lines();
  find_groups(settings);
}

void StopMap::index_lines() {
  const auto follows = [&](std::int32_t stop) {
    return stop > 0 && records_[stop].line == records_[stop - 1].line &&
           records_[stop].direction == records_[stop - 1].direction;
  };
  for (std::int32_t stop = 0; stop < first_station_; ++stop) {
    const std::size_t line = index(records_[stop].line);
    if (line >= lines_.size()) lines_.resize(line + 1, {stop, stop});
    lines_[line].end = stop + 1;
  }
  for (std::int32_t stop = first_station_ - 1; stop > 0; --stop) {
    if (follows(stop)) spots_[stop - 1].end = spots_[stop].end;
  }
}

void StopMap::find_groups(const GroupSettings& settings) {
  std::vector<Point> points;
  std::vector<Station> names;
  for (std::size_t stop = 0; stop < size(); ++stop) {
    points.push_back(spots_[stop].point);
    names.push_back(records_[stop].station);
  }
  members_ = members_of(group_stops(points, names, settings));
  for (const std::vector<int>& members : members_) {
    Point middle{0, 0};
    for (const int stop : members) {
      spots_[stop].group = static_cast<Group>(centres_.size());
      middle = middle + points[stop] * (1.0F / members.size());
    }
    centres_.push_back(static_cast<LineStop>(
        std::ranges::min(members, {}, [&](int stop) { return squared_metres(points[stop], middle); })));
  }
}

}  // namespace fareflow::bus
