#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "output/filter.hpp"
#include "output/pseudonyms.hpp"
#include "store/results.hpp"

namespace fareflow::output {

/// What to take from a table.
struct Choice {
  std::vector<std::string> columns;  ///< empty for all
  RowChoice rows;
  std::optional<PseudonymKey> pseudonyms;
  Spill spill;
};

/// The chosen rows and columns of a stored table, a few megabytes at a time. Ids come as a column of texts.
class Selection {
 public:
  using Visit = std::function<void(const store::Batch&)>;

  Selection(const store::Results& results, std::string_view table, const Choice& choice = {});

  const store::TableSchema& schema() const { return schema_; }
  const Filter& filter() const { return filter_; }
  /// `visit` runs on another thread while the next batch is read, so it must not read results itself.
  void for_each_batch(const Visit& visit);

 private:
  void choose(const store::Batch& batch, const std::vector<std::size_t>& columns, std::vector<Value>& values);
  void read(const std::vector<std::size_t>& columns, const store::TableSchema& schema, const Visit& visit);

  std::unique_ptr<store::TableReader> table_;
  Filter filter_;
  std::vector<std::size_t> columns_;  ///< places in the stored table
  store::TableSchema schema_;
  std::optional<PseudonymKey> pseudonyms_;  ///< set only if the table has ids
  Spill spill_;
};

}  // namespace fareflow::output
