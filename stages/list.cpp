#include "stages/list.hpp"

// Declares the function that makes a stage, and adds what it makes. A stage stands after those that it needs.
#define STAGE(make)                             \
  extern std::unique_ptr<engine::Stage> make(); \
  stages.push_back(make())

namespace fareflow::stages {

engine::Stages all_stages() {
  engine::Stages stages;

  // rail/: from tickets to where people live and how they travel.
  STAGE(railway);           // stations lie in cities, and days in seasons
  STAGE(tickets);           // each passenger's history, without refunds and repeats
  STAGE(residence_forest);  // with labels: a model of homes
  STAGE(residence);         // a home for each year
  STAGE(ring_distance);     // with labels: what keeps two tickets together
  STAGE(rings);             // a history is cut at each return home
  STAGE(ring_quality);      // how well, beside the paper's baseline
  STAGE(chains);            // a year's rings have a shape
  STAGE(shape_shares);      // how common each shape is
  STAGE(city_od);           // tickets between cities

  // rail/: why they travel, and what follows for the railway.
  STAGE(purpose_rules);   // each ring's facts, and the rule that fits them
  STAGE(purpose_model);   // with labels: a rival to the rules
  STAGE(purposes);        // the better of the two decides
  STAGE(purpose_shares);  // by month, holiday, train and pair of cities
  STAGE(moves);           // homes that change, and next year's demand
  STAGE(train_runs);      // with a timetable: which calls lie past midnight
  STAGE(overriding);      // who may stay on the train past their ticket
  STAGE(habits);          // travel before and after a date

  // metro/ and bus/: from taps to trips. First, where a tap was made.
  STAGE(stop_groups);    // bus: the stop records of one place
  STAGE(vehicle_calls);  // bus: where each vehicle was when
  STAGE(devices);        // where each gate stands
  STAGE(pairing);        // an entry finds its exit, and a boarding its stop
  STAGE(boardings);      // bus: the taps that found no stop
  // Then what no tap tells.
  STAGE(repair);     // a model of lost taps and blank stations
  STAGE(alighting);  // bus: a model of where rides end
  STAGE(trips);      // both complete each card's trips
  STAGE(od);         // trips between stations

  // bus/: from journeys to commuters, and to direct buses for them.
  STAGE(bus_od);            // flows and loads on today's lines
  STAGE(journeys);          // rides are joined at changes
  STAGE(commuters);         // a home and a workplace
  STAGE(commuter_summary);  // how many, beside the paper's method
  STAGE(commuter_flows);    // between groups of stops
  STAGE(roads);             // where a bus can drive
  STAGE(route_design);      // the routes that would carry most of them
  STAGE(bus_route_riders);  // who rides which
  STAGE(bus_routes);        // their buses and timetables

  // metro/network.cpp: the graph of the lines.
  STAGE(metro_network);

  // metro/: which days need a timetable of their own.
  STAGE(periods);            // the parts of a day
  STAGE(line_legs);          // the lines that a trip rides on
  STAGE(day_samples);        // each day's boardings and alightings
  STAGE(day_types);          // days that are alike
  STAGE(timetable_periods);  // and the headways that they need

  // metro/: patterns within a day.
  STAGE(station_flows);   // through the gates
  STAGE(time_rules);      // which pattern of those follows which
  STAGE(od_by_period);    // between stations
  STAGE(baskets);         // a card's trips of one day
  STAGE(card_habits);     // those that one card repeats
  STAGE(itemsets);        // those that many cards share
  STAGE(frequent_pairs);  // each line's busiest rides
  STAGE(express_stops);   // and where an express should stop for them

  // metro/: which way riders go, and how full the trains are.
  STAGE(station_types);  // homes, offices or sights
  STAGE(crowding);       // a first guess at the loads
  STAGE(route_models);   // with both, models of route choice
  STAGE(route_demand);   // riders and fares by origin
  STAGE(route_shares);   // each pair's routes
  STAGE(section_loads);  // riders on those routes

  // What is amiss in the records of any kind.
  STAGE(data_quality);

  // report/: small sums for the report. Each runs whenever the stages that it needs do.
  STAGE(report_flows);  // passengers.cpp
  STAGE(report_residents);
  STAGE(report_shapes);
  STAGE(report_chains);
  STAGE(report_purposes);
  STAGE(report_cards);  // od.cpp
  STAGE(report_od);
  STAGE(report_stations);  // mean_days.cpp
  STAGE(report_sections);
  STAGE(report_positions);  // positions.cpp
  STAGE(report_routes);     // routes.cpp
  STAGE(report_commuters);  // commuter_places.cpp

  return stages;
}

}  // namespace fareflow::stages
