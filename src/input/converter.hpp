#pragma once

#include <deque>
#include <span>
#include <vector>

#include "input/account.hpp"
#include "input/cell_reader.hpp"
#include "input/rows.hpp"

namespace fareflow::input {

/// What reading yields on one rank. Its owner takes the rows and the rejects away from time to time.
struct Harvest {
  Rows rows;
  std::vector<Reject> rejects;
  Account account;
};

/// Turns the blocks of one file into typed rows, and accounts for every row that does not become one.
class Converter {
 public:
  Converter(const Layout& layout, FileKey file, Binding binding, Spelling spelling, Dictionary& dictionary,
            Harvest& harvest);
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;

  void convert(Block& block);
  /// Whether the columns without a role still matter: see Kind::rest.
  bool wants_all_columns() const;

 private:
  using Cells = std::span<const std::string_view>;

  /// The role's values for the block's rows.
  Value* values_of(int role);
  void read_role(int role);
  Cells cells_of(int role);
  Cells joined(int role, const std::vector<int>& columns);
  Cells stations_by_line(Cells stations);
  void convert_positions();
  void hash_other_columns();

  void sift();
  Value ignored_action() const;
  void settle_doubtful(std::size_t row);
  void settle_broken(const BrokenRow& row);
  void reject(std::int64_t line, const std::string& cause, std::string reason);
  /// True, and counted, for a blank row, a repeated header or a total.
  bool passes_over(const std::vector<std::string>& cells, bool faulty);
  void note_times();

  const InputSchema& schema_;
  FileKey file_;
  Binding binding_;
  Harvest& harvest_;
  FileContext context_;
  std::vector<CellReader> readers_;
  int action_;

  Block* block_ = nullptr;
  std::size_t first_row_ = 0;
  std::vector<Cells> cells_;  ///< by role, for messages
  std::deque<std::vector<std::string_view>> made_cells_;
  std::deque<std::string> made_texts_;
  enum class Fate : std::uint8_t { kept, doubtful, dropped };
  std::vector<Fate> fates_;
};

}  // namespace fareflow::input
