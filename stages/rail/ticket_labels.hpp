#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/records.hpp"
#include "engine/bucket.hpp"

namespace fareflow::stages {

struct TicketLabel {
  std::string_view ring;     ///< empty if the ticket has no label
  Value purpose = kMissing;  ///< a rail::Purpose
};

/// Whether the labels put two tickets in different rings; empty unless both have one.
inline std::optional<bool> labelled_cut(const TicketLabel& before, const TicketLabel& after) {
  if (before.ring.empty() || after.ring.empty()) return std::nullopt;
  return before.ring != after.ring;
}

/// Finds the rows of `ring_labels` that belong to a passenger's tickets.
class TicketLabels {
 public:
  explicit TicketLabels(const engine::Bucket& bucket)
      : labels_(bucket.rows("ring_labels")), tickets_(bucket.rows("tickets")) {}

  /// A label for each ticket of `history`, or none at all if the passenger has no row. A row names its ticket
  /// by id or else by departure. Rows that name the same ticket and disagree, as a date's may, say nothing.
  std::span<const TicketLabel> of(std::size_t person, std::span<const Ticket> history);

 private:
  /// The stations are `none` in a row that gives only a departure.
  using Journey = std::tuple<Seconds, RailStation, RailStation>;

  std::optional<Journey> journey_of(std::string_view ticket_id) const;

  const engine::BucketRows &labels_, &tickets_;
  std::vector<std::pair<std::string_view, std::size_t>> rows_by_id_;
  std::vector<std::pair<Journey, TicketLabel>> by_journey_;
  std::vector<TicketLabel> found_;
};

}  // namespace fareflow::stages
