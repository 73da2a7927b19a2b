#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "bus/routes/demand.hpp"

namespace fareflow::bus {

/// Taps show stops, not doors. So each flow is spread over 16 guesses of its home and workplace, and a mask
/// has a bit for each. Counting the bits that a route serves gives the riders that it can expect.
using Mask = std::uint16_t;
inline constexpr int kGuesses = 16;

/// One instruction where the caller is FAREFLOW_ALSO_AVX2.
constexpr int count_guesses(Mask mask) { return std::popcount(mask); }

/// A flow or a site, and the guesses for which one is within walking distance of the other.
struct Reach {
  std::int32_t number;
  Mask mask;
};

/// All that the search asks of a flow.
struct Need {
  std::int32_t riders;
  float longest_metres;
};

/// Which sites lie near which flows, and which riders no route serves yet.
class Cover {
 public:
  Cover(std::span<const CommuteFlow> flows, std::span<const Point> sites, const RouteSettings& settings);

  const RouteSettings& settings() const { return settings_; }
  std::span<const CommuteFlow> flows() const { return flows_; }
  std::span<const Point> sites() const { return sites_; }
  const Need& need(std::size_t flow) const { return needs_[flow]; }
  /// The nearest first.
  std::span<const Reach> sites_near(Side side, std::size_t flow) const { return by_flow_[side][flow]; }
  std::span<const Reach> flows_near(Side side, std::size_t site) const { return by_site_[side][site]; }

  /// For each site that has riders left, the route of two stops from it that gains most. Best first.
  std::vector<Draft> best_pairs() const;

  /// By flow: the guesses that are not served.
  std::vector<Mask> open;

 private:
  struct Lists {
    std::vector<Reach> entries;
    std::vector<std::uint32_t> starts{0};

    std::span<const Reach> operator[](std::size_t key) const {
      return {entries.data() + starts[key], entries.data() + starts[key + 1]};
    }
  };

  void find_sites(Side side);
  void invert(Side side);

  std::span<const CommuteFlow> flows_;
  std::span<const Point> sites_;
  RouteSettings settings_;
  std::vector<Need> needs_;
  std::array<Lists, 2> by_flow_;
  std::array<Lists, 2> by_site_;
};

}  // namespace fareflow::bus
