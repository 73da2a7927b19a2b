#include "metro/days/line_legs.hpp"

#include <algorithm>
#include <map>

#include "network/route_finder.hpp"

namespace fareflow::metro {
namespace {

std::vector<Service> list_services(const network::MetroGraph& graph) {
  std::map<std::pair<Line, std::uint8_t>, Service> by_line;
  for (std::int32_t id = 0; const network::Section& section : graph.sections()) {
    Service& service =
        by_line.try_emplace({section.line, section.direction}, section.line, section.direction).first->second;
    service.sections.push_back(network::SectionId{id++});
    service.stations.insert(service.stations.end(), {section.from, section.to});
  }
  std::vector<Service> services;
  for (auto& [key, service] : by_line) {
    std::ranges::sort(service.stations);
    service.stations.erase(std::ranges::unique(service.stations).begin(), service.stations.end());
    services.push_back(std::move(service));
  }
  return services;
}

/// Adds a leg to its service.
LineLeg new_leg(const network::MetroGraph& graph, const network::Leg& ride, std::vector<Service>& services,
                std::int32_t number) {
  const auto service = std::ranges::find_if(services, [&](const Service& other) {
    return other.line == ride.line && other.direction == ride.direction;
  });
  LineLeg leg{.service = static_cast<std::int32_t>(service - services.begin()),
              .place = static_cast<std::int32_t>(service->legs.size()),
              .board = ride.board,
              .alight = ride.alight};
  service->legs.push_back(number);
  for (const network::SectionId id : ride.sections) {
    const auto found = std::ranges::find(service->sections, id);
    // A train may go on over track that its line lists the other way round.
    if (found == service->sections.end()) service->sections.push_back(id);
    leg.sections.push_back(std::ranges::find(service->sections, id) - service->sections.begin());
    leg.run_seconds += graph.section(id).run_seconds;
  }
  leg.wait_seconds = graph.section(ride.sections.front()).headway_seconds / 2;
  return leg;
}

}  // namespace

LineLegs::LineLegs(const network::MetroGraph& graph)
    : services_(list_services(graph)), served_(graph.stations().size()), places_(graph.station_limit(), -1) {
  // The legs that start with each section, by their last.
  std::vector<std::map<network::SectionId, std::int32_t>> known(graph.sections().size());
  network::RouteFinder finder(graph, network::RouteSettings::fewest_sections());
  for (std::int32_t place = 0; const Station origin : graph.stations()) {
    places_[index(origin)] = place++;
    finder.start_from(origin);
    for (const Station destination : graph.stations()) {
      for (const network::Route& route : finder.routes_to(destination)) {
        network::SectionId before = network::SectionId::none;
        network::for_each_leg(graph, route, [&](const network::Leg& ride) {
          const network::SectionId first = ride.sections.front();
          const auto [found, fresh] = known[index(first)].try_emplace(ride.sections.back(), legs_.size());
          if (fresh) legs_.push_back(new_leg(graph, ride, services_, found->second));
          const double walk = before == network::SectionId::none ? 0 : graph.turn(before, first).walk_seconds;
          steps_.push_back({found->second, static_cast<std::int32_t>(walk)});
          before = ride.sections.back();
        });
      }
      starts_.push_back(steps_.size());
    }
  }
}

void LineLegs::prefetch(std::span<const DayTrip> trips) const {
  for (const DayTrip& trip : trips) __builtin_prefetch(between(trip.entry.station, trip.exit.station).data());
  for (const DayTrip& trip : trips) {
    for (const Step& step : between(trip.entry.station, trip.exit.station)) __builtin_prefetch(&leg(step));
  }
}

}  // namespace fareflow::metro
