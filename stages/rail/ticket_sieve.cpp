#include "stages/rail/ticket_sieve.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace fareflow::stages {
namespace {

constexpr Value kRefunded = 1;  ///< among the words of `status`

}  // namespace

const std::vector<TicketSieve::Fate>& TicketSieve::sift(const engine::BucketRows& rows) {
  const input::Column departure = rows["departure"], from = rows["from_station"], to = rows["to_station"],
                      status = rows["status"];
  fates_.assign(rows.size, Fate::used);
  for (std::size_t person = 0; person + 1 < rows.starts.size(); ++person) {
    const std::size_t end = rows.starts[person + 1];
    bool has_refunds = false;
    for (std::size_t row = rows.starts[person]; row < end; ++row) {
      if (status[row] == kRefunded) {
        fates_[row] = Fate::refunded;
        has_refunds = true;
      }
    }
    if (has_refunds) cancel_sales_by_id(rows, rows.starts[person], end);

    for (std::size_t first = rows.starts[person], next = first + 1; first < end; first = next++) {
      while (next < end && departure[next] == departure[first] && from[next] == from[first] &&
             to[next] == to[first])
        ++next;
      if (next - first > 1) sift_journey(rows, first, next);
    }
  }
  return fates_;
}

void TicketSieve::cancel_sales_by_id(const engine::BucketRows& rows, std::size_t first, std::size_t end) {
  const input::Column id = rows["ticket_id"];
  refunded_ids_.clear();
  for (std::size_t row = first; row < end; ++row) {
    if (fates_[row] == Fate::refunded && id.has(row)) refunded_ids_.push_back(id.text(row));
  }
  std::ranges::sort(refunded_ids_);
  for (std::size_t row = first; row < end; ++row) {
    if (std::ranges::binary_search(refunded_ids_, id.text(row))) fates_[row] = Fate::refunded;
  }
}

void TicketSieve::sift_journey(const engine::BucketRows& rows, std::size_t first, std::size_t end) {
  const input::Column id = rows["ticket_id"], status = rows["status"], fare = rows["fare"];
  const auto mark_repeats = [&](auto same) {
    for (std::size_t row = first, kept = end; row < end; ++row) {
      if (fates_[row] != Fate::used) continue;
      if (kept != end && same(row, kept)) {
        fates_[row] = Fate::repeated;
      } else {
        kept = row;
      }
    }
  };

  mark_repeats([&](std::size_t row, std::size_t kept) {
    return id.has(row) && id.text(row) == id.text(kept) && (fare.number(row) < 0) == (fare.number(kept) < 0);
  });
  int without_id = 0;
  for (std::size_t row = first; row < end; ++row)
    without_id += status[row] == kRefunded && !id.has(row) ? 1 : 0;
  for (std::size_t row = first; row < end && without_id > 0; ++row) {
    if (fates_[row] != Fate::used) continue;
    fates_[row] = Fate::refunded;
    --without_id;
  }
  cancel_reversed_fares(rows, first, end);
  mark_repeats([&](std::size_t row, std::size_t kept) {
    return id.has(row) ? id.text(row) == id.text(kept) : rows.compare(row, kept) == 0;
  });
}

// A negative fare alone is no refund: some exports write every debit so.
void TicketSieve::cancel_reversed_fares(const engine::BucketRows& rows, std::size_t first, std::size_t end) {
  const input::Column id = rows["ticket_id"], fare = rows["fare"];
  for (const bool by_id : {true, false}) {
    const auto key = [&](std::size_t row) {
      return std::pair(by_id ? id.text(row) : "", std::abs(fare.number(row)));
    };
    std::multimap<std::pair<std::string_view, double>, std::size_t> reversals;
    for (std::size_t row = first; row < end; ++row) {
      if (fates_[row] == Fate::used && fare.number(row) < 0) reversals.emplace(key(row), row);
    }
    for (std::size_t row = first; row < end && !reversals.empty(); ++row) {
      if (fates_[row] != Fate::used || !(fare.number(row) > 0)) continue;
      if (const auto reversal = reversals.extract(key(row)))
        fates_[row] = fates_[reversal.mapped()] = Fate::refunded;
    }
  }
}

}  // namespace fareflow::stages
