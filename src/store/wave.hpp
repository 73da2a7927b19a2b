#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "store/digest.hpp"
#include "store/table.hpp"

namespace fareflow::store {

/// The rows of one bucket within a stored table. Readers find and check a bucket by it.
struct Part {
  std::int64_t bucket;
  std::int64_t rows;
  std::uint64_t digest;
};

/// One rank's rows of one table since the last write, as the narrow columns that the file holds.
/// An unknown value is the least integer of its width, NaN, or -1 for a name.
class Wave {
 public:
  struct Column {
    std::vector<char> elements;  ///< of a text column: where each row's bytes end
    std::string bytes;
  };

  explicit Wave(const TableSchema& schema);

  /// The table's people are the bucket's, with hashes `id_hashes`; the wave holds `people_before` others.
  void add(int bucket, const Table& table, std::span<const std::uint64_t> id_hashes,
           std::int64_t people_before);
  /// Adds `start` to every element of a person or text column, once its place in the file is known.
  void shift(std::size_t column, std::int64_t start);
  void clear();

  std::int64_t rows() const { return rows_; }
  const std::vector<Column>& columns() const { return columns_; }
  const std::vector<Part>& parts() const { return parts_; }

 private:
  void narrow_rows(std::span<const Value> values, const TextPool& texts, std::int64_t people_before);

  const TableSchema* schema_;
  Digester digester_;
  std::vector<Column> columns_;
  std::vector<Part> parts_;
  std::int64_t rows_ = 0;
};

}  // namespace fareflow::store
