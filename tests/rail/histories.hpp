#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "rail/context.hpp"
#include "support/times.hpp"

namespace fareflow::rail {

/// Cities are letters.
inline City city(char letter) { return static_cast<City>(letter - 'A'); }
inline char letter(City code) { return static_cast<char>('A' + index(code)); }

/// Reads tickets such as `AB 2019-03-04 08:00, BA 2019-03-06 s`, where `s` marks a student ticket.
/// A same-city ticket ends at a station of its own.
inline std::vector<Ticket> tickets(const std::string& text) {
  std::vector<Ticket> history;
  std::istringstream items(text);
  for (std::string item; std::getline(items >> std::ws, item, ',');) {
    const bool student = item.ends_with(" s");
    history.push_back({.departure = testing::at(item.substr(3, item.size() - (student ? 5 : 3))),
                       .from = city(item[0]),
                       .to = city(item[1]),
                       .to_station = static_cast<RailStation>(history.size()),
                       .type = student ? TicketType::student : TicketType::adult});
  }
  return history;
}

inline const Calendar& china() {
  static const Calendar calendar(*built_in_calendar("CN"));
  return calendar;
}

inline Context years(int first, int last, std::span<const Position> cities = {}) {
  return {china(), {new_year(first), new_year(last + 1) - 1}, cities};
}

/// Up to 30 tickets between five cities from 2018 on, with breaks, ties, long pauses and unknown arrivals.
inline std::vector<Ticket> random_history(std::uint64_t number) {
  Random random(1, "history", number);
  std::vector<Ticket> history(random.between(1, 30));
  Seconds time = start_of(new_year(2018));
  City here = city('A');
  for (Ticket& ticket : history) {
    const auto any_city = [&] { return static_cast<City>(random.below(5)); };
    if (random.chance(0.8)) time += random.below(random.chance(0.6) ? kDay : 200 * kDay);
    ticket = {.departure = time,
              .arrival = random.chance(0.5) ? time + kHour : kNoTime,
              .from = random.chance(0.8) ? here : any_city(),
              .to = any_city(),
              .to_station = static_cast<RailStation>(random.below(3))};
    here = ticket.to;
  }
  return history;
}

}  // namespace fareflow::rail
