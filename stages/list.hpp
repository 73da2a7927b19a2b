#pragma once

#include "engine/stage.hpp"

namespace fareflow::stages {

engine::Stages all_stages();

}  // namespace fareflow::stages
