#include "rail/purposes.hpp"

#include <cstring>

namespace fareflow::rail {

PurposeRules::PurposeRules(std::vector<PurposeRule> rules) : rules_(std::move(rules)) {
  rules_.push_back({"no rule fits", Purpose::other, {}});
}

// Each condition is tried on several rings at once. That is quicker than guessing which rule will fit.
void PurposeRules::match(const RingFacts& facts, std::vector<std::int32_t>& rules) const {
  using Floats [[gnu::vector_size(16)]] = float;
  using Flags [[gnu::vector_size(16)]] = std::int32_t;
  constexpr std::size_t kLanes = 4, kVectors = 4, kTogether = kLanes * kVectors;
  rules.resize(facts.size() + kTogether);
  Floats columns[kFacts][kVectors] = {};
  for (std::size_t first = 0; first < facts.size(); first += kTogether) {
    for (std::size_t i = 0; i < std::min(kTogether, facts.size() - first); ++i) {
      const auto row = facts.row(first + i);
#pragma GCC unroll 32
      for (std::size_t fact = 0; fact < kFacts; ++fact) columns[fact][i / kLanes][i % kLanes] = row[fact];
    }
    Flags chosen[kVectors] = {};
    for (auto place = static_cast<std::int32_t>(rules_.size()); place-- > 0;) {
      Flags fails[kVectors] = {};
      for (const Condition& condition : rules_[place].when) {
        const Floats* const values = columns[index(condition.fact)];
        Flags within[kVectors] = {};
        for (const Range range : condition.ranges) {
#pragma GCC unroll 4
          for (std::size_t v = 0; v < kVectors; ++v)
            within[v] |= (values[v] >= range.least) & (values[v] <= range.most);
        }
#pragma GCC unroll 4
        for (std::size_t v = 0; v < kVectors; ++v) fails[v] |= ~within[v];
      }
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kVectors; ++v) chosen[v] = (chosen[v] & fails[v]) | (place & ~fails[v]);
    }
    std::memcpy(&rules[first], chosen, sizeof chosen);
  }
  rules.resize(facts.size());
}

void PurposeModel::add_features(std::span<const float> facts, City destination,
                                std::vector<float>& values) const {
  const Shares& shares = by_destination[index(destination)];
  values.insert(values.end(), facts.begin(), facts.end());
  values.insert(values.end(), shares.begin(), shares.end());
}

Purpose PurposeModel::choose(const ClassShares& votes, Purpose by_rule) const {
  Shares scores;
  for (std::size_t p = 0; p < kPurposes; ++p)
    scores[p] = (votes[p] + (p == index(by_rule) ? rule_bonus : 0)) * weights[p];
  return static_cast<Purpose>(std::ranges::max_element(scores) - scores.begin());
}

}  // namespace fareflow::rail
