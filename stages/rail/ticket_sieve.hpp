#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/people.hpp"

namespace fareflow::stages {

/// Finds the rows of a bucket's tickets that were not travelled on.
class TicketSieve {
 public:
  enum class Fate : std::uint8_t { used, refunded, repeated };

  /// A refund cancels itself and its sale: the one with its ticket id or, if it has none, one of the same
  /// departure and stations. So does a row with the negative of a sale's fare. Of the rows that remain, those
  /// with one ticket id and journey are repeats, and without an id those that are equal in all.
  const std::vector<Fate>& sift(const engine::BucketRows& rows);

 private:
  void cancel_sales_by_id(const engine::BucketRows& rows, std::size_t first, std::size_t end);
  void sift_journey(const engine::BucketRows& rows, std::size_t first, std::size_t end);

  void cancel_reversed_fares(const engine::BucketRows& rows, std::size_t first, std::size_t end);

  std::vector<Fate> fates_;
  std::vector<std::string_view> refunded_ids_;
};

}  // namespace fareflow::stages
