#include "stages/rail/ticket_labels.hpp"

#include <algorithm>

namespace fareflow::stages {

std::span<const TicketLabel> TicketLabels::of(std::size_t person, std::span<const Ticket> history) {
  if (labels_.starts[person] == labels_.starts[person + 1]) return {};
  const input::Column ticket_id = tickets_["ticket_id"];
  rows_by_id_.clear();
  for (std::size_t row = tickets_.starts[person]; row < tickets_.starts[person + 1]; ++row) {
    if (ticket_id.has(row)) rows_by_id_.emplace_back(ticket_id.text(row), row);
  }
  std::ranges::sort(rows_by_id_);

  const input::Column id = labels_["ticket_id"], departure = labels_["departure"], ring = labels_["ring"],
                      purpose = labels_["purpose"];
  by_journey_.clear();
  for (std::size_t row = labels_.starts[person]; row < labels_.starts[person + 1]; ++row) {
    const Journey journey =
        journey_of(id.text(row)).value_or(Journey{departure[row], RailStation::none, RailStation::none});
    by_journey_.emplace_back(journey, TicketLabel{ring.text(row), purpose[row]});
  }
  constexpr auto kJourney = &std::pair<Journey, TicketLabel>::first;
  std::ranges::sort(by_journey_, {}, kJourney);
  // The first row of a journey comes to hold what all of them agree on.
  for (std::size_t row = by_journey_.size() - 1; row > 0; --row) {
    auto& [journey, label] = by_journey_[row - 1];
    if (journey != by_journey_[row].first) continue;
    if (label.ring != by_journey_[row].second.ring) label.ring = {};
    if (label.purpose != by_journey_[row].second.purpose) label.purpose = kMissing;
  }

  found_.assign(history.size(), {});
  for (std::size_t i = 0; i < history.size(); ++i) {
    const Ticket& ticket = history[i];
    for (const Journey& journey : {Journey{ticket.departure, RailStation::none, RailStation::none},
                                   Journey{ticket.departure, ticket.from_station, ticket.to_station}}) {
      const auto row = std::ranges::lower_bound(by_journey_, journey, {}, kJourney);
      if (row != by_journey_.end() && row->first == journey) found_[i] = row->second;
    }
  }
  return found_;
}

std::optional<TicketLabels::Journey> TicketLabels::journey_of(std::string_view ticket_id) const {
  const auto found = std::ranges::lower_bound(rows_by_id_, std::pair(ticket_id, std::size_t{0}));
  if (found == rows_by_id_.end() || found->first != ticket_id) return std::nullopt;
  const std::size_t row = found->second;
  return Journey{tickets_["departure"][row], tickets_["from_station"].code<RailStation>(row),
                 tickets_["to_station"].code<RailStation>(row)};
}

}  // namespace fareflow::stages
