#pragma once

#include <deque>
#include <span>
#include <vector>

#include "input/account.hpp"
#include "input/cell_reader.hpp"
#include "input/reshape.hpp"
#include "input/rows.hpp"

namespace fareflow::input {

/// What reading yields on one rank. Its owner takes the rows and the rejects away from time to time.
struct Harvest {
  Rows rows;
  std::vector<Reject> rejects;
  Account account;

  /// `cause` is the reason without the row's own values.
  void reject(FileKey file, std::int64_t line, const std::string& cause, std::string reason) {
    ++account.rejected;
    rejects.push_back({file, line, std::move(reason)});
    account.causes[cause].merge({1, rejects.back()});
  }
};

/// Turns the blocks of one file into typed rows, and accounts for every row that does not become one.
class Converter {
 public:
  Converter(const Layout& layout, FileKey file, Spelling spelling, Dictionary& dictionary, Harvest& harvest);
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;

  void convert(Block& block, const Binding& binding);
  /// Whether the columns without a role still matter: see Kind::rest.
  bool wants_all_columns() const;

 private:
  using Cells = std::span<const std::string_view>;

  /// The role's values for the block's rows.
  Value* values_of(int role);
  void read_role(int role);
  void read_date_and_clock(int role);
  Cells cells_of(int role);
  Cells joined(const std::vector<int>& columns);
  Cells stations_by_line(Cells stations);
  void split_dates();
  void convert_positions();
  void hash_other_columns();

  void sift();
  Value ignored_action() const;
  /// True if the row is ignored on purpose.
  bool settle_doubtful(std::size_t row);
  void refuse_swapped_position(std::size_t row);
  /// Keeps a row without its unreadable cells.
  void empty_cells(std::size_t row);
  /// Why a cell is kUnreadable: without its text, and with it.
  std::pair<std::string, std::string> complaints(int role, std::size_t row);
  std::string text_of(int role, std::size_t row);
  void settle_broken(const BrokenRow& row);
  void reject(std::int64_t line, const std::string& cause, std::string reason);
  /// True, and counted, for a blank row, a repeated header or a total.
  bool passes_over(const std::vector<std::string>& cells, std::int64_t line, bool faulty);
  bool repeats_header(const std::vector<std::string>& cells, std::int64_t line) const;

  // When the rows fall: converter_days.cpp.
  /// Drops, or notes for a refusal, the rows that the earlier results may hold. Returns how many it dropped.
  std::int64_t drop_held_rows();
  void note_times();
  void note_main_times(std::span<const Value> times, TimeRange range);
  void note_dates(std::span<const Value> times, TimeRange range);
  /// 0 for counts, so that one of them holds its whole date.
  std::uint16_t id_hash(std::size_t row) const;

  const InputSchema& schema_;
  FileKey file_;
  Binding binding_;
  Harvest& harvest_;
  FileContext context_;
  std::vector<CellReader> readers_;
  CellReader clock_reader_;  ///< for the second of a time's two columns
  int action_;

  Block* block_ = nullptr;
  std::size_t first_row_ = 0;
  ReshapedBlock reshaped_;
  std::vector<Value> clocks_;
  std::deque<std::vector<std::string_view>> made_cells_;
  std::deque<std::string> made_texts_;
  enum class Fate : std::uint8_t { kept, doubtful, dropped };
  std::vector<Fate> fates_;
  std::vector<DateRecords*> dates_;  ///< of the block, by date and mode: in the account, once met
};

}  // namespace fareflow::input
