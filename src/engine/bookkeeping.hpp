#pragma once

#include <string>
#include <vector>

#include "engine/inputs.hpp"
#include "engine/stage.hpp"
#include "store/manifest.hpp"

// The stages that every run has: the people's ids, the rejected rows, and the accounts.
namespace fareflow::engine {

inline constexpr const char* kAccounting = "accounting";

/// What the engine provides to the stage `accounting`, which runs last.
struct Accounts {
  const Inputs* inputs;
  std::vector<store::RowCount> counts;  ///< of all stages
};

Stages with_bookkeeping(Stages stages);
bool is_bookkeeping(const std::string& stage);
/// The stage, and its table, that lists the ids of a space's people.
std::string ids_stage_of(const std::string& space);

}  // namespace fareflow::engine
