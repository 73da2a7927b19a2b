#pragma once

#include <map>
#include <string>

#include "engine/stage.hpp"

namespace fareflow::engine {

/// Values by their dotted keys, such as `period.from`.
using JobKeys = std::map<std::string, std::string>;

/// What a job file gives. The items of a plain list are joined by commas.
JobKeys keys_in(const std::string& job_yaml);

/// Every setting of the job and of these stages, with its default.
JobKeys default_keys(Stages stages);

}  // namespace fareflow::engine
