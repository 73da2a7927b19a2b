#include "metro/trips/fill_model.hpp"

#include <algorithm>

#include "learn/logit.hpp"

namespace fareflow::metro {

FillModel::FillModel() {
  Clues usual{};
  usual[kTiming] = usual[kNewByShare] = 1;
  usual[kCrowdShare] = 0.25;
  usual[kIsAhead] = 3;
  usual[kIsAheadByLinks] = usual[kIsReturn] = usual[kLedAhead] = 1;
  usual[kIsAheadByPause] = -0.5;
  usual[kOutOfTime] = -3;
  usual[kNearAhead] = 1;
  usual[kSameWay] = usual[kOtherWay] = usual[kSameHour] = usual[kSameWayHour] = 0.5;
  usual[kSameKindOfDay] = usual[kDayEdges] = 0.25;
  usual[kNew] = 1.5;
  usual[kNewByVisits] = usual[kNewByOneOffs] = 0.25;
  weights.fill(usual);
}

Guess Guesser::likeliest(const Gap& gap) {
  alternatives_.gather(gap, model_.crowd);
  const Clues& weights = model_.weights[situation_of(gap)];
  chances_.clear();
  for (const Clues& clues : alternatives_.clues()) {
    chances_.push_back(utility(clues, weights));
  }
  softmax(chances_);

  Guess best;
  const auto stations = alternatives_.stations();
  for (std::size_t slot = 0; slot < stations.size(); ++slot) {
    if (chances_[slot] > best.confidence) best = {stations[slot], static_cast<float>(chances_[slot]), true};
  }
  crowd_can_tell_ = model_.crowd.knows(gap.known()) && alternatives_.new_total() > 0;
  if (crowd_can_tell_ && chances_.back() > best.confidence) {
    const auto known_places = alternatives_.new_weights().first(model_.crowd.stations().size());
    const Guess fresh = new_station(std::ranges::max_element(known_places) - known_places.begin());
    if (fresh.confidence > best.confidence) best = fresh;
  }
  return best;
}

Guess Guesser::draw(Random& random) const {
  double left = random.uniform() * (crowd_can_tell_ ? 1 : 1 - chances_.back());
  const auto stations = alternatives_.stations();
  for (std::size_t slot = 0; slot < stations.size(); ++slot) {
    left -= chances_[slot];
    if (left < 0) return {stations[slot], static_cast<float>(chances_[slot]), true};
  }
  if (!crowd_can_tell_) return {};
  left *= alternatives_.new_total() / chances_.back();
  for (std::size_t place = 0; place < model_.crowd.stations().size(); ++place) {
    left -= alternatives_.new_weights()[place];
    if (left < 0) return new_station(place);
  }
  return {};
}

Guess Guesser::new_station(std::size_t place) const {
  const double share = alternatives_.new_weights()[place] / alternatives_.new_total();
  return {model_.crowd.stations()[place], static_cast<float>(chances_.back() * share), false};
}

}  // namespace fareflow::metro
