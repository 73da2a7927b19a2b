#pragma once

#include <string>

#include "rail/purposes.hpp"

namespace fareflow::stages {

/// Reads a file laid out as config/purposes.yaml is. An empty path gives that file's own rules.
rail::PurposeRules read_purpose_rules(const std::string& path);

}  // namespace fareflow::stages
