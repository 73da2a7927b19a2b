#pragma once

#include <optional>
#include <span>
#include <vector>

#include "rail/context.hpp"

namespace fareflow::rail {

/// A train's call at a station. A section runs from one call to the next, and has the number of the first.
struct Call {
  Train train;
  RailStation station;
  City city;
  std::int64_t seats = 0;
  int day = 0;  ///< midnights since the train set out
};

/// The sections of a ticket are those from `boards` up to `alights`. Those from there up to `may_reach`
/// are the ones that the passenger may ride without a ticket.
struct Ride {
  int boards, alights, may_reach;
  bool seen_there;  ///< the next ticket leaves from that farther city
};

class Timetable {
 public:
  /// In order of train and then of travel.
  Timetable(std::vector<Call> calls, std::size_t trains);

  std::span<const Call> calls() const { return calls_; }

  /// Where the ticket's passenger boards; empty if its train does not call there.
  std::optional<int> call_of(const Ticket& ticket) const;
  /// Sets each call's day by the times of day at which tickets leave it; a negative one is unknown.
  void count_midnights(std::span<const Seconds> clocks);

  /// Empty if the ticket's train does not call at both of its stations. A ticket falls short if the train
  /// goes on to `home` or `family`, unless it ends in one of them or `next`, which may be null, carries on
  /// within `onward_seconds`.
  std::optional<Ride> ride(const Ticket& ticket, const Ticket* next, City home, City family,
                           Seconds onward_seconds) const;

 private:
  std::vector<Call> calls_;
  std::vector<int> firsts_;  ///< by train, and one more
};

}  // namespace fareflow::rail
