#include "bus/rides/alighting_fit.hpp"

#include <algorithm>

namespace fareflow::bus {
namespace {

using Ratio = AlightingSums::Ratio;

void add_ride(const Tracer& tracer, std::size_t ride, const AlightingModel& model, AlightingSums& sums) {
  const std::array<float, kLeads> leads = tracer.leads(ride);
  float offered = 0;
  for (std::size_t lead = 0; lead < kLeads; ++lead) offered += leads[lead] * model.weights[lead];
  for (std::size_t lead = 0; lead < kLeads; ++lead)
    sums.leads[lead] +=
        {tracer.lead_chance(static_cast<Lead>(lead)), leads[lead] * model.weights[lead] / offered};
  // Rides to places where a card is never seen are most like those to places where it is seen once.
  if (tracer.rare_chance() < 0.5F) return;
  const float traced = 1 - tracer.lead_chance(Lead::unseen);
  for (std::size_t number = 0; number < tracer.exits().size(); ++number) {
    const Exits::Exit exit = tracer.exits()[number];
    if (exit.usual == 0) continue;
    sums.stops[index(exit.to)] += {exit.chance, traced * exit.usual / model.usual.by_stop[index(exit.to)]};
    sums.lengths[UsualRides::step_of(exit.metres)] += {exit.chance, traced * exit.usual};
  }
}

AlightingSums trace_all(const StopMap& map, Histories cards, const AlightingModel& model,
                        const AlightingSettings& settings) {
  constexpr float kLongRideMetres = 4000;
  AlightingSums sums{.stops = std::vector<Ratio>(map.size())};
  Tracer tracer(map, model, settings);
  for (const std::span<const Trip> trips : cards) {
    if (std::ranges::count(trips, Mode::bus, &Trip::mode) == 0) continue;
    tracer.start(trips);
    for (std::size_t ride = 0; ride < trips.size(); ++ride) {
      const Traced traced = trips[ride].mode == Mode::bus ? tracer.trace(ride) : Traced{};
      if (traced.to == LineStop::none) continue;
      add_ride(tracer, ride, model, sums);
      // A change of bus leaves little time beyond the ride.
      if (traced.by == Alighting::transfer && traced.metres >= kLongRideMetres)
        sums.paces.push_back(static_cast<float>(trips[ride + 1].known_time() - trips[ride].entry_time) /
                             traced.metres);
    }
  }
  return sums;
}

AlightingSums added_up(std::vector<AlightingSums> parts) {
  AlightingSums all = std::move(parts[0]);
  const auto add = [](std::span<Ratio> into, std::span<const Ratio> from) {
    for (std::size_t i = 0; i < into.size(); ++i) into[i] += from[i];
  };
  for (const AlightingSums& part : std::span(parts).subspan(1)) {
    add(all.leads, part.leads);
    add(all.lengths, part.lengths);
    add(all.stops, part.stops);
    all.paces.insert(all.paces.end(), part.paces.begin(), part.paces.end());
  }
  return all;
}

/// A line's stop borrows from the other lines' stops at that place.
void update_stops(const StopMap& map, std::span<const Ratio> stops, UsualRides& usual) {
  constexpr double kPriorRides = 10;
  for (std::size_t group = 0; group < map.groups(); ++group) {
    Ratio all;
    for (const int stop : map.members(static_cast<Group>(group))) all += stops[stop];
    for (const int stop : map.members(static_cast<Group>(group)))
      usual.by_stop[stop] = stops[stop].factor(kPriorRides, all.factor(kPriorRides));
  }
}

void update_model(const StopMap& map, AlightingSums sums, AlightingModel& model) {
  constexpr double kPriorRides = 50;
  const float unseen = sums.leads[index(Lead::unseen)].factor(kPriorRides);
  for (std::size_t lead = 0; lead < kLeads; ++lead)
    model.weights[lead] *= sums.leads[lead].factor(kPriorRides) / unseen;
  for (std::size_t step = 0; step < sums.lengths.size(); ++step)
    model.usual.by_length[step] *= sums.lengths[step].factor(kPriorRides);
  update_stops(map, sums.stops, model.usual);
  if (sums.paces.size() < kPriorRides) return;
  const auto quick = sums.paces.begin() + sums.paces.size() / 10;
  std::ranges::nth_element(sums.paces, quick);
  if (*quick > 0) model.seconds_per_metre = *quick;
}

}  // namespace

AlightingModel fit_alighting(const StopMap& map, Histories cards, const AlightingSettings& settings,
                             const ShareOut<AlightingSums>& share_out) {
  constexpr int kRounds = 2;
  constexpr std::size_t kMostParts = 8, kLeastPartCards = 1000;  // each part has sums for all stops
  const std::size_t parts = std::clamp<std::size_t>(cards.size() / kLeastPartCards, 1, kMostParts);
  AlightingModel model(map, settings);
  AlightingSettings by_habits = settings;
  by_habits.method = Tracing::habits;
  const auto trace_part = [&](std::size_t part) {
    const std::size_t first = cards.size() * part / parts, end = cards.size() * (part + 1) / parts;
    return trace_all(map, cards.subspan(first, end - first), model, by_habits);
  };
  for (int round = 0; round < kRounds; ++round)
    update_model(map, added_up(share_out(parts, trace_part)), model);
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
