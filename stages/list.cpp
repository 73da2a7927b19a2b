#include "stages/list.hpp"

// Declares the function that makes a stage, in the file of that name, and adds what it makes.
#define STAGE(make)                             \
  extern std::unique_ptr<engine::Stage> make(); \
  stages.push_back(make())

namespace fareflow::stages {

engine::Stages all_stages() {
  engine::Stages stages;

  // The railway: from tickets to where people live and how they travel.
  STAGE(railway);
  STAGE(tickets);
  STAGE(residence_forest);
  STAGE(residence);
  STAGE(ring_distance);
  STAGE(rings);
  STAGE(ring_quality);
  STAGE(chains);
  STAGE(shape_shares);
  STAGE(city_od);

  // Why they travel, and what follows for the railway.
  STAGE(purpose_rules);
  STAGE(purpose_model);
  STAGE(purposes);
  STAGE(purpose_shares);
  STAGE(moves);
  STAGE(overriding);
  STAGE(habits);

  // Cards: from taps to trips and flows.
  STAGE(stop_groups);
  STAGE(vehicle_calls);
  STAGE(devices);
  STAGE(pairing);
  STAGE(boardings);
  STAGE(repair);
  STAGE(alighting);
  STAGE(trips);
  STAGE(od);

  // From journeys to commuters, and to direct buses for them.
  STAGE(bus_od);
  STAGE(journeys);
  STAGE(commuters);
  STAGE(commuter_summary);
  STAGE(commuter_flows);
  STAGE(roads);
  STAGE(route_design);
  STAGE(bus_route_riders);
  STAGE(bus_routes);

  // The metro's graph.
  STAGE(metro_network);

  // Days and times.
  STAGE(periods);
  STAGE(line_legs);
  STAGE(day_samples);
  STAGE(day_types);
  STAGE(timetable_periods);
  STAGE(station_flows);
  STAGE(time_rules);
  STAGE(od_by_period);
  STAGE(baskets);
  STAGE(card_habits);
  STAGE(itemsets);
  STAGE(frequent_pairs);
  STAGE(express_stops);

  // Kinds of station, which way riders go, and how full the trains are.
  STAGE(station_types);
  STAGE(crowding);
  STAGE(route_models);
  STAGE(route_demand);
  STAGE(route_shares);
  STAGE(section_loads);

  // What is amiss in the records of any kind.
  STAGE(data_quality);

  // Small sums for the report. Each runs whenever the stages that it needs do.
  STAGE(report_flows);
  STAGE(report_residents);
  STAGE(report_shapes);
  STAGE(report_chains);
  STAGE(report_purposes);
  STAGE(report_cards);
  STAGE(report_od);
  STAGE(report_stations);
  STAGE(report_sections);
  STAGE(report_positions);
  STAGE(report_routes);
  STAGE(report_commuters);

  return stages;
}

}  // namespace fareflow::stages
