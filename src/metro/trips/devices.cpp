#include "metro/trips/devices.hpp"

#include <algorithm>
#include <map>
#include <string_view>

namespace fareflow::metro {
namespace {

class Votes {
 public:
  void add(Station station, std::int64_t votes = 1) {
    total_ += votes;
    most_ = std::max(most_, counts_[station] += votes);
  }
  std::int64_t total() const { return total_; }
  std::int64_t most() const { return most_; }

  /// The station with at least that share of the votes, if any.
  Station winner(double share) const {
    for (const auto& [station, count] : counts_) {
      if (count == most_ && static_cast<double>(count) >= share * static_cast<double>(total_)) return station;
    }
    return Station::none;
  }

 private:
  std::map<Station, std::int64_t> counts_;
  std::int64_t total_ = 0;
  std::int64_t most_ = 0;
};

using VotesByPrefix = std::map<std::string_view, Votes>;

/// Whether a device that joins a prefix's first device is nearly always at the same station. Where none
/// joins, nothing tests the prefix, and only a long one is believed.
bool tells_stations_apart(const VotesByPrefix& prefixes, bool is_long, double agreement) {
  std::int64_t joined = 0;
  std::int64_t agreed = 0;
  for (const auto& [prefix, votes] : prefixes) {
    joined += votes.total() - 1;
    agreed += votes.most() - 1;
  }
  if (joined == 0) return is_long;
  // All ids may begin alike, and one prefix alone proves nothing.
  return (is_long || prefixes.size() > 1) &&
         static_cast<double>(agreed) >= agreement * static_cast<double>(joined);
}

}  // namespace

std::vector<DevicePlace> place_devices(std::span<const std::string> ids, std::span<const Sighting> sightings,
                                       double agreement) {
  std::map<Device, Votes> seen;
  for (const Sighting& sighting : sightings) seen[sighting.device].add(sighting.station, sighting.taps);
  std::vector<DevicePlace> places(ids.size());
  std::vector<std::size_t> fixed;
  std::size_t longest = 0;
  for (const auto& [device, votes] : seen) {
    places[index(device)].station = votes.winner(agreement);
    if (places[index(device)].station == Station::none) continue;
    fixed.push_back(index(device));
    longest = std::max(longest, ids[index(device)].size());
  }
  // Ids that mostly occur at several stations are gate numbers within a station, and tell nothing.
  if (2 * fixed.size() <= seen.size()) return std::vector<DevicePlace>(ids.size());

  for (std::size_t length = longest; length > 0; --length) {
    const auto prefix_of = [&](std::size_t device) {
      return std::string_view(ids[device]).substr(0, length);
    };
    VotesByPrefix prefixes;
    for (const std::size_t device : fixed) prefixes[prefix_of(device)].add(places[device].station);
    if (!tells_stations_apart(prefixes, 3 * length >= 2 * longest, agreement)) continue;
    for (std::size_t device = 0; device < ids.size(); ++device) {
      if (places[device].station != Station::none || seen.contains(static_cast<Device>(device))) continue;
      if (const auto found = prefixes.find(prefix_of(device)); found != prefixes.end()) {
        places[device] = {found->second.winner(agreement), static_cast<int>(length)};
      }
    }
  }
  return places;
}

DeviceTaps name_sightings(const Names& names, const std::vector<Sighting>& sightings) {
  std::vector<std::map<Station, std::int32_t>> counts(names.count<Device>());
  for (const Sighting& seen : sightings) counts[index(seen.device)][seen.station] += seen.taps;
  DeviceTaps named;
  for (std::size_t device = 0; device < counts.size(); ++device) {
    for (const auto& [station, taps] : counts[device])
      named[names.all<Device>()[device]][std::string(names.of(station))] = taps;
  }
  return named;
}

std::vector<DevicePlace> places_from(const DeviceTaps& named, const Names& names, double agreement) {
  Names all = names;
  auto& ids = all.sorted[index(Domain::device)];
  auto& stations = all.sorted[index(Domain::station)];
  for (const auto& [id, by_station] : named) {
    ids.push_back(id);
    for (const auto& entry : by_station) stations.push_back(entry.first);
  }
  for (auto* list : {&ids, &stations}) {
    std::ranges::sort(*list);
    list->erase(std::ranges::unique(*list).begin(), list->end());
  }
  std::vector<Sighting> sightings;
  for (const auto& [id, by_station] : named) {
    for (const auto& [station, taps] : by_station)
      sightings.push_back({all.find<Device>(id), all.find<Station>(station), taps});
  }
  const std::vector<DevicePlace> found = place_devices(ids, sightings, agreement);
  std::vector<DevicePlace> places;
  for (const std::string& id : names.all<Device>()) {
    const auto [station, prefix_length] = found[index(all.find<Device>(id))];
    places.push_back(
        {station == Station::none ? station : names.find<Station>(all.of(station)), prefix_length});
  }
  return places;
}

void fill_from_devices(std::span<Tap> taps, std::span<const DevicePlace> places) {
  if (places.empty()) return;
  for (Tap& tap : taps) {
    if (tap.station != Station::none || tap.device == Device::none || tap.mode != Mode::metro) continue;
    tap.station = places[index(tap.device)].station;
    tap.station_derived = tap.station != Station::none;
  }
}

}  // namespace fareflow::metro
