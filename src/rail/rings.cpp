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
  const auto away = [&](City city) { return (city != ring.home) & (city != ring.end_home); };
  // A pause next to a gap to or from home has no known length, but it was more than a change of trains.
  constexpr Seconds kUnknownPause = 12 * kHour;
  City main = ring.end_home;
  Seconds longest = -1;
  const auto consider = [&](City city, Seconds pause) {
    const bool longer = (pause > longest) & away(city);
    longest = longer ? pause : longest;
    main = longer ? city : main;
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
  tickets_ = history.size();
  if (history.empty()) return {};
  if (links_.size() < history.size()) {
    links_.resize(history.size());
    cuts_.resize(history.size());
  }
  const int last = static_cast<int>(history.size()) - 1;
  const auto year_of_ticket = [&](int i, int from) {
    while (from + 1 < std::ssize(homes) && context_.year_at(history[i].departure) > homes[from].year) ++from;
    return from;
  };
  int count = 0;
  bool opens_ring = true;
  for (int i = 0, at_start = 0, next = 0; i < last; ++i) {
    next = year_of_ticket(i + 1, next);
    meter_.measure(history, i, {homes[at_start].city, homes[next].city}, opens_ring, passenger, links_[i]);
    opens_ring = links_[i].cut();
    if (at_start != next) [[unlikely]]
      at_start = opens_ring ? next : at_start;
    cuts_[count] = i;
    count += opens_ring ? 1 : 0;
  }
  links_[last] = {Reason::last_ticket};
  cuts_[count++] = last;

  if (std::ssize(rings_) < count) rings_.resize(count);
  for (int number = 0, first = 0, year = 0; number < count; first = cuts_[number++] + 1) {
    const int i = cuts_[number];
    year = year_of_ticket(first, year);
    Ring& ring = rings_[number];
    ring.start = history[first].departure;
    ring.end = end_of(history[i]);
    ring.first_ticket = first;
    ring.tickets = i + 1 - first;
    ring.gaps = 0;
    ring.year = homes[year].year;
    ring.home = ring.end_home = homes[year].city;
    if (homes.size() > 1) {
      const City now = homes[year_of_ticket(i, year)].city,
                 next = homes[year_of_ticket(std::min(i + 1, last), year)].city;
      ring.end_home = Homes{ring.home, next}.has(history[i].to) ? history[i].to
                      : links_[i].reason == Reason::left_home   ? history[i + 1].from
                                                                : now;
    }
    describe(ring, history);
  }
  return std::span(rings_).first(count);
}

inline void RingFinder::describe(Ring& ring, std::span<const Ticket> history) {
  const Ticket &out = history[ring.first_ticket], &back = history[ring.first_ticket + ring.tickets - 1];
  // Most rings are a ticket out and a ticket back, or one of the two.
  const bool out_and_back = (ring.tickets == 2) & (out.from == ring.home) & (back.to == ring.home) &
                            (out.to == back.from) & (out.to != ring.home);
  const bool one_way =
      (ring.tickets == 1) & ((out.from == ring.home) != (out.to == ring.home)) & (ring.end_home == ring.home);
  if (!(out_and_back | one_way)) return trace(ring, history);
  ring.gaps = one_way ? 1 : 0;
  ring.main_destination = out.to == ring.home ? out.from : out.to;
  ring.destinations = 1;
  ring.topology = Topology::round_trip;
  ring.signature = {'A', 'B', 'A'};
}

void RingFinder::trace(Ring& ring, std::span<const Ticket> history) {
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
    revisits |= (number > 0) & (number < known);
    if (++corners < std::ssize(ring.signature)) {
      ring.signature[corners] = static_cast<char>('A' + number);
    } else {
      ring.signature.back() = '+';
    }
  });
  ring.destinations = numbers_.size() - 1;
  ring.topology = topology_of(corners, revisits);
  ring.main_destination = main_destination_of(ring, ring.of(history));
}

}  // namespace fareflow::rail
