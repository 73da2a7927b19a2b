#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "input/account.hpp"
#include "input/block.hpp"

namespace fareflow::input {

// Two kinds of table do not hold one role in each column. They are read through a block with made columns.

/// Whether these are the header keys of TIDES `fare_transactions`.
bool is_tides(const InputSchema& schema, const std::vector<std::string>& keys);
/// Gives the roles that the job leaves open their TIDES columns.
void bind_tides(Binding& binding, const std::vector<std::string>& keys, const InputSchema& schema,
                const Layout& layout);

/// If the header names destinations, as a wide OD matrix does, binds the roles that are left to its cells.
/// `below` are the first rows under the header.
void bind_matrix(Binding& binding, std::span<const std::vector<std::string>> below, const InputSchema& schema,
                 const Layout& layout);

class ReshapedBlock final : public Block {
 public:
  /// A matrix becomes a row for each cell that has a value. Totals and repeated headers go into `account`.
  void reset(Block& source, const Binding& binding, const InputSchema& schema, Account& account);

  std::size_t size() const override { return rows_.size(); }
  std::span<const std::string_view> cells(int column) override;
  TimeCells times(int column) override;
  std::int64_t line(std::size_t row) const override { return source_->line(rows_[row]); }

 private:
  void melt(const Binding& binding, int origin, Account& account);
  void read_tides(const Binding& binding);

  Block* source_ = nullptr;
  std::vector<std::size_t> rows_;  ///< of the source
  std::map<int, std::vector<std::string_view>> cells_;
  std::vector<Seconds> times_;
  std::vector<std::string> destinations_;
};

}  // namespace fareflow::input
