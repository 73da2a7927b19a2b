#include "bus/rides/alighting_fit.hpp"

#include <algorithm>

namespace fareflow::bus {
namespace {

/// Traced rides that ended somewhere, against the number that the model expected there.
struct Ratio {
  double found = 0;
  double expected = 0;

  /// The factor that would make them agree, shrunk towards `prior` as if by this many rides.
  float factor(double rides, double prior = 1) const {
    return static_cast<float>((found + rides * prior) / (expected + rides));
  }
};

class AlightingSums {
 public:
  AlightingSums(const StopMap& map, AlightingModel& model) : map_(map), model_(model), stops_(map.size()) {}

  void add(const Tracer& tracer) {
    float offered = 0;
    for (std::size_t lead = 0; lead < kLeads; ++lead) offered += tracer.leads()[lead] * model_.weights[lead];
    for (std::size_t lead = 0; lead < kLeads; ++lead) {
      leads_[lead].found += tracer.lead_chances()[lead];
      leads_[lead].expected += tracer.leads()[lead] * model_.weights[lead] / offered;
    }
    // Rides to places where a card is never seen are most like those to places where it is seen once.
    if (tracer.rare_chance() < 0.5F) return;
    const float traced = 1 - tracer.lead_chances()[index(Lead::unseen)];
    for (std::size_t number = 0; number < tracer.exits().size(); ++number) {
      const Exits::Exit exit = tracer.exits()[number];
      Ratio &stop = stops_[index(exit.to)], &length = lengths_[UsualRides::step_of(exit.metres)];
      stop.found += exit.chance;
      stop.expected += traced * exit.usual / model_.usual.by_stop[index(exit.to)];
      length.found += exit.chance;
      length.expected += traced * exit.usual;
    }
  }

  /// A change of bus leaves little time beyond the ride.
  void add_transfer(float metres, Seconds seconds) {
    constexpr float kLongRideMetres = 4000;
    if (metres >= kLongRideMetres) paces_.push_back(static_cast<float>(seconds) / metres);
  }

  void update() {
    constexpr double kPriorRides = 50;
    const float unseen = leads_[index(Lead::unseen)].factor(kPriorRides);
    for (std::size_t lead = 0; lead < kLeads; ++lead)
      model_.weights[lead] *= leads_[lead].factor(kPriorRides) / unseen;
    for (std::size_t step = 0; step < lengths_.size(); ++step)
      model_.usual.by_length[step] *= lengths_[step].factor(kPriorRides);
    update_stops();
    if (paces_.size() < kPriorRides) return;
    const auto quick = paces_.begin() + paces_.size() / 10;
    std::ranges::nth_element(paces_, quick);
    if (*quick > 0) model_.seconds_per_metre = *quick;
  }

 private:
  /// A line's stop borrows from the other lines' stops at that place.
  void update_stops() {
    constexpr double kPriorRides = 10;
    for (std::size_t group = 0; group < map_.groups(); ++group) {
      Ratio all;
      for (const int stop : map_.members(static_cast<Group>(group))) {
        all.found += stops_[stop].found;
        all.expected += stops_[stop].expected;
      }
      for (const int stop : map_.members(static_cast<Group>(group)))
        model_.usual.by_stop[stop] = stops_[stop].factor(kPriorRides, all.factor(kPriorRides));
    }
  }

  const StopMap& map_;
  AlightingModel& model_;
  std::array<Ratio, kLeads> leads_;
  std::array<Ratio, UsualRides::kLengths> lengths_;
  std::vector<Ratio> stops_;
  std::vector<float> paces_;
};

}  // namespace

AlightingModel fit_alighting(const StopMap& map, Histories cards, const AlightingSettings& settings) {
  constexpr int kRounds = 2;
  AlightingModel model(map, settings);
  AlightingSettings by_habits = settings;
  by_habits.method = Tracing::habits;
  Tracer tracer(map, model, by_habits);
  for (int round = 0; round < kRounds; ++round) {
    AlightingSums sums(map, model);
    for (const std::span<const Trip> trips : cards) {
      if (std::ranges::count(trips, Mode::bus, &Trip::mode) == 0) continue;
      tracer.start(trips);
      for (std::size_t ride = 0; ride < trips.size(); ++ride) {
        const Traced traced = trips[ride].mode == Mode::bus ? tracer.trace(ride) : Traced{};
        if (traced.to == LineStop::none) continue;
        sums.add(tracer);
        if (traced.by == Alighting::transfer)
          sums.add_transfer(traced.metres, trips[ride + 1].known_time() - trips[ride].entry_time);
      }
    }
    sums.update();
  }
  return model;
}

AlightingScore score_alighting(const StopMap& map, Histories cards, Mode mode, const AlightingModel& model,
                               const AlightingSettings& settings, std::int64_t most) {
  const auto is_whole = [&](const Trip& trip) {
    return trip.mode == mode && (trip.inferred & kExitStation) == 0 && trip.entry_time != kNoTime &&
           map.entry_of(trip) != LineStop::none && map.exit_of(trip) != LineStop::none &&
           !trip.same_station();
  };
  AlightingScore score;
  Tracer tracer(map, model, settings);
  for (const std::span<const Trip> trips : cards) {
    if (score.hidden >= most || std::ranges::none_of(trips, is_whole)) continue;
    tracer.start(trips);
    for (std::size_t ride = 0; ride < trips.size(); ++ride) {
      if (!is_whole(trips[ride])) continue;
      ++score.hidden;
      const Traced traced = tracer.trace(ride);
      if (traced.to == LineStop::none) continue;
      ++score.answered;
      score.right +=
          metres(map.point(traced.to), map.point(map.exit_of(trips[ride]))) <= settings.right_metres;
      score.confidence_sum += traced.confidence;
    }
  }
  return score;
}

}  // namespace fareflow::bus
