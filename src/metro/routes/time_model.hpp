#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "learn/mixture.hpp"
#include "learn/sparse_ridge.hpp"
#include "metro/routes/interchanges.hpp"
#include "metro/routes/route_sets.hpp"

namespace fareflow::metro {

/// A trip whose two stations and two times were all observed.
struct TimedTrip {
  static constexpr std::size_t kHours = 48;

  Station origin = Station::none;
  Station destination = Station::none;
  std::uint32_t rider = 0;  ///< equal for a pair's trips by one card; 0 for a ticket that strangers share
  std::uint16_t seconds = 0;
  std::uint16_t hour = 0;  ///< of the entry, plus 24 on a day off

  auto operator<=>(const TimedTrip&) const = default;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & origin & destination & rider & seconds & hour;
  }
};

/// The time from gate to gate on each route of some RouteSets.
struct RouteTimes {
  SparseRows mean_terms, variance_terms;
  std::vector<double> planned_seconds;  ///< what the network says
  std::vector<double> wait_seconds;
  std::vector<double> walk_seconds;  ///< with a usual walk in the two stations
  std::vector<double> mean_seconds;
  std::vector<double> deviation_seconds;
};

/// How long a trip takes on a route. The mean is the network's time plus learnt corrections: for each
/// station's gates, each line's speed and waits, each interchange, and each hour's headways. The variance
/// grows with the waits, walks and ride, and the shape of the rest is learnt too. Each rider is a quick, a
/// usual or a slow walker.
class TimeModel {
 public:
  /// `gate_seconds` is a first guess of the time in the two stations.
  TimeModel(const network::MetroGraph& graph, double gate_seconds);

  RouteTimes times_of(const RouteSets& sets) const;
  /// `trips` are those of `pair`, in order of rider.
  void fill_sample(const RouteTimes& times, const Pair& pair, std::span<const TimedTrip> trips,
                   MixtureSample& sample) const;

  /// A round of EM is observe() for each pair, then update(), which brings `times` up to date as well.
  void observe(const RouteTimes& times, const Pair& pair, std::span<const TimedTrip> trips,
               std::span<const double> responsibilities);
  void update(RouteTimes& times);

 private:
  /// Coefficients that share a prior.
  enum Block : std::uint8_t { kEntryGate, kExitGate, kLineSpeed, kLineWait, kInterchange, kBlocks };
  /// For a regression of standardised residuals on one term.
  struct Sums {
    double weight = 0, residuals = 0, squares = 0;

    void add(double chance, double term, double residual) {
      weight += chance * term * term;
      residuals += chance * term * residual;
      squares += chance * residual * residual;
    }
  };

  void add_terms(const RouteFacts& facts, std::span<const network::SectionId> path, RouteTimes& times) const;
  void evaluate(RouteTimes& times) const;
  double residual(const RouteTimes& times, std::size_t route, const TimedTrip& trip) const {
    return trip.seconds - times.mean_seconds[route] - hour_effects_[trip.hour] * times.wait_seconds[route];
  }
  void update_means(const RouteTimes& times);
  void update_variances(const RouteTimes& times);

  const network::MetroGraph* graph_;
  Interchanges interchanges_;
  std::array<std::int32_t, kBlocks + 1> block_starts_{};
  std::vector<double> means_, precisions_, variances_;
  std::array<double, TimedTrip::kHours> hour_effects_{};  ///< as shares of the waits
  ResidualDensity density_;

  double pace_spread_ = 0.15;  ///< the deviation of riders' walking times, as a share

  Sums by_pace_;
  std::vector<Sums> by_route_;
  std::array<Sums, TimedTrip::kHours> by_hour_{};
};

}  // namespace fareflow::metro
