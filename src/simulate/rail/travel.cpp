#include "simulate/rail/travel.hpp"

#include <algorithm>

namespace fareflow::simulate {
namespace {

constexpr double kFastKmh = 190;  // as the crow flies
constexpr double kSlowKmh = 85;
constexpr double kSameCityKilometres = 45;
constexpr Seconds kShortestChange = 20 * kMinute;

struct Hours {
  double first;
  double last;
};

// Cars and coaches take some short journeys, and planes more of the long ones.
double chance_of_other_means(double kilometres) { return kilometres > 1000 ? 0.16 : 0.06; }
double chance_of_change(double kilometres) { return std::min(0.35, kilometres / 3000); }

}  // namespace

void Traveller::go(const Outing& outing) {
  const std::size_t sold = tickets_.size();
  const Home& home = life_.home_on(outing.start);
  outing_ = outing;
  at_ = home.city;
  if (outing.move) {
    journey(life_.home_on(outing.start + 1).city, leaving_time(outing.start, true));
  } else if (outing.purpose == Purpose::other && random_.chance(0.25)) {
    RailStation other = home.station;
    while (other == home.station) other = country_.station_in(at_, random_);
    ride(home.station, other, kSameCityKilometres, leaving_time(outing.start, true));
    if (random_.chance(0.6))
      ride(other, home.station, kSameCityKilometres, leaving_time(outing.start, false));
  } else {
    tour(home);
  }
  if (tickets_.size() > sold) ++ring_;
}

void Traveller::tour(const Home& home) {
  const bool roams = outing_.purpose == Purpose::business || outing_.purpose == Purpose::tourism;
  const bool stays_put = outing_.purpose == Purpose::commute;
  const Day last_day = outing_.start + outing_.nights;
  const City first_stop = main_destination(home);
  journey(first_stop, leaving_time(outing_.start, true));

  for (Day day = outing_.start; day + 1 < last_day && !stays_put && random_.chance(roams ? 0.3 : 0.06);) {
    day = static_cast<Day>(random_.between(day + 1, last_day - 1));
    const bool back_to_base = at_ != first_stop && random_.chance(roams ? 0.25 : 0.8);
    const Pull pull = outing_.purpose == Purpose::business ? Pull::trade : Pull::sights;
    const City next = back_to_base ? first_stop : country_.destination(at_, pull, random_);
    if (next != home.city) journey(next, leaving_time(day, true));
  }
  if (!stays_put && random_.chance(0.03)) {  // by road to a neighbouring city's station
    const City neighbour = country_.destination(at_, Pull::nearness, random_);
    if (neighbour != home.city) at_ = neighbour;
  }
  journey(home.city, leaving_time(last_day, false));
}

City Traveller::main_destination(const Home& home) {
  switch (outing_.purpose) {
    case Purpose::business:
      return either(random_, 0.4, home.work, country_.destination(home.city, Pull::trade, random_));
    case Purpose::family:
      return random_.chance(0.9) ? home.family : country_.destination(home.city, Pull::kin, random_);
    case Purpose::tourism:
      return country_.destination(home.city, outing_.nights == 0 ? Pull::nearness : Pull::sights, random_);
    case Purpose::study:
      return home.family;
    case Purpose::commute:
      return home.work;
    case Purpose::other:
      break;
  }
  return country_.destination(home.city, either(random_, 0.5, Pull::nearness, Pull::trade), random_);
}

Seconds Traveller::leaving_time(Day day, bool outward) {
  Hours hours =
      either(random_, 0.06, Hours{0, 24}, either(random_, outward ? 0.6 : 0.3, Hours{6, 13}, Hours{11, 23}));
  if (outing_.nights == 0 && !outing_.move) hours = outward ? Hours{6, 11} : Hours{15, 22};
  if (outing_.purpose == Purpose::commute) hours = outward ? Hours{6, 8.5} : Hours{17, 20.5};
  const double hour =
      (random_.uniform(hours.first, hours.last) + random_.uniform(hours.first, hours.last)) / 2;
  return start_of(day) + static_cast<Seconds>(hour * 60) * kMinute;
}

void Traveller::journey(City to, Seconds wish) {
  const City from = at_;
  const double kilometres = country_.kilometres(from, to);
  const City junction = country_.junction(from, to);
  at_ = to;
  if (random_.chance(chance_of_other_means(kilometres))) {
    free_from_ = std::max(free_from_, wish) + 2 * kHour;
    return;
  }
  const RailStation first = station_in(from);
  const RailStation last = station_in(to);
  const bool through_home = junction == life_.home_on(outing_.start).city;  // that would end the ring
  if (junction == City::none || through_home || !random_.chance(chance_of_change(kilometres))) {
    ride(first, last, kilometres, wish);
    return;
  }
  const RailStation change = station_in(junction);
  ride(first, change, country_.kilometres(from, junction), wish);
  const Seconds onward =
      free_from_ + kShortestChange + static_cast<Seconds>(random_.exponential(70)) * kMinute;
  ride(random_.chance(0.85) ? change : station_in(junction), last, country_.kilometres(junction, to), onward);
}

void Traveller::ride(RailStation from, RailStation to, double kilometres, Seconds wish) {
  const double kmh = either(random_, 0.7, kFastKmh, kSlowKmh) * random_.uniform(0.85, 1.15);
  const Seconds seconds = (10 + static_cast<Seconds>(60 * kilometres / kmh)) * kMinute;
  const Seconds departure = std::max(wish, free_from_ + kShortestChange);
  free_from_ = departure + seconds;
  if (!population_.days.contains(day_of(departure))) return;
  const Seconds start = start_of(population_.days.first);
  tickets_.push_back({id_, static_cast<std::uint32_t>(departure - start),
                      static_cast<std::uint32_t>(free_from_ - start), from, to, ring_, ticket_type(),
                      outing_.purpose});
}

RailStation Traveller::station_in(City city) {
  const Home& home = life_.home_on(outing_.start);
  return either(random_, city == home.city ? 0.75 : 0, home.station, country_.station_in(city, random_));
}

// The student fare holds only between school and family, in the vacations.
TicketType Traveller::ticket_type() const {
  constexpr int kOldestChild = 13;
  if (outing_.purpose == Purpose::study) return TicketType::student;
  const int age = life_.age + (outing_.start - population_.days.first) / 365;
  return age <= kOldestChild ? TicketType::child : TicketType::adult;
}

}  // namespace fareflow::simulate
