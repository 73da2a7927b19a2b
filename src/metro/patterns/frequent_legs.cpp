#include "metro/patterns/frequent_legs.hpp"

#include <algorithm>
#include <map>

#include "learn/matrix.hpp"
#include "metro/patterns/trip_items.hpp"

namespace fareflow::metro {

std::vector<FrequentLeg> frequent_legs(const LineLegs& legs, int periods, const SparseCounts& trips,
                                       const FrequentLegSettings& settings) {
  Matrix degrees(periods, legs.legs().size());
  for (const auto& [item, count] : trips) {
    const auto [origin, destination, period] = TripItem::of(item);
    for (const LineLegs::Step& step : legs.between(origin, destination)) degrees(period, step.leg) += count;
  }
  std::vector<FrequentLeg> found;
  for (const Service& service : legs.services()) {
    for (int period = 0; period < periods; ++period) {
      const auto trips_on = [&](std::int32_t leg) { return degrees(period, leg) / kFullDegree; };
      double total = 0;
      std::map<Station, double> boarding;
      for (const std::int32_t leg : service.legs) {
        total += trips_on(leg);
        if (trips_on(leg) > 0) boarding[legs.legs()[leg].board] += trips_on(leg);
      }
      const auto first = std::ssize(found);
      for (const std::int32_t number : service.legs) {
        const LineLeg& leg = legs.legs()[number];
        const double its_trips = trips_on(number);
        if (its_trips >= std::max(settings.min_trips, settings.min_support * total))
          found.push_back({&leg, period, its_trips, its_trips / total, its_trips / boarding[leg.board]});
      }
      std::ranges::stable_sort(found.begin() + first, found.end(), std::greater(), &FrequentLeg::trips);
    }
  }
  return found;
}

}  // namespace fareflow::metro
