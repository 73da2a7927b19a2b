#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "metro/days/line_legs.hpp"

namespace fareflow::metro {

struct ExpressSettings {
  double stop_seconds = 60;      ///< what passing a station saves: braking, dwell and starting
  double overtake_seconds = 90;  ///< what a local train loses when an express passes it
  int max_locals = 4;            ///< to one express
  int max_expresses = 2;         ///< to one local
};

/// Passengers between two stations of a line. A station is a place in stations_in_order().
struct LineFlow {
  std::size_t board;
  std::size_t alight;
  std::vector<std::size_t> passed;
  double passengers;
};

struct ExpressLine {
  std::vector<bool> terminal;  ///< by station: an end or a fork, where every train stops
  std::vector<LineFlow> flows;
  double headway_seconds;

  /// Who board or alight there.
  std::vector<double> passengers_by_station() const;
};

/// The stations of a line, from one end to the other, with any branch after the stations that lead to it.
std::vector<Station> stations_in_order(const network::MetroGraph& graph, Line line);

/// Both directions of a line as one. `passengers` are by place in LineLegs::legs().
ExpressLine express_line(const network::MetroGraph& graph, const LineLegs& legs, Line line,
                         std::span<const double> passengers);

/// The line keeps its trains and their even spacing; of every `expresses + locals`, some turn express.
struct ExpressPlan {
  int expresses = 1;
  int locals = 1;
  std::vector<bool> stops;  ///< by station

  // Against stopping everywhere.
  double minutes_saved = 0;
  double minutes_lost = 0;
  double passengers_gaining = 0;
  double passengers_losing = 0;

  double net_minutes() const { return minutes_saved - minutes_lost; }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & expresses & locals & stops & minutes_saved & minutes_lost & passengers_gaining &
        passengers_losing;
  }
};

/// Fills in the plan's minutes and passengers. Passengers come at random, and take the train that serves both
/// their stations and arrives first.
ExpressPlan assess_express(const ExpressLine& line, ExpressPlan plan, const ExpressSettings& settings);

/// The best stops found for each ratio, best first. Each plan passes at least one station, even at a loss;
/// there are none if no station can be passed.
std::vector<ExpressPlan> propose_express(const ExpressLine& line, const ExpressSettings& settings);

}  // namespace fareflow::metro
