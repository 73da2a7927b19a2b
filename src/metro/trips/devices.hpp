#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/names.hpp"
#include "core/records.hpp"

namespace fareflow::metro {

/// Metro taps that name both.
struct Sighting {
  Device device;
  Station station;
  std::int32_t taps = 1;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & device & station & taps;
  }
};

/// Where a device stands.
struct DevicePlace {
  Station station = Station::none;
  int prefix_length = 0;  ///< bytes of its id that tell so; 0 if its own taps do
};

/// The place of each of `ids`, which are sorted. A device stands where its own taps say, or else where the
/// devices stand that share the start of its id. A length of prefix counts only if it tells the stations of
/// the known devices apart. `agreement` is the share of taps, and of devices, that must agree.
std::vector<DevicePlace> place_devices(std::span<const std::string> ids, std::span<const Sighting> sightings,
                                       double agreement);

/// How many taps named each device, and each station with it. A model keeps them so, as codes change.
using DeviceTaps = std::map<std::string, std::map<std::string, std::int32_t>>;

DeviceTaps name_sightings(const Names& names, const std::vector<Sighting>& sightings);
/// By this run's codes. The taps may name other devices and stations, which also tell what prefixes mean.
std::vector<DevicePlace> places_from(const DeviceTaps& named, const Names& names, double agreement);

/// Gives blank metro taps their device's station.
void fill_from_devices(std::span<Tap> taps, std::span<const DevicePlace> places);

}  // namespace fareflow::metro
