#pragma once

#include <map>
#include <string>
#include <vector>

#include "comm/exchange.hpp"
#include "input/account.hpp"
#include "input/dictionary.hpp"

namespace fareflow::engine {

/// The space of the rejected rows. It has a pile for each input.
inline constexpr const char* kRejects = "rejects";

/// Empty for a small input.
std::string space_of(const input::InputSchema& schema);

/// Packed rows in the buckets of one space.
struct RowPile {
  std::string input;
  const input::InputSchema* schema = nullptr;
  int pile = -1;                   ///< -1 if the job lacks the input
  std::vector<std::int64_t> rows;  ///< by bucket, on whichever rank
};

/// A set of buckets, and who holds them.
struct Space {
  comm::Ownership ownership;
  std::int64_t text_bytes = 0;  ///< about how large its files are as plain text
  std::vector<RowPile> piles;

  /// By bucket: of these inputs, or of all.
  std::vector<std::int64_t> rows_of(const std::vector<std::string>& inputs = {}) const {
    std::vector<std::int64_t> rows(kBuckets);
    for (const RowPile& pile : piles) {
      if (inputs.empty() || std::ranges::count(inputs, pile.input) > 0)
        std::ranges::transform(pile.rows, rows, rows.begin(), std::plus{});
    }
    return rows;
  }
  RowPile& pile_of(const std::string& input) { return *std::ranges::find(piles, input, &RowPile::input); }
};

struct LoadedInput {
  const input::InputSchema* schema;
  input::Account account;  ///< of all ranks
  DayRange days;
};

/// All inputs of a job, once read.
struct Inputs {
  std::vector<LoadedInput> loaded;
  std::map<std::string, input::Rows> small;
  std::map<std::string, Space> spaces;
  Names names;
  input::Dictionary::Codes codes;

  const LoadedInput* find(std::string_view name) const {
    const auto found =
        std::ranges::find_if(loaded, [&](const LoadedInput& input) { return input.schema->name == name; });
    return found == loaded.end() ? nullptr : &*found;
  }
};

}  // namespace fareflow::engine
