#pragma once

#include <vector>

#include "engine/run_state.hpp"
#include "input/converter.hpp"

namespace fareflow::engine {

/// The roles of a rejected row, while it waits in a bucket.
const input::InputSchema& reject_schema();

/// Sends what this rank has read of one input to the buckets.
class Shipper {
 public:
  /// Empties `rows` and `rejects`, and then counts in them the rows that this rank sends.
  Shipper(RunState& run, input::Dictionary& dictionary, const comm::Ownership& ownership, RowPile& rows,
          RowPile& rejects);

  /// Collective. Empties the harvest's rows and rejects.
  void ship(input::Harvest& harvest);

 private:
  void place_rows(const input::Rows& rows);
  input::Rows place_rejects(const std::vector<input::Reject>& rejects);
  void send(const input::Rows& rows, comm::Exchange& exchange, RowPile& pile);

  RunState& run_;
  input::Dictionary& dictionary_;
  RowPile& rows_;
  RowPile& rejects_;
  comm::Exchange row_exchange_;
  comm::Exchange reject_exchange_;
  std::vector<std::uint16_t> buckets_;
  std::vector<int> files_before_;  ///< by layout, among all files of the job
  int files_ = 0;
};

}  // namespace fareflow::engine
