#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bus/routes/cover.hpp"

namespace fareflow::bus {

/// Counts and improves one route against the riders that a Cover has open.
///
/// It holds one side of the route still, and lists the riders who can use that side. Against this short list,
/// a change to the other side is cheap to judge. Who is on a list cannot be foreseen, so lists are filled
/// without a branch: every candidate is written, and the end moves on only past those that belong.
class RouteSearch {
 public:
  explicit RouteSearch(const Cover& cover);

  /// The open guesses that the route serves, by flow, until the next call. It also sets the route's gain.
  std::span<const Reach> served(Draft& route);
  /// Adds, swaps and reorders stops, a side at a time, until that gains nothing or the turns are over.
  Draft improve(Draft route, int turns);

 private:
  /// A flow that can use the side that is held still.
  struct Rider {
    std::int32_t flow = 0;
    std::int32_t riders = 0;
    float longest_metres = 0;
    Mask served = 0;  ///< scratch
    Mask twice = 0;   ///< likewise: by two stops or more
  };
  /// A site on the side that changes, with the riders near it.
  struct Halt {
    std::int32_t site;
    std::span<const Reach> riders;
    std::vector<Reach> room;
  };
  struct Worth {
    std::int64_t gain = 0;
    float saved_metres = 0;  ///< the side's length, negated

    auto operator<=>(const Worth&) const = default;
  };
  struct Swap {
    std::int64_t hope;
    std::int32_t site;
    std::int32_t replaces;  ///< a site; -1 to add
  };
  using Floats = float __attribute__((vector_size(4 * sizeof(float))));
  using Order = std::vector<const Halt*>;

  void hold(const Draft& route, Side side);
  const Halt* halt_at(std::int32_t site);
  /// The rider's guesses that the held side serves, after a ride of this length to its first stop.
  Mask within(std::size_t rider, float metres) const;
  /// From each halt to the held side.
  void measure(const Order& order);
  /// Leaves each rider's `served` and `twice` set, until clear().
  std::int64_t mark(const Order& order);
  void clear(const Order& order);
  Worth worth(const Order& order);
  /// The gain of these halts if no ride were too long.
  std::int64_t most_gain(const Order& order);
  /// Puts the halt where it is worth most, if that beats `best`.
  bool insert(Order rest, const Halt* halt, Order& order, Worth& best);
  float lead_metres(const Order& order, std::int32_t site) const;
  /// Sets the most that the ride from each halt, and from those outside it, may be lengthened.
  void find_slack(const Order& order);
  /// Fills `hopes_` and `met_`, and returns what would be lost with each halt.
  std::vector<std::int64_t> find_hopes(const Order& order);
  std::vector<Swap> promising_swaps(const Order& order);
  bool improve_side(Draft& route, Side side);

  const Cover& cover_;
  Side side_ = kHome;  ///< that changes
  std::vector<std::int32_t> held_;
  std::vector<float> held_metres_;
  std::vector<Floats> held_lanes_;  ///< the same, and then infinity
  std::vector<Rider> riders_;       ///< the first stands for every flow that is none
  std::size_t rider_count_ = 1;
  std::vector<Mask> held_masks_;  ///< by rider, and by how many of the held stops are reached
  std::vector<std::int32_t> rider_of_;
  std::vector<Halt> halts_;  ///< never grows, so that pointers last
  std::size_t used_halts_ = 0;
  std::vector<float> metres_;
  std::vector<float> slack_metres_;
  std::vector<std::int64_t>
      hopes_;  ///< by site: what it wins back of each halt's own riders, and what it adds
  std::vector<float> lead_metres_;    ///< by site; negative until it is asked for
  std::vector<std::int32_t> is_met_;  ///< by site
  std::vector<std::int32_t> met_;
  std::size_t met_count_ = 0;
  std::vector<Reach> served_;
};

}  // namespace fareflow::bus
