#pragma once

#include "core/time.hpp"

// What the engine itself takes over in an update.
namespace fareflow::engine {

struct RunState;

/// A table of a card and some bytes, by which a stage carries what it knows of each card into the next
/// update. There it is an input of the cards' buckets, with the roles `card` and `bytes`, so those cards are
/// visited even if the new days lack them.
inline constexpr const char* kCarriedCards = ".carried_cards";

/// Collective. Reads that table of the job's `previous` results, before any input.
void carry_cards(RunState& run);

/// From the first to the last day that the update adds to or replaces. The table of a tally stage that
/// `updates` is counted again for these alone, and the rest is joined to it by store::Splice.
DayRange changed_days(const RunState& run);

}  // namespace fareflow::engine
