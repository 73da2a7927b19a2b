#include "output/compare/topics.hpp"

namespace fareflow::output {

const std::vector<Topic>& topics_to_compare() {
  using enum Topic::Kind;
  static const std::vector<Topic> topics = {
      {kTally, "Rows read", "accounting", {"input"}, "read"},
      {kTally,
       "Rows ignored, rejected or repaired",
       "accounting_reasons",
       {"input", "outcome", "reason"},
       "rows"},

      {kMovers, "Tickets by city of departure", "city_od", {"origin"}, "trips"},
      {kFlows, "Tickets by pair of cities", "city_od", {"origin", "destination"}, "trips"},
      {kMovers, "Residents by city", "residence", {"city"}},
      {kShares, "Rings by shape", "topology_shares", {"topology"}, "rings"},
      {kShares, "Passengers by type of chain", "chain_shares", {"type"}, "passengers"},
      {kShares, "Tickets by purpose", "purpose_shares", {"purpose"}, "tickets", {"by=year"}},

      {kShares, "Trips by mode", "od", {"mode"}, "trips"},
      {kFlows, "Trips by pair of stations", "od", {"origin", "destination"}, "trips"},
      {kMovers, "Trips by station of origin", "od", {"origin"}, "trips"},
      {kMovers, "Exits by station", "station_flows", {"station"}, "exits"},
      {kMovers, "Entries by time of day", "station_flows", {"start"}, "entries"},
      {kShares, "Days by type", "day_types", {"label"}, "", {"line=all"}},
      {kMovers,
       "Passengers by section",
       "section_loads",
       {"line", "from_station", "to_station"},
       "passengers"},
      {kMovers, "Changes of line by station", "transfer_flows", {"station"}, "passengers"},
      {kLevels, "Mean seconds of a journey", "journey_times", {"origin", "destination"}, "mean_seconds"},
      {kLevels, "Shares of routes", "route_shares", {"path"}, "share"},

      {kFlows, "Commuters by home and work", "commuter_flows", {"home", "work"}, "commuters"},
      {kMovers, "Boardings on the custom buses by stop", "bus_routes", {"station"}, "boardings"},
  };
  return topics;
}

}  // namespace fareflow::output
