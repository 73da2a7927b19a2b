#pragma once

#include <span>
#include <vector>

#include "core/records.hpp"
#include "rail/city_numbers.hpp"

namespace fareflow::rail {

/// Puts one passenger's tickets in the order of travel. Keep one for many passengers: it reuses its buffers.
class HistorySorter {
 public:
  /// By departure. Tickets that share one, as a day's do when they carry a date alone, are ordered with the
  /// fewest breaks between them. The result does not depend on the order given.
  void sort(std::span<Ticket> history);

 private:
  /// A ticket, or a break into or out of the tied tickets, between numbered cities.
  struct Arc {
    int to;
    int ticket;  ///< -1 for a break
    int next;    ///< out of the same city; -1 after the last
  };
  struct Node {
    int first_arc = -1;
    int surplus = 0;  ///< departures less arrivals
  };

  void count_mentions(std::span<const Ticket> history);
  void connect(std::span<Ticket> tied, City before, City after);
  void add_arc(int from, int to, int ticket);
  void walk_from(int start, std::span<const Ticket> tied);

  CityNumbers history_cities_, tied_cities_;
  std::vector<int> mentions_;  ///< by history_cities_
  std::vector<Node> nodes_;    ///< by tied_cities_, and last the outside, where breaks begin and end
  std::vector<Arc> arcs_, path_;
  std::vector<int> starts_;
  std::vector<Ticket> ordered_;
};

}  // namespace fareflow::rail
