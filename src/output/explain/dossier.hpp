#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/archive.hpp"
#include "output/cells.hpp"
#include "store/results.hpp"

namespace fareflow::output {

/// One row of a stored table.
class Record {
 public:
  Record(std::shared_ptr<store::TableReader> table, const store::Batch& batch, std::size_t row)
      : table_(std::move(table)), batch_(&batch), row_(row) {}

  Value operator[](std::string_view column) const { return batch_->value(row_, table_->column(column)); }
  double number(std::string_view column) const { return number_in(*batch_, row_, table_->column(column)); }
  std::string_view text(std::string_view column) const { return batch_->text(row_, table_->column(column)); }
  template <class Code>
  Code code(std::string_view column) const {
    return static_cast<Code>((*this)[column]);
  }

 private:
  std::shared_ptr<store::TableReader> table_;  ///< owns the batch
  const store::Batch* batch_;
  std::size_t row_;
};

/// What a run's results hold about one id.
class Dossier {
 public:
  Dossier(const std::string& results, std::string id) : results_(results), id_(std::move(id)) {}

  const std::string& id() const { return id_; }
  const store::Results& results() const { return results_; }
  /// The rows, in order, that have the id in their first column. None if the run wrote no such table.
  std::vector<Record> rows(std::string_view table) const;

  /// What a stage stored with its tables, if it ran.
  template <class Model>
  std::optional<Model> model(const std::string& stage) const {
    auto bytes = results_.model(stage);
    return bytes ? std::optional(from_bytes<Model>(std::move(*bytes))) : std::nullopt;
  }

 private:
  store::Results results_;
  std::string id_;
};

// One for each kind of person. Each gives nothing for an id that it does not know.
std::string explain_passenger(const Dossier& dossier);
std::string explain_card(const Dossier& dossier);

}  // namespace fareflow::output
