#include "rail/chains.hpp"

namespace fareflow::rail {
namespace {

/// The tickets of round trips to one city. It is exact if that city has most of the round trips' tickets.
int tickets_to_favourite(std::span<const Ring> chain) {
  // Boyer and Moore's vote: only a majority survives being cancelled against all the others.
  City favourite = City::none;
  int lead = 0;
  for (const Ring& ring : chain) {
    if (ring.topology != Topology::round_trip) continue;
    lead += ring.main_destination == favourite ? ring.tickets : -ring.tickets;
    favourite = lead < 0 ? ring.main_destination : favourite;
    lead = std::abs(lead);
  }
  int tickets = 0;
  for (const Ring& ring : chain) {
    tickets += ring.topology == Topology::round_trip && ring.main_destination == favourite ? ring.tickets : 0;
  }
  return tickets;
}

}  // namespace

ChainType chain_type(std::span<const Ring> chain, const ChainSettings& settings) {
  std::array<int, kTopologyNames.size()> tickets_by_topology{};
  int total = 0, largest_tour = 0;
  for (const Ring& ring : chain) {
    tickets_by_topology[index(ring.topology)] += ring.tickets;
    total += ring.tickets;
    if (ring.end - ring.start >= settings.sunflower_days * kDay &&
        ring.destinations >= settings.sunflower_destinations) {
      largest_tour = std::max(largest_tour, ring.tickets);
    }
  }
  const auto in = [&](auto... topologies) { return (tickets_by_topology[index(topologies)] + ...); };
  const auto most = [&](int tickets) { return tickets > total / 2; };
  using enum Topology;
  if (most(largest_tour)) return ChainType::sunflower;
  if (most(in(round_trip)) && most(tickets_to_favourite(chain))) return ChainType::lantern_lily;
  if (most(in(same_city, round_trip))) return ChainType::dandelion;
  if (most(in(figure_eight))) return ChainType::lotus;
  if (most(in(triangle, quadrilateral, polygon))) return ChainType::carnation;
  return ChainType::agapanthus;
}

}  // namespace fareflow::rail
