#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "rail/city_numbers.hpp"
#include "rail/links.hpp"
#include "rail/residence.hpp"

namespace fareflow::rail {

enum class Topology : std::uint8_t { same_city, round_trip, triangle, quadrilateral, polygon, figure_eight };
inline constexpr std::array<std::string_view, 6> kTopologyNames = {
    "same_city", "round_trip", "triangle", "quadrilateral", "polygon", "figure_eight"};

/// A ring's cities as letters, such as `ABCBA`, padded with zeros. A longer one is cut off and ends in `+`.
using Signature = std::array<char, 12>;

/// The tickets from leaving home to coming back.
struct Ring {
  Seconds start;  ///< the first ticket's departure
  Seconds end;    ///< the last ticket's arrival, or its departure if that is unknown
  int first_ticket, tickets, gaps;
  int year;                            ///< of the start
  City home = City::none;              ///< in that year
  City end_home = City::none;          ///< another only if the passenger has moved by the next year
  City main_destination = City::none;  ///< of the longest stay; the home for a same-city ring
  int destinations;                    ///< distinct cities other than home
  Topology topology;
  Signature signature;

  std::span<const Ticket> of(std::span<const Ticket> history) const {
    return history.subspan(first_ticket, tickets);
  }
};

inline std::string_view letters_of(const Ring& ring) {
  return {ring.signature.begin(), std::ranges::find(ring.signature, 0)};
}

/// Calls `visit(from, to, ticket)` for each edge of a ring in order. `ticket` is null for a gap.
template <class Visit>
void for_each_edge(const Ring& ring, std::span<const Ticket> history, Visit visit) {
  City here = ring.home;
  for (const Ticket& ticket : ring.of(history)) {
    if (ticket.from != here) visit(here, ticket.from, static_cast<const Ticket*>(nullptr));
    visit(ticket.from, ticket.to, &ticket);
    here = ticket.to;
  }
  if (here != ring.end_home) visit(here, ring.end_home, static_cast<const Ticket*>(nullptr));
}

/// Cuts histories into rings. Keep one for many passengers: it reuses its buffers.
class RingFinder {
 public:
  explicit RingFinder(const Context& context, const RingSettings& settings = {}, bool all_terms = false)
      : context_(context), meter_(context, settings, all_terms) {}

  /// `homes` has an entry for each year in which a ticket departs. The answer is valid until the next call.
  std::span<const Ring> find(std::span<const Ticket> history, std::span<const Residence> homes,
                             const Passenger& passenger = {});

  /// Behind the last answer: the link from each ticket to the next.
  std::span<const Link> links() const { return std::span(links_).first(tickets_); }

 private:
  void describe(Ring& ring, std::span<const Ticket> history);
  void trace(Ring& ring, std::span<const Ticket> history);

  const Context& context_;
  LinkMeter meter_;
  CityNumbers numbers_;
  std::size_t tickets_ = 0;
  // These only grow, and may be longer than what they hold.
  std::vector<Link> links_;
  std::vector<int> cuts_;
  std::vector<Ring> rings_;
};

}  // namespace fareflow::rail
