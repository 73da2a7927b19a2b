#include "rail/overriding.hpp"

#include <numeric>

namespace fareflow::rail {

Timetable::Timetable(std::vector<Call> calls, std::size_t trains)
    : calls_(std::move(calls)), firsts_(trains + 1) {
  for (const Call& call : calls_) ++firsts_[index(call.train) + 1];
  std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
}

std::optional<Ride> Timetable::ride(const Ticket& ticket, const Ticket* next, City home, City family,
                                    Seconds onward_seconds) const {
  if (ticket.train == Train::none) return std::nullopt;
  const int end = firsts_[index(ticket.train) + 1];
  const auto find = [&](int call, auto fits) {
    while (call < end && !fits(calls_[call])) ++call;
    return call;
  };
  const int boards = find(firsts_[index(ticket.train)],
                          [&](const Call& call) { return call.station == ticket.from_station; });
  const int alights = find(boards + 1, [&](const Call& call) { return call.station == ticket.to_station; });
  if (alights >= end) return std::nullopt;

  const Ride as_ticketed = {boards, alights, alights, false};
  const bool carries_on =
      next != nullptr && next->from == ticket.to && pause_between(ticket, *next) <= onward_seconds;
  if (ticket.to == home || ticket.to == family || carries_on) return as_ticketed;
  const int goal = find(alights + 1, [&](const Call& call) {
    return call.city != ticket.from && (call.city == home || call.city == family);
  });
  if (goal == end) return as_ticketed;
  return Ride{boards, alights, goal, next != nullptr && next->from == calls_[goal].city};
}

}  // namespace fareflow::rail
