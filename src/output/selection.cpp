#include "output/selection.hpp"

#include <algorithm>
#include <future>

#include "core/error.hpp"
#include "engine/bookkeeping.hpp"
#include "output/cells.hpp"

namespace fareflow::output {
namespace {

constexpr std::size_t kRelayRows = 1 << 16;

/// Hands batches to a second thread, which works on one while the next is filled.
class Relay {
 public:
  Relay(const store::TableSchema& schema, const Selection::Visit& visit) : visit_(visit) {
    filling_.schema = passed_.schema = &schema;
  }

  store::Batch& filling() { return filling_; }

  void pass() {
    if (filling_.values.empty()) return;
    wait();
    std::swap(filling_, passed_);
    filling_.values.clear();
    filling_.texts.bytes.clear();
    visited_ = std::async(std::launch::async, [this] { visit_(passed_); });
  }

  /// Throws what the visit threw.
  void wait() {
    if (visited_.valid()) visited_.get();
  }

 private:
  const Selection::Visit& visit_;
  store::Batch filling_;
  store::Batch passed_;
  std::future<void> visited_;  ///< last, so that it is waited for while the batches are still there
};

store::TableSchema schema_of(const store::TableSchema& stored, const std::vector<std::size_t>& columns) {
  store::TableSchema schema{.name = stored.name, .about = stored.about, .secret = stored.secret};
  for (const std::size_t place : columns) {
    store::ColumnSchema& column = schema.columns.emplace_back(stored.columns[place]);
    if (column.type == store::Type::person) column.type = store::Type::text;
  }
  return schema;
}

/// Tables of people have the id first, and so have the lists of ids.
bool starts_with_ids(const store::TableSchema& table) {
  if (!table.secret) return false;
  if (table.columns[0].type == store::Type::person || table.name == engine::ids_stage_of(engine::kCards) ||
      table.name == engine::ids_stage_of(engine::kPassengers)) {
    return true;
  }
  throw InputError("table " + table.name +
                   " quotes and points to the source records, so no pseudonyms can protect it. The table "
                   "accounting_reasons has its counts");
}

}  // namespace

Selection::Selection(const store::Results& results, std::string_view table, const Choice& choice)
    : table_(results.open(table)), filter_(table_->schema(), choice.rows), spill_(choice.spill) {
  const store::TableSchema& stored = table_->schema();
  columns_ = columns_of(stored, choice.columns);
  schema_ = schema_of(stored, columns_);
  if (choice.pseudonyms && starts_with_ids(stored)) pseudonyms_ = choice.pseudonyms;
}

void Selection::choose(const store::Batch& batch, const std::vector<std::size_t>& columns,
                       std::vector<Value>& values) {
  values.resize(batch.rows() * columns.size());
  Value* out = values.data();
  for (std::size_t row = 0, rows = batch.rows(); row < rows; ++row) {
    if (!filter_.keeps_all() && !filter_.keeps(batch, row)) continue;
    for (const std::size_t column : columns) *out++ = batch.value(row, column);
  }
  values.resize(out - values.data());
}

void Selection::read(const std::vector<std::size_t>& columns, const store::TableSchema& schema,
                     const Visit& visit) {
  Relay relay(schema, visit);
  const std::vector<store::ColumnSchema>& stored = table_->schema().columns;
  const bool is_whole = filter_.keeps_all() && columns == columns_of(table_->schema(), {});
  const auto pass_on = [&](const store::Batch& batch) {
    store::Batch& chosen = relay.filling();
    chosen.texts = batch.texts;
    if (is_whole) {
      chosen.values = batch.values;
    } else {
      choose(batch, columns, chosen.values);
    }
    for (std::size_t place = 0; place < columns.size(); ++place) {
      if (stored[columns[place]].type != store::Type::person) continue;
      for (std::size_t cell = place; cell < chosen.values.size(); cell += columns.size())
        chosen.values[cell] = batch.ids[chosen.values[cell]];
    }
    relay.pass();
  };
  filter_.needs_whole_people() ? table_->for_each_batch(pass_on) : table_->for_each_piece(pass_on);
  relay.wait();
}

void Selection::for_each_batch(const Visit& visit) {
  if (!pseudonyms_) return read(columns_, schema_, visit);

  Pseudonymiser pseudonymiser(*pseudonyms_, schema_, find_column(schema_, table_->schema().columns[0].name),
                              spill_);
  std::vector<std::size_t> with_id = columns_;
  with_id.push_back(0);
  read(with_id, schema_of(table_->schema(), with_id),
       [&](const store::Batch& rows) { pseudonymiser.add(rows); });

  Relay relay(schema_, visit);
  pseudonymiser.drain([&]() -> store::Batch& {
    if (relay.filling().values.size() >= kRelayRows * columns_.size()) relay.pass();
    return relay.filling();
  });
  relay.pass();
  relay.wait();
}

}  // namespace fareflow::output
