#include "simulate/bus/riders.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace fareflow::simulate {
namespace {

constexpr double kHopSeconds = 100;
constexpr double kWalkMetresPerSecond = 1.2;
constexpr double kChangeSeconds = 600;  ///< what riders feel a change to cost

class BusOutings {
 public:
  BusOutings(const BusTown& town, Random& random, std::vector<BusRide>& rides)
      : town_(town), random_(random), rides_(rides) {}

  /// Returns when the rider arrives. With the other chance they go by some other means.
  double go(Point from, Point to, double seconds, double by_bus) {
    if (!random_.chance(by_bus)) return seconds + usual_seconds(from, to);
    const auto [board, first_walk] = pick_stop(from);
    const auto [alight, last_walk] = pick_stop(to);
    seconds += first_walk;
    for (BusRide ride : best_rides(board, alight)) {
      if (ride.from == ride.to) continue;
      seconds += random_.uniform(30, 500);
      ride.seconds = static_cast<std::int32_t>(seconds);
      rides_.push_back(ride);
      seconds += std::abs(ride.to - ride.from) * kHopSeconds * random_.uniform(0.85, 1.2);
    }
    return seconds + last_walk;
  }

  static double usual_seconds(Point from, Point to) {
    return 900 + (std::abs(to.x - from.x) + std::abs(to.y - from.y)) / BusTown::kBlockMetres * kHopSeconds;
  }

 private:
  /// Mostly the nearest, and its walk in seconds.
  std::pair<int, double> pick_stop(Point door) {
    std::pair<int, double> best;
    double least = std::numeric_limits<double>::max();
    for (int corner = 0; corner < 4; ++corner) {
      const int stop = town_.corner(door, corner);
      const double walk = metres(door, town_.crossing(stop).point), felt = walk + random_.uniform(0, 300);
      if (felt >= least) continue;
      least = felt;
      best = {stop, walk / kWalkMetresPerSecond};
    }
    return best;
  }

  /// With at most one change. An avenue across always meets one that runs along, so there is a way.
  std::array<BusRide, 2> best_rides(int from, int to) {
    std::array<BusRide, 2> best{};
    double least = std::numeric_limits<double>::max();
    for (const BusTown::Calling first : town_.crossing(from).lines) {
      const double mood = random_.uniform(0, 300);
      for (const BusTown::Calling last : town_.crossing(to).lines) {
        const auto [off, on] =
            first.line == last.line ? std::pair(last, last) : town_.meeting(first.line, last.line);
        const double cost =
            mood + (std::abs(off.place - first.place) + std::abs(last.place - on.place)) * kHopSeconds +
            (first.line == last.line ? 0 : kChangeSeconds);
        if (off.line < 0 || cost >= least) continue;
        least = cost;
        best = {{{0, first.line, first.place, off.place}, {0, last.line, on.place, last.place}}};
      }
    }
    return best;
  }

  const BusTown& town_;
  Random& random_;
  std::vector<BusRide>& rides_;
};

}  // namespace

BusRider::BusRider(const Population& population, const BusTown& town, std::int64_t person) : number(person) {
  Random random(population.seed, "bus rider", person);
  const double lot = random.uniform();
  kind = lot < 0.5 ? day : lot < 0.58 ? shift : occasional;
  home = town.draw_home(random);
  work = kind == occasional ? town.draw_errand(home, random) : town.draw_work(home, random);
  arrival_seconds = kind == shift ? (6.5 + 8 * random.below(3)) * kHour : random.normal(8.5, 0.5) * kHour;
  working_seconds = kind == shift ? 8 * kHour : random.uniform(8.5, 10) * kHour;
  keenness = kind == occasional ? 0.35 * skewed(random, 0.6) : random.uniform(0.7, 1);
}

void add_day_of_rides(const Population& population, const BusTown& town, const BusRider& rider, Day day,
                      std::vector<BusRide>& rides) {
  Random random(population.seed, "bus day", combine(rider.number, day));
  BusOutings outings(town, random, rides);
  if (rider.kind != BusRider::occasional && population.calendar.is_workday(day) && random.chance(0.93)) {
    const double start = rider.arrival_seconds - BusOutings::usual_seconds(rider.home, rider.work);
    outings.go(rider.home, rider.work, start + random.normal(0, 7 * kMinute), rider.keenness);
    const double overtime = random.exponential(rider.kind == BusRider::day ? 35 * kMinute : 8 * kMinute);
    double seconds = rider.arrival_seconds + rider.working_seconds + overtime;
    Point from = rider.work;
    if (rider.kind == BusRider::day && random.chance(0.08)) {
      from = town.draw_errand(rider.work, random);
      seconds = outings.go(rider.work, from, seconds, 0.8) + random.uniform(0.5, 2) * kHour;
    }
    outings.go(from, rider.home, seconds, rider.keenness);
  } else if (random.chance(rider.kind == BusRider::occasional ? rider.keenness : 0.3)) {
    const bool favourite = rider.kind == BusRider::occasional && random.chance(0.3);
    const Point place = favourite ? rider.work : town.draw_errand(rider.home, random);
    const double there = outings.go(rider.home, place, random.uniform(7, 17) * kHour, 0.9);
    outings.go(place, rider.home, there + std::min(0.5 + random.exponential(2), 5.5) * kHour, 0.85);
  }
}

}  // namespace fareflow::simulate
