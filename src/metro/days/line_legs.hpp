#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "metro/days/day_trip.hpp"
#include "network/graph.hpp"

namespace fareflow::metro {

/// One direction of one line.
struct Service {
  Line line;
  std::uint8_t direction;
  std::vector<Station> stations;  ///< rising
  std::vector<network::SectionId> sections;
  std::vector<std::int32_t> legs;  ///< places in LineLegs::legs()

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & line & direction & stations & sections & legs;
  }
};

/// A ride on one train.
struct LineLeg {
  std::int32_t service;  ///< a place in LineLegs::services()
  std::int32_t place;    ///< in the service's legs
  Station board;
  Station alight;
  std::vector<std::uint16_t> sections;  ///< places in the service's sections, in the order of travel
  std::int32_t wait_seconds;            ///< half a headway
  std::int32_t run_seconds;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & service & place & board & alight & sections & wait_seconds & run_seconds;
  }
};

/// Every trip as legs on lines, by its path with the fewest sections.
class LineLegs {
 public:
  struct Step {
    std::int32_t leg;
    std::int32_t walk_seconds;  ///< from the leg before

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
      archive & leg & walk_seconds;
    }
  };

  LineLegs() = default;
  explicit LineLegs(const network::MetroGraph& graph);

  /// In order of line and direction.
  std::span<const Service> services() const { return services_; }
  /// Those that some trip takes.
  std::span<const LineLeg> legs() const { return legs_; }
  const LineLeg& leg(const Step& step) const { return legs_[step.leg]; }

  /// Empty if the network does not join the two.
  std::span<const Step> between(Station origin, Station destination) const {
    if (index(origin) >= places_.size() || index(destination) >= places_.size()) return {};
    const std::int32_t from = places_[index(origin)];
    const std::int32_t to = places_[index(destination)];
    if (from < 0 || to < 0) return {};
    const std::size_t pair = from * served_ + to;
    return {steps_.data() + starts_[pair], steps_.data() + starts_[pair + 1]};
  }
  /// Starts to load these trips' legs into the processor's cache, all at once instead of one after another.
  void prefetch(std::span<const DayTrip> trips) const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & services_ & legs_ & served_ & places_ & starts_ & steps_;
  }

 private:
  std::vector<Service> services_;
  std::vector<LineLeg> legs_;
  std::size_t served_ = 0;
  std::vector<std::int32_t> places_;  ///< by station: among those served, or -1
  std::vector<std::uint32_t> starts_{0};
  std::vector<Step> steps_;
};

}  // namespace fareflow::metro
