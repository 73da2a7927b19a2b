#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>

#include "output/sorter.hpp"
#include "store/results.hpp"

namespace fareflow::output {

inline constexpr const char* kKeyVariable = "FAREFLOW_KEY";

using PseudonymKey = std::array<unsigned char, 32>;

/// From the secret in `file`, or in the variable if `file` is empty. Never from the command line, which other
/// users can see.
PseudonymKey read_pseudonym_key(const std::string& file);

/// Replaces ids by their keyed BLAKE2b hashes, and sorts the rows by those. Tables lie in the order of a hash
/// that has no key, so anybody with a list of the real ids could undo pseudonyms that kept that order.
class Pseudonymiser {
 public:
  /// `table` is what comes out, and `id_column` the place of the ids in it, if they are there.
  Pseudonymiser(const PseudonymKey& key, const store::TableSchema& table,
                std::optional<std::size_t> id_column, const Spill& spill);

  /// The rows have the table's columns, and then the id.
  void add(const store::Batch& rows);
  /// Once, at the end. Appends a person's rows at a time to the batch that `next_batch` gives.
  void drain(const std::function<store::Batch&()>& next_batch);

 private:
  PseudonymKey key_;
  const store::TableSchema& table_;
  std::optional<std::size_t> id_column_;
  std::string payload_;
  Sorter sorter_;
};

}  // namespace fareflow::output
