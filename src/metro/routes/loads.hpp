#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "metro/routes/interchanges.hpp"
#include "metro/routes/route_sets.hpp"

namespace fareflow::metro {

/// Riders are counted in millionths, and fares in ten-thousandths, so that sums are exact in any order.
inline constexpr std::int64_t kRiderParts = 1'000'000;
inline constexpr std::int64_t kFareParts = 10'000;

/// Whole numbers in the proportions of `weights` that add up to `total`.
void apportion(std::int64_t total, std::span<const double> weights, std::vector<std::int64_t>& parts);

/// A part of a service day.
struct LoadPeriod {
  static constexpr std::int32_t kUntimed = -1;

  Day day = 0;
  std::int32_t number = kUntimed;  ///< counted from the midnight that starts `day`

  auto operator<=>(const LoadPeriod&) const = default;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & day & number;
  }
};

struct Loads {
  /// In rider parts: a value for each section, and then for each interchange.
  std::map<LoadPeriod, std::vector<std::int64_t>> riders;
  std::vector<std::int64_t> boardings;  ///< by line, in rider parts
  std::vector<std::int64_t> revenue;    ///< by line, in fare parts

  void merge(const Loads& other);

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & riders & boardings & revenue;
  }
};

/// Puts riders on the network, a pair at a time. Where several lines run a whole leg, its riders take the
/// first train that comes, so they are split by the lines' frequencies.
class LoadCounter {
 public:
  /// The graph and `loads`, to which it adds, must outlive the counter.
  /// `gate_seconds` pass between the gate and the platform.
  LoadCounter(const network::MetroGraph& graph, Seconds period_seconds, Seconds gate_seconds, Loads& loads);

  /// `shares` are the pair's own.
  void start_pair(const RouteSets& sets, const Pair& pair, std::span<const double> shares);
  /// Riders who entered `entry` seconds after the start of `day`, or at an unknown time if that is kNoTime.
  /// Each section and change counts in the period in which they reach it.
  void add(Day day, Seconds entry, std::int64_t riders);
  /// From the pair's gate to its last section, on the slowest route.
  Seconds journey_seconds() const { return steps_.back().seconds; }
  /// Splits what the pair's riders paid by the kilometres that they rode on each line.
  void finish_pair(std::int64_t fare_parts);

 private:
  /// A share of the pair's riders passes a section or an interchange.
  struct Step {
    std::int32_t seconds;  ///< after the entry
    std::int32_t counter;
    std::int64_t parts;
  };
  /// One line's way along a leg.
  struct Ride {
    std::size_t first;  ///< in ride_sections_
    network::SectionId last;
    std::int64_t parts;
  };

  void find_rides(const network::Leg& leg);
  void board(std::int64_t parts, double seconds);
  void add_route(std::span<const network::SectionId> path, std::int64_t parts);
  std::int64_t* counters_of(LoadPeriod period);

  const network::MetroGraph* graph_;
  Interchanges interchanges_;
  Seconds period_seconds_, gate_seconds_;
  Loads& loads_;
  std::vector<std::pair<LoadPeriod, std::int64_t*>> recent_;  ///< a cache in front of loads_.riders

  std::vector<Step> steps_;  ///< of the current pair, in order of time
  std::int64_t pair_riders_ = 0;
  std::vector<std::int64_t> line_boardings_;
  std::vector<double> line_metres_;
  std::vector<Ride> rides_, rides_before_;
  std::vector<network::SectionId> ride_sections_;
  std::vector<double> frequencies_;
  std::vector<std::int64_t> route_parts_, split_;
};

}  // namespace fareflow::metro
