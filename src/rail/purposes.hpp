#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "learn/forest.hpp"
#include "rail/ring_facts.hpp"
#include "rail/training.hpp"

namespace fareflow::rail {

enum class Purpose : std::uint8_t { business, family, tourism, study, commute, other };
inline constexpr std::array<std::string_view, 6> kPurposeNames = {"business", "family",  "tourism",
                                                                  "study",    "commute", "other"};
inline constexpr std::size_t kPurposes = kPurposeNames.size();

/// Both ends are included.
struct Range {
  float least, most;
};

/// A fact lies in one of the ranges.
struct Condition {
  Fact fact;
  std::vector<Range> ranges;
};

struct PurposeRule {
  std::string name;
  Purpose purpose;
  std::vector<Condition> when;
};

/// An ordered list of rules, of which the first that fits a ring decides.
class PurposeRules {
 public:
  /// A last rule is added that calls every other ring `other`.
  explicit PurposeRules(std::vector<PurposeRule> rules);

  std::span<const PurposeRule> all() const { return rules_; }
  /// Sets the place of each ring's rule.
  void match(const RingFacts& facts, std::vector<std::int32_t>& rules) const;

 private:
  std::vector<PurposeRule> rules_;
};

/// A ring with a known purpose.
struct LabelledRing {
  std::array<float, kFacts> facts{};
  std::uint64_t person = 0;  ///< a hash of the id
  City destination = City::none;
  Purpose purpose = Purpose::other, by_rule = Purpose::other;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & facts & person & destination & purpose & by_rule;
  }
};

/// A forest over a ring's facts and over what others go to its destination for.
struct PurposeModel {
  using Shares = std::array<float, kPurposes>;

  Forest forest;  ///< empty if it did no better than the rules
  Shares overall{};
  std::vector<Shares> by_destination;  ///< by city code
  /// A purpose's vote is multiplied by its weight, after the rule's purpose has gained `rule_bonus`.
  Shares weights{};
  float rule_bonus = 0;

  /// Appends the forest's row for a ring.
  void add_features(std::span<const float> facts, City destination, std::vector<float>& values) const;
  Purpose choose(const ClassShares& votes, Purpose by_rule) const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & forest & overall & by_destination & weights & rule_bonus;
  }
};

/// Tickets, by their true purpose and the one given.
struct Confusion {
  std::array<std::array<std::int64_t, kPurposes>, kPurposes> tickets{};

  std::int64_t labelled(std::size_t purpose) const;
  std::int64_t given(std::size_t purpose) const;
  double f1(std::size_t purpose) const;
  double accuracy() const;
  /// Over the purposes that the labels use.
  double macro_f1() const;
};

/// The figures are of people whom the trees asked had not seen.
struct PurposeTraining {
  PurposeModel model;
  Confusion by_rules, by_model;
  std::vector<double> importance;  ///< of each Fact, and then of each purpose's share at the destination
};

/// A person's rings must come together.
PurposeTraining train_purposes(std::span<const LabelledRing> rings, std::size_t cities,
                               const TrainingSettings& settings);

}  // namespace fareflow::rail
