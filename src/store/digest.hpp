#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/columns.hpp"
#include "store/schema.hpp"

namespace fareflow::store {

/// The digest of some rows is the sum of a hash of each. A row is hashed by what it means (ids and names, not
/// their numbers), so equal content has one digest however it was cut up or coded. Readers compute it again
/// to detect damage. It is part of the results' format.
class Digester {
 public:
  explicit Digester(const TableSchema& schema);

  /// `values` holds whole rows; a person column points into `id_hashes`. Throws std::out_of_range for a
  /// person or a name that does not exist.
  std::uint64_t digest(std::span<const Value> values, const TextPool& texts,
                       std::span<const std::uint64_t> id_hashes);

 private:
  std::vector<Type> types_;
  std::vector<std::vector<std::uint64_t>> name_hashes_;  ///< by column; the first is for `none`
  std::vector<std::uint64_t> rows_;
};

}  // namespace fareflow::store
