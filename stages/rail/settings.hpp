#pragma once

#include <string>
#include <vector>

#include "engine/settings.hpp"
#include "rail/links.hpp"
#include "rail/residence.hpp"
#include "rail/training.hpp"

// The settings that a stage shares with the one that trains it.
namespace fareflow::stages {

using Settings = std::vector<engine::Setting>;

Settings residence_settings(rail::ResidenceSettings& settings);
Settings ring_settings(rail::RingSettings& settings);
/// In the job's section of that name.
Settings forest_settings(const std::string& section, rail::TrainingSettings& settings);
Settings label_settings(const std::string& section, std::int64_t& rows, double& standard_errors);

inline Settings operator+(Settings first, const Settings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace fareflow::stages
