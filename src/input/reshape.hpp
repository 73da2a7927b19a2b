#pragma once

#include <deque>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "input/account.hpp"
#include "input/block.hpp"

// Two kinds of table do not hold one record in each row and one role in each column: see matrix.hpp and
// tides.hpp.
namespace fareflow::input {

/// The records that are made of a block's rows.
struct MadeRows {
  std::vector<std::size_t> rows;                       ///< where each comes from
  std::map<int, std::vector<std::string_view>> cells;  ///< by column, from kFirstMadeColumn on
  std::deque<std::string> texts;                       ///< of the cells that the source lacks
  std::vector<BrokenRow> broken;
};

/// Those records, with the made columns beside the source's.
class ReshapedBlock final : public Block {
 public:
  /// Totals and repeated headers go into `account`.
  void reset(Block& source, const Binding& binding, const InputSchema& schema, Account& account);

  std::size_t size() const override { return made_.rows.size(); }
  std::span<const std::string_view> cells(int column) override;
  TimeCells times(int column) override;
  std::int64_t line(std::size_t row) const override { return source_->line(made_.rows[row]); }

 private:
  Block* source_ = nullptr;
  MadeRows made_;
  std::vector<Seconds> times_;
};

}  // namespace fareflow::input
