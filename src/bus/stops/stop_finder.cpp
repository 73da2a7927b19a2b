#include "bus/stops/stop_finder.hpp"

#include <algorithm>

#include "network/point_index.hpp"

namespace fareflow::bus {

StopFinder::StopFinder(const StopMap& map, std::span<const std::string> labels,
                       const PlacingSettings& settings)
    : map_(map), settings_(settings) {
  for (const std::string& label : labels) {
    const auto trunk = std::ranges::lower_bound(labels, label.substr(0, label.find('/')));
    const bool known = *trunk == label.substr(0, label.find('/'));
    trunks_.push_back(static_cast<Label>(known ? trunk - labels.begin() : std::ssize(trunks_)));
  }
  std::vector<Point> points;
  for (const LineStop stop : map.bus_stops().stops()) {
    const StopRecord& record = map[stop];
    const auto list = [&](std::vector<Entries>& lists, std::size_t key) {
      lists.resize(std::max(lists.size(), key + 1));
      lists[key].push_back({record.line, record.direction, stop, map.after(stop).size() == 0});
    };
    list(by_station_, index(record.station));
    if (record.id != Stop::none) list(by_id_, index(record.id));
    points.push_back(map.point(stop));
  }
  stops_ = network::index_points(points);
}

FoundStop StopFinder::find(Whereabouts record, const VehicleCalls& calls) const {
  const Call* call = call_at(calls, record.vehicle, record.time);
  if (call != nullptr && call->doubt() != Doubt::line) {
    const StopRecord& halt = map_[call->stop()];
    if (record.line == Line::none) record.line = halt.line;
    if (record.line == halt.line && record.direction == Label::none && call->doubt() == Doubt::none)
      record.direction = halt.direction;
  }
  FoundStop found = by_name(record, Placing::tap);
  if (found.stop != LineStop::none) return found;
  if (record.position.known()) found = by_position(record);
  if (found.stop != LineStop::none || call == nullptr) return found;
  const StopRecord& halt = map_[call->stop()];
  record.station = halt.station;
  record.id = halt.id;
  return by_name(record, Placing::vehicle);
}

FoundStop StopFinder::by_name(const Whereabouts& record, Placing placing) const {
  FoundStop found;
  if (index(record.id) < by_id_.size()) found = among(by_id_[index(record.id)], record, placing);
  if (found.stop == LineStop::none && index(record.station) < by_station_.size())
    found = among(by_station_[index(record.station)], record, placing);
  return found;
}

FoundStop StopFinder::among(const Entries& entries, const Whereabouts& record, Placing placing) const {
  if (entries.empty()) return {};
  // A binary search without branches, which the processor could only guess.
  const Entry* start = entries.data();
  for (std::size_t count = entries.size(); count > 1; count -= count / 2)
    start += start[count / 2 - 1].line < record.line ? count / 2 : 0;
  const Entry* end = start;
  while (end != entries.data() + entries.size() && end->line == record.line) ++end;
  const std::span on_line(start, end);
  if (on_line.empty()) {
    // A name may stand for several places, of which a position tells the nearest.
    const Point at = map_.plane().point(record.position);
    const auto away = [&](const Entry& entry) { return squared_metres(map_.point(entry.stop), at); };
    return {(at.known() ? std::ranges::min(entries, {}, away) : entries[0]).stop, placing, Doubt::line};
  }
  // Where a line calls twice, its first call reaches all that the second does. A reader at the terminus often
  // still shows the direction in which the bus came.
  const Entry* first = nullptr;
  for (const Entry& entry : on_line) {
    if (entry.terminus || (record.direction != Label::none && !runs(entry.direction, record.direction)))
      continue;
    if (first != nullptr && first->direction != entry.direction)
      return {first->stop, placing, Doubt::direction};
    if (first == nullptr) first = &entry;
  }
  return first != nullptr ? FoundStop{first->stop, placing}
                          : FoundStop{on_line[0].stop, placing, Doubt::direction};
}

FoundStop StopFinder::by_position(const Whereabouts& record) const {
  const Point at = map_.plane().point(record.position);
  const auto nearest_of = [&](Label direction) {
    LineStop best = LineStop::none;
    auto least = static_cast<float>(settings_.max_metres * settings_.max_metres);
    for (const LineStop stop : map_.line(record.line).stops()) {
      const float squared = squared_metres(map_.point(stop), at);
      if (squared >= least || (direction != Label::none && !runs(map_[stop].direction, direction))) continue;
      least = squared;
      best = stop;
    }
    return best;
  };
  if (const LineStop stop = record.direction == Label::none ? LineStop::none : nearest_of(record.direction);
      stop != LineStop::none) {
    // A loop's last stop may be the nearer, though the ride starts at its first.
    const bool terminus = map_.after(stop).size() == 0;
    return {stop, Placing::position, terminus ? Doubt::direction : Doubt::none};
  }
  if (const LineStop stop = nearest_of(Label::none); stop != LineStop::none)
    return {stop, Placing::position, Doubt::direction};
  const Neighbour any = stops_.nearest(network::coordinates(at), settings_.max_metres);
  return any.row < 0 ? FoundStop{}
                     : FoundStop{static_cast<LineStop>(any.row), Placing::position, Doubt::line};
}

const Call* StopFinder::call_at(const VehicleCalls& calls, Vehicle vehicle, Seconds time) const {
  // Riders tap after the bus has come, so a later call must be this much nearer in time to be theirs.
  constexpr Seconds kLaterFactor = 3;
  if (index(vehicle) >= calls.size()) return nullptr;
  const std::vector<Call>& own = calls[index(vehicle)];
  const auto later = std::ranges::upper_bound(own, time, {}, &Call::time);
  const Call* best = nullptr;
  Seconds least = settings_.max_call_seconds;
  if (later != own.begin() && time - later[-1].time() <= least) {
    best = &later[-1];
    least = time - best->time();
  }
  if (later != own.end() && kLaterFactor * (later->time() - time) < least) best = &*later;
  return best != nullptr && best->stop() != LineStop::none ? best : nullptr;
}

}  // namespace fareflow::bus
