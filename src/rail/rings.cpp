#include "rail/rings.hpp"

namespace fareflow::rail {
namespace {

Topology topology_of(int corners, bool revisits) {
  if (revisits) return Topology::figure_eight;
  if (corners == 0) return Topology::same_city;
  return static_cast<Topology>(std::clamp(corners - 1, 1, static_cast<int>(Topology::polygon)));
}

/// The city of the longest pause. Without one it is the last city reached before turning home.
City main_destination_of(const Ring& ring, std::span<const Ticket> tickets) {
  const auto away = [&](City city) { return city != ring.home && city != ring.end_home; };
  // A pause next to a gap to or from home has no known length, but it was more than a change of trains.
  constexpr Seconds kUnknownPause = 12 * kHour;
  City main = ring.end_home;
  Seconds longest = -1;
  const auto consider = [&](City city, Seconds pause) {
    if (pause <= longest || !away(city)) return;
    longest = pause;
    main = city;
  };
  for (std::size_t i = 0; i + 1 < tickets.size(); ++i) {
    const Seconds pause = pause_between(tickets[i], tickets[i + 1]);
    consider(tickets[i].to, pause);
    consider(tickets[i + 1].from, pause);
  }
  consider(tickets.back().to, kUnknownPause);
  consider(tickets.front().from, kUnknownPause);
  return main;
}

}  // namespace

// With the distance between any two tickets defined as the longest link between them, DBSCAN with one
// point to a cluster is this scan.
std::span<const Ring> RingFinder::find(std::span<const Ticket> history, std::span<const Residence> homes,
                                       const Passenger& passenger) {
  rings_.clear();
  links_.resize(history.size());
  const int size = static_cast<int>(history.size());
  const Residence* now = homes.data();  // in the year of ticket i
  const Residence* at_start = now;
  for (int first = 0, i = 0; i < size; ++i) {
    const Ticket& ticket = history[i];
    const Residence* next = now;
    Link& link = links_[i];
    if (i + 1 == size) {
      link = {Reason::last_ticket};
    } else {
      if (next != &homes.back() && context_.year_at(history[i + 1].departure) > next->year) ++next;
      link = meter_.measure(ticket, history[i + 1], {at_start->city, next->city}, i == first, passenger);
    }
    if (link.cut()) {
      City end_home = now->city;
      if (Homes{at_start->city, next->city}.has(ticket.to)) {
        end_home = ticket.to;
      } else if (link.reason == Reason::left_home) {
        end_home = history[i + 1].from;
      }
      describe(rings_.emplace_back(Ring{.start = history[first].departure,
                                        .end = end_of(ticket),
                                        .first_ticket = first,
                                        .tickets = i + 1 - first,
                                        .year = at_start->year,
                                        .home = at_start->city,
                                        .end_home = end_home}),
               history);
      first = i + 1;
      at_start = next;
    }
    now = next;
  }
  return rings_;
}

void RingFinder::describe(Ring& ring, std::span<const Ticket> history) {
  const std::span<const Ticket> tickets = ring.of(history);
  const Ticket &out = tickets.front(), &back = tickets.back();
  // Most rings are a ticket out and a ticket back.
  if (ring.tickets == 2 && out.from == ring.home && back.to == ring.home && out.to == back.from &&
      out.to != ring.home) {
    ring.main_destination = out.to;
    ring.destinations = 1;
    ring.topology = Topology::round_trip;
    ring.signature = {'A', 'B', 'A'};
    return;
  }
  numbers_.clear();
  numbers_.number(ring.home);
  ring.signature = {'A', 'A'};
  int corners = 0;
  bool revisits = false;
  for_each_edge(ring, history, [&](City from, City to, const Ticket* ticket) {
    ring.gaps += ticket == nullptr ? 1 : 0;
    if (from == to) return;
    const int known = numbers_.size();
    const int number = numbers_.number(to);
    revisits |= number > 0 && number < known;
    if (++corners < std::ssize(ring.signature)) {
      ring.signature[corners] = static_cast<char>('A' + number);
    } else {
      ring.signature.back() = '+';
    }
  });
  ring.destinations = numbers_.size() - 1;
  ring.topology = topology_of(corners, revisits);
  ring.main_destination = main_destination_of(ring, tickets);
}

}  // namespace fareflow::rail
