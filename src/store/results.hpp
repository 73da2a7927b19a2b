#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/buckets.hpp"
#include "core/columns.hpp"
#include "store/manifest.hpp"

namespace fareflow::store {

/// Some whole buckets of a stored table.
struct Batch {
  const TableSchema* schema = nullptr;
  std::vector<Value> values;  ///< row by row; a person is a place in `ids`
  TextPool texts;
  std::vector<Value> ids;  ///< places in `texts`

  std::size_t rows() const { return values.size() / schema->columns.size(); }
  Value value(std::size_t row, std::size_t column) const {
    return values[row * schema->columns.size() + column];
  }
  /// The id, name or text in a column of those types; empty if unknown.
  std::string_view text(std::size_t row, std::size_t column) const;
  /// The rows whose people, in that column, have hashes from the first to the last of these.
  std::ranges::iota_view<std::size_t, std::size_t> rows_of(std::size_t column,
                                                           std::span<const std::uint64_t> hashes) const;
};

/// Reads one table, in bounded memory, and checks every bucket against its digest.
class TableReader {
 public:
  TableReader(const std::string& path, const TableEntry& entry, std::unique_ptr<TableReader> ids);
  ~TableReader();

  /// With the columns' names.
  const TableSchema& schema() const;
  /// The place of the column of this name.
  std::size_t column(std::string_view name) const;
  /// The rows of the buckets from `first` up to `end`. They are valid until the next read.
  const Batch& read_buckets(int first, int end);
  void for_each_batch(const std::function<void(const Batch&)>& visit, int first_bucket = 0,
                      int end_bucket = kBuckets);
  /// All rows, in batches that do not grow with the table, and so may cut through a bucket or a person.
  /// Damage in such a bucket shows only at its end.
  void for_each_piece(const std::function<void(const Batch&)>& visit);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The committed results in a folder. Opening them needs no MPI.
class Results {
 public:
  explicit Results(const std::string& folder);
  /// Some of the folder's stages, which need not be committed.
  Results(std::string folder, Manifest manifest);

  const std::string& folder() const { return folder_; }
  /// Without the tables whose names start with a dot. Those are kept for later runs, and open by name alone.
  const Manifest& manifest() const { return shown_; }
  /// Of the file that holds the table, and others of its stage.
  std::int64_t file_bytes(std::string_view table) const;
  bool has(std::string_view table) const;
  /// Throws an InputError that names the nearest table if there is none of this name.
  std::unique_ptr<TableReader> open(std::string_view table) const;
  /// All that the run knew; empty if no table holds names of that kind.
  std::vector<std::string> names(Domain domain) const;
  /// What the stage saved, as bytes for from_bytes().
  std::optional<std::string> model(const std::string& stage) const;

 private:
  std::string folder_;
  Manifest manifest_;
  Manifest shown_;
};

}  // namespace fareflow::store
