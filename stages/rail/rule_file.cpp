#include "stages/rail/rule_file.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace fareflow::stages {
namespace {

using rail::Fact;
using Words = std::span<const std::string_view>;

constexpr std::string_view kBuiltIn =
#include "purposes.yaml.inc"
    ;

/// The file's name is added where it is caught.
[[noreturn]] void refuse(const YAML::Node& node, const std::string& why) {
  throw YAML::Exception(node.Mark(), why);
}

std::size_t place_of(const YAML::Node& node, Words words, std::string_view kind) {
  if (!node.IsScalar()) refuse(node, fmt::format("a {} such as '{}' belongs here", kind, words[0]));
  const auto found = std::ranges::find(words, node.Scalar());
  if (found != words.end()) return found - words.begin();
  refuse(node, fmt::format("there is no {} '{}'; the nearest is '{}'", kind, node.Scalar(),
                           nearest(node.Scalar(), std::vector<std::string>(words.begin(), words.end()))));
}

void expect_keys(const YAML::Node& node, std::initializer_list<std::string_view> keys) {
  if (!node.IsMap()) refuse(node, fmt::format("keys such as '{}' belong here", *keys.begin()));
  std::vector<bool> seen(keys.size());
  for (const auto& entry : node) {
    const std::size_t key = place_of(entry.first, keys, "key");
    if (seen[key]) refuse(entry.first, fmt::format("'{}' is given twice", entry.first.Scalar()));
    seen[key] = true;
  }
}

float value_of(const YAML::Node& node, Fact fact) {
  if (fact == Fact::chain) return static_cast<float>(place_of(node, rail::kChainTypeNames, "chain type"));
  if (fact == Fact::topology) return static_cast<float>(place_of(node, rail::kTopologyNames, "topology"));
  if (bool yes = false; YAML::convert<bool>::decode(node, yes)) return yes ? 1 : 0;
  if (double number = 0; YAML::convert<double>::decode(node, number) && !std::isnan(number))
    return static_cast<float>(number);
  refuse(node, fmt::format("{} needs a number, yes or no", rail::kFactNames[index(fact)]));
}

rail::Range range_of(const YAML::Node& node, Fact fact) {
  if (!node.IsMap()) return {value_of(node, fact), value_of(node, fact)};
  expect_keys(node, {"min", "max"});
  constexpr float kEndless = std::numeric_limits<float>::infinity();
  const rail::Range range = {node["min"] ? value_of(node["min"], fact) : -kEndless,
                             node["max"] ? value_of(node["max"], fact) : kEndless};
  if (range.least > range.most) refuse(node, "min is above max; a list of two ranges wraps round");
  return range;
}

rail::PurposeRule rule_of(const YAML::Node& node) {
  expect_keys(node, {"purpose", "name", "when"});
  if (!node["purpose"]) refuse(node, "this rule has no purpose");
  rail::PurposeRule rule = {
      node["name"] ? node["name"].Scalar() : fmt::format("on line {}", node.Mark().line + 1),
      static_cast<rail::Purpose>(place_of(node["purpose"], rail::kPurposeNames, "purpose"))};
  if (!node["when"]) return rule;
  if (!node["when"].IsMap()) refuse(node["when"], "write conditions as in `when: {nights: {min: 2}}`");
  for (const auto& entry : node["when"]) {
    rail::Condition condition = {static_cast<Fact>(place_of(entry.first, rail::kFactNames, "fact"))};
    if (entry.second.IsSequence()) {
      for (const auto& item : entry.second) condition.ranges.push_back(range_of(item, condition.fact));
    } else {
      condition.ranges = {range_of(entry.second, condition.fact)};
    }
    rule.when.push_back(condition);
  }
  return rule;
}

}  // namespace

rail::PurposeRules read_purpose_rules(const std::string& path) {
  constexpr std::size_t kMostRules = 30'000;  // a rule's number is stored in 16 bits
  try {
    const YAML::Node root = YAML::Load(path.empty() ? std::string(kBuiltIn) : read_file(path));
    expect_keys(root, {"rules"});
    const YAML::Node list = root["rules"];
    if (!list || !list.IsSequence() || list.size() > kMostRules)
      refuse(root, fmt::format("`rules` must be a list of up to {} rules", kMostRules));
    std::vector<rail::PurposeRule> rules;
    for (const auto& rule : list) rules.push_back(rule_of(rule));
    return rail::PurposeRules(std::move(rules));
  } catch (const YAML::Exception& error) {
    throw InputError(fmt::format("{}:{}: {}", path, std::max(error.mark.line, 0) + 1, error.msg));
  }
}

}  // namespace fareflow::stages
