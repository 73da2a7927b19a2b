#include "network/roads/streets.hpp"

#include <algorithm>
#include <numbers>

#include "learn/disjoint_sets.hpp"

namespace fareflow::network {
namespace {

using std::numbers::pi;

/// Two links at a junction, both as arcs that leave it.
struct Continuation {
  float straightness;
  Arc first;
  Arc second;
};

/// The bearings of an axial line's links, in radians. Opposite bearings are the same.
struct Bearings {
  double least;
  double most;

  Bearings with(Bearings other) const {
    const double shift = least + std::remainder(other.least - least, pi) - other.least;
    return {std::min(least, other.least + shift), std::max(most, other.most + shift)};
  }
};

template <class Visit>
void for_each_pair_at_junctions(const RoadGraph& roads, const Visit& visit) {
  for (std::size_t junction = 0; junction < roads.junctions(); ++junction) {
    const std::span<const Arc> arcs = roads.arcs_from(junction);
    for (std::size_t i = 0; i < arcs.size(); ++i) {
      for (const Arc other : arcs.first(i)) visit(other, arcs[i]);
    }
  }
}

Partition join_links(const RoadGraph& roads, const StreetSettings& settings) {
  DisjointSets streets(roads.links().size());
  std::vector<Continuation> continuations;
  const double least_straightness = std::cos(settings.max_turn_degrees * pi / 180);
  for_each_pair_at_junctions(roads, [&](Arc first, Arc second) {
    const std::int32_t name = roads.link(first).name, other_name = roads.link(second).name;
    const float straightness = roads.straightness(reverse(first), second);
    if (settings.joining == Joining::name && std::max(name, other_name) >= 0) {
      if (name == other_name) streets.join(link_of(first), link_of(second));
    } else if (straightness >= least_straightness) {
      continuations.push_back({straightness, first, second});
    }
  });

  std::vector<Bearings> bearings;
  for (const Link& link : roads.links()) {
    const Point chord = roads.bends(link).back().point - roads.bends(link).front().point;
    bearings.push_back({std::atan2(chord.y, chord.x), std::atan2(chord.y, chord.x)});
  }
  std::ranges::stable_sort(continuations, std::greater{}, &Continuation::straightness);
  std::vector<bool> continued(2 * roads.links().size());
  for (const auto& [straightness, first, second] : continuations) {
    auto first_done = continued[static_cast<std::size_t>(first)],
         second_done = continued[static_cast<std::size_t>(second)];
    const int a = streets.root(link_of(first)), b = streets.root(link_of(second));
    const Bearings both = bearings[a].with(bearings[b]);
    const bool bent = (both.most - both.least) * 180 / pi > settings.axial_degrees;
    if (first_done || second_done || (settings.joining == Joining::axial && bent)) continue;
    first_done = second_done = true;
    streets.join(a, b);
    bearings[streets.root(a)] = both;
  }
  return streets.partition();
}

}  // namespace

StreetGraph find_streets(const RoadGraph& roads, const StreetSettings& settings) {
  StreetGraph dual{join_links(roads, settings)};
  for (const std::vector<int>& links : members_of(dual.street_of)) {
    Street& street = dual.streets.emplace_back(Street{.links = static_cast<std::int32_t>(links.size())});
    float longest = 0;
    for (const int number : links) {
      const Link& link = roads.links()[number];
      street.metres += link.metres;
      if (link.name < 0 || link.metres <= longest) continue;
      longest = link.metres;
      street.name = link.name;
    }
  }
  for_each_pair_at_junctions(roads, [&](Arc first, Arc second) {
    const int a = dual.street_of[link_of(first)], b = dual.street_of[link_of(second)];
    if (a != b) dual.meetings.emplace_back(std::minmax(a, b));
  });
  std::ranges::sort(dual.meetings);
  dual.meetings.erase(std::ranges::unique(dual.meetings).begin(), dual.meetings.end());
  for (const auto& [a, b] : dual.meetings) {
    ++dual.streets[a].crossings;
    ++dual.streets[b].crossings;
  }
  return dual;
}

}  // namespace fareflow::network
