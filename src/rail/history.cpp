#include "rail/history.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace fareflow::rail {
namespace {

bool precedes(const Ticket& a, const Ticket& b) {
  if (a.departure != b.departure) return a.departure < b.departure;
  return std::tie(a.arrival, a.from, a.to, a.from_station, a.to_station, a.train, a.type) <
         std::tie(b.arrival, b.from, b.to, b.from_station, b.to_station, b.train, b.type);
}

}  // namespace

void HistorySorter::sort(std::span<Ticket> history) {
  const auto not_later = [](const Ticket& a, const Ticket& b) { return b.departure <= a.departure; };
  if (std::ranges::adjacent_find(history, not_later) == history.end()) return;
  std::ranges::sort(history, [](const Ticket& a, const Ticket& b) { return precedes(a, b); });

  mentions_.clear();
  for (std::size_t first = 0, end = 0; first < history.size(); first = end) {
    while (end < history.size() && history[end].departure == history[first].departure) ++end;
    if (end - first == 1) continue;
    if (mentions_.empty()) count_mentions(history);
    // The next ticket's origin is a guide only if its own place is settled.
    const bool next_settled =
        end < history.size() && (end + 1 == history.size() || !not_later(history[end], history[end + 1]));
    connect(history.subspan(first, end - first), first > 0 ? history[first - 1].to : City::none,
            next_settled ? history[end].from : City::none);
  }
}

void HistorySorter::count_mentions(std::span<const Ticket> history) {
  history_cities_.clear();
  for (const Ticket& ticket : history) {
    for (const City city : {ticket.from, ticket.to}) {
      const int number = history_cities_.number(city);
      mentions_.resize(history_cities_.size());
      ++mentions_[number];
    }
  }
}

// Breaks to and from an outside node balance every city, and then Euler circuits cover the tickets.
void HistorySorter::connect(std::span<Ticket> tied, City before, City after) {
  tied_cities_.clear();
  for (const Ticket& ticket : tied) tied_cities_.number(ticket.from), tied_cities_.number(ticket.to);
  const int outside = tied_cities_.size();
  nodes_.assign(outside + 1, {});
  arcs_.clear();
  // The arc added last leaves first.
  for (int i = static_cast<int>(tied.size()) - 1; i >= 0; --i) {
    add_arc(tied_cities_.find(tied[i].from), tied_cities_.find(tied[i].to), i);
  }
  const int entry = tied_cities_.find(before);
  const auto balance = [&](int city) {
    while (nodes_[city].surplus > 0) add_arc(outside, city, -1);
    while (nodes_[city].surplus < 0) add_arc(city, outside, -1);
  };
  for (int city = outside - 1; city >= 0; --city) {
    if (city != entry) balance(city);
  }
  if (entry >= 0) balance(entry);

  ordered_.clear();
  walk_from(outside, tied);
  // What is left are closed tours. One from where the passenger already is comes first.
  const auto open = std::ssize(ordered_);
  if (entry >= 0) walk_from(entry, tied);
  std::rotate(ordered_.begin(), ordered_.begin() + open, ordered_.end());
  if (const int exit = tied_cities_.find(after); exit >= 0) walk_from(exit, tied);
  if (ordered_.size() < tied.size()) {
    // Nothing says where the others start, so take the city that the whole history names most.
    starts_.resize(tied.size());
    std::iota(starts_.begin(), starts_.end(), 0);
    std::ranges::sort(starts_, {},
                      [&](int i) { return std::pair(-mentions_[history_cities_.find(tied[i].from)], i); });
    for (const int i : starts_) walk_from(tied_cities_.find(tied[i].from), tied);
  }
  std::ranges::copy(ordered_, tied.begin());
}

void HistorySorter::add_arc(int from, int to, int ticket) {
  arcs_.push_back({to, ticket, nodes_[from].first_arc});
  nodes_[from].first_arc = static_cast<int>(arcs_.size()) - 1;
  ++nodes_[from].surplus;
  --nodes_[to].surplus;
}

// Hierholzer's algorithm, which yields the circuit backwards.
void HistorySorter::walk_from(int start, std::span<const Ticket> tied) {
  const auto done = std::ssize(ordered_);
  path_.assign(1, {start, -1, -1});
  while (!path_.empty()) {
    int& unused = nodes_[path_.back().to].first_arc;
    if (unused >= 0) {
      path_.push_back(arcs_[unused]);
      unused = path_.back().next;
      continue;
    }
    if (path_.back().ticket >= 0) ordered_.push_back(tied[path_.back().ticket]);
    path_.pop_back();
  }
  std::reverse(ordered_.begin() + done, ordered_.end());
}

}  // namespace fareflow::rail
