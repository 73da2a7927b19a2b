#include "network/roads/turn_graph.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

#include "core/codes.hpp"

namespace fareflow::network {
namespace {

constexpr float kTurnCosine = 0.707F;
constexpr float kUTurnCosine = -0.866F;

bool is_driven(const RoadGraph& roads, Arc arc) { return roads.allows(arc) && roads.link(arc).connected; }

/// The connected arc that starts furthest in this direction, if there is any.
Arc outermost_arc(const RoadGraph& roads, double angle) {
  const Point direction{static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))};
  Arc outermost = Arc::none;
  float furthest = std::numeric_limits<float>::lowest();
  for (std::size_t number = 0; number < roads.links().size(); ++number) {
    const Link& link = roads.links()[number];
    const float along = dot(roads.bends(link).front().point, direction);
    if (!link.connected || along <= furthest) continue;
    furthest = along;
    outermost = arc_of(number, false);
  }
  return outermost;
}

}  // namespace

TurnGraph::TurnGraph(const RoadGraph& roads, TurnCosts costs)
    : onward_(list_turns(roads, costs, false)), bearings_(2 * roads.links().size()) {
  for (const Link& link : roads.links())
    seconds_.insert(seconds_.end(), 2, link.metres / link.metres_per_second);
  const Lists inward = list_turns(roads, costs, true);
  for (std::size_t number = 0; number < kLandmarks; ++number) {
    const Arc landmark = outermost_arc(roads, 2 * std::numbers::pi * number / kLandmarks);
    if (landmark == Arc::none) return;
    const std::vector<float> to = seconds_from(landmark, inward, true),
                             from = seconds_from(landmark, onward_, false);
    for (std::size_t arc = 0; arc < arcs(); ++arc) {
      bearings_[arc][number / 2][number % 2] = to[arc];
      bearings_[arc][number / 2][number % 2 + 2] = -from[arc];
    }
  }
}

TurnGraph::Bearings TurnGraph::aim_at(std::span<const Passing> passings) const {
  Bearings aim = bearings_[index(passings[0].arc)];
  for (const Passing& passing : passings) {
    for (std::size_t i = 0; i < aim.size(); ++i) aim[i] = larger(aim[i], bearings_[index(passing.arc)][i]);
  }
  return aim;
}

TurnGraph::Lists TurnGraph::list_turns(const RoadGraph& roads, TurnCosts costs, bool backwards) {
  Lists lists;
  for (std::size_t number = 0; number < 2 * roads.links().size(); ++number) {
    const auto arc = static_cast<Arc>(number);
    for (const Arc leaving : roads.arcs_from(roads.end_of(backwards ? reverse(arc) : arc))) {
      const Arc other = backwards ? reverse(leaving) : leaving;
      if (!is_driven(roads, arc) || !is_driven(roads, other)) continue;
      const float straightness = backwards ? roads.straightness(other, arc) : roads.straightness(arc, other);
      lists.turns.push_back({other, straightness < kUTurnCosine  ? costs.u_turn_seconds
                                    : straightness < kTurnCosine ? costs.turn_seconds
                                                                 : 0});
    }
    lists.starts.push_back(lists.turns.size());
  }
  return lists;
}

std::vector<float> TurnGraph::seconds_from(Arc landmark, const Lists& lists, bool backwards) const {
  std::vector<float> least(arcs(), std::numeric_limits<float>::infinity());
  // Arcs wait in slots of time, in no order. One that is then reached sooner is simply followed again.
  constexpr float kSlotSeconds = 8;
  constexpr std::size_t kSlots = 256;  // reused in a ring; the last takes all that lie further ahead
  std::vector<std::vector<std::pair<Arc, float>>> slots(kSlots);
  slots[0].emplace_back(landmark, least[index(landmark)] = 0);
  for (std::size_t now = 0, waiting = 1; waiting > 0; ++now) {
    auto& slot = slots[now % kSlots];
    for (std::size_t i = 0; i < slot.size(); ++i, --waiting) {
      const auto [arc, reached] = slot[i];
      if (reached > least[index(arc)]) continue;
      for (const Turn& turn : lists[arc]) {
        const float then = reached + seconds(backwards ? turn.arc : arc) + turn.seconds;
        if (then >= least[index(turn.arc)]) continue;
        const auto due = std::clamp(static_cast<std::size_t>(then / kSlotSeconds), now, now + kSlots - 1);
        slots[due % kSlots].emplace_back(turn.arc, least[index(turn.arc)] = then);
        ++waiting;
      }
    }
    slot.clear();
  }
  return least;
}

}  // namespace fareflow::network
