#include "engine/job_keys.hpp"

#include <yaml-cpp/yaml.h>

#include "core/text.hpp"
#include "engine/job.hpp"
#include "engine/plan.hpp"

namespace fareflow::engine {
namespace {

void collect_keys(const YAML::Node& node, const std::string& key, JobKeys& keys) {
  const std::string prefix = key.empty() ? "" : key + ".";
  if (node.IsScalar()) {
    std::string& value = keys[key];
    value += (value.empty() ? "" : ", ") + node.Scalar();
  } else if (node.IsMap()) {
    // As JobFile reads it: a key in any Unicode form, and the map's own before those that `<<` merges in.
    JobKeys merged;
    for (const auto& entry : node) {
      const std::string leaf = normalise(entry.first.Scalar());
      leaf == "<<" ? collect_keys(entry.second, key, merged)
                   : collect_keys(entry.second, prefix + leaf, keys);
    }
    keys.merge(merged);
  } else if (node.IsSequence()) {
    for (std::size_t item = 0; item < node.size(); ++item)
      collect_keys(node[item], node[item].IsScalar() ? key : prefix + std::to_string(item + 1), keys);
  }
}

}  // namespace

JobKeys keys_in(const std::string& job_yaml) {
  JobKeys keys;
  collect_keys(YAML::Load(job_yaml), "", keys);
  return keys;
}

JobKeys default_keys(Stages stages) {
  JobKeys keys;
  Job job;
  for (const Setting& setting : job_settings(job)) keys[setting.key] = setting.show();
  const Plan plan(std::move(stages));
  for (const Step& step : plan.steps) {
    for (const Setting& setting : step.declaration.settings) keys[setting.key] = setting.show();
  }
  return keys;
}

}  // namespace fareflow::engine
