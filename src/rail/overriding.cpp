#include "rail/overriding.hpp"

#include <numeric>
#include <utility>

namespace fareflow::rail {

Timetable::Timetable(std::vector<Call> calls, std::size_t trains)
    : calls_(std::move(calls)), firsts_(trains + 1) {
  for (const Call& call : calls_) ++firsts_[index(call.train) + 1];
  std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
}

std::optional<int> Timetable::call_of(const Ticket& ticket) const {
  if (ticket.train == Train::none) return std::nullopt;
  for (int call = firsts_[index(ticket.train)]; call < firsts_[index(ticket.train) + 1]; ++call) {
    if (calls_[call].station == ticket.from_station) return call;
  }
  return std::nullopt;
}

void Timetable::count_midnights(std::span<const Seconds> clocks) {
  constexpr Seconds kRetiming = 6 * kHour;  // a clock that goes back less shows only a change of timetable
  for (std::size_t train = 0; train + 1 < firsts_.size(); ++train) {
    Seconds last = 0;
    for (int call = firsts_[train], day = 0; call < firsts_[train + 1]; ++call) {
      if (clocks[call] >= 0 && clocks[call] < std::exchange(last, clocks[call]) - kRetiming) ++day;
      calls_[call].day = day;
    }
  }
}

std::optional<Ride> Timetable::ride(const Ticket& ticket, const Ticket* next, City home, City family,
                                    Seconds onward_seconds) const {
  const std::optional<int> first = call_of(ticket);
  if (!first) return std::nullopt;
  const int end = firsts_[index(ticket.train) + 1];
  const auto find = [&](int call, auto fits) {
    while (call < end && !fits(calls_[call])) ++call;
    return call;
  };
  const int boards = *first;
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
