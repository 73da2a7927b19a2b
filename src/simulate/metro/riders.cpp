#include "simulate/metro/riders.hpp"

#include <algorithm>
#include <utility>

namespace fareflow::simulate {
namespace {

constexpr double kCommuterShare = 0.5;
constexpr double kFirstEntryHour = 5.25;
constexpr double kLastEntryHour = 23.25;

struct DayHabits {
  double works;          ///< the chance that a commuter goes to work
  double morning_hours;  ///< added to the usual time of leaving home
  double evening_hours;  ///< likewise, of leaving work
  double evening_out;    ///< the chance of going out after work
  double from_terminal;  ///< of coming to work from out of town
  double to_terminal;    ///< of leaving town after work
  double outing;         ///< of a trip by someone who does not go to work
  double sights;         ///< that such a trip is to a sight
  double singles;        ///< single-journey tickets for each card
};

// By DayType.
constexpr DayHabits kDays[] = {
    {0.88, 0, 0, 0.10, 0.003, 0.003, 0.24, 0.05, 0.10},
    {0.91, -0.2, 0.1, 0.05, 0.07, 0.002, 0.20, 0.04, 0.10},
    {0.86, 0.05, -0.4, 0.30, 0.002, 0.08, 0.30, 0.06, 0.13},
    {0.08, 0.6, -0.5, 0.15, 0.003, 0.003, 0.36, 0.16, 0.17},
    {0.03, 0.6, -0.5, 0.15, 0.003, 0.003, 0.38, 0.50, 0.34},
};

// Near enough to a normal draw, bounded, and much cheaper.
double about(Random& random, double mean, double deviation) {
  return mean + 2 * deviation * (random.uniform() + random.uniform() + random.uniform() - 1.5);
}

/// One card on one day. `traits_` gives the same draws on every day, `random_` new ones.
class CardDay {
 public:
  CardDay(const Population& population, const MetroCity& city, const Rides& rides, std::int64_t person,
          Day day, std::vector<TrueTrip>& trips)
      : city_(city),
        rides_(rides),
        trips_(trips),
        habits_(kDays[index(day_type(population.calendar, day))]),
        traits_(population.seed, "card", person),
        random_(population.seed, "card day", combine(person, day)),
        card_(population.id(person)),
        ticket_(population.id(person + kMostPeople * (1 + day - population.days.first))) {}

  void live() {
    rider_ = traits_.chance(kCommuterShare) ? Rider::commuter : Rider::irregular;
    slowness_ = 0.75 + traits_.uniform() * traits_.uniform();
    const double keenness = 0.25 + 3 * traits_.uniform() * traits_.uniform();
    const Station home = city_.anywhere(Use::home, traits_);
    const Station haunt = city_.destination(home, Use::leisure, traits_);
    if (rider_ == Rider::commuter && random_.chance(habits_.works)) {
      commute(home, haunt);
    } else if (random_.chance(habits_.outing * keenness)) {
      go_out(home, haunt);
    }
    if (random_.chance(habits_.singles)) ride_once();
  }

 private:
  void commute(Station home, Station haunt) {
    const Station work = city_.destination(home, Use::work, traits_);
    const bool shifts = traits_.chance(0.08);
    const double leaves_hour = shifts ? traits_.uniform(6, 13) : about(traits_, 7.85, 0.65);
    const double returns_hour = leaves_hour + about(traits_, 10.2, 0.7);

    at_ = random_.chance(habits_.from_terminal) ? city_.anywhere(Use::terminal, random_) : home;
    travel(work, about(random_, leaves_hour + habits_.morning_hours, 0.15), 0.04);
    if (random_.chance(0.04)) {  // a meeting
      travel(city_.destination(work, Use::work, random_), leaves_hour + random_.uniform(2, 5), 0);
      travel(work, free_hour_ + random_.uniform(1, 2.5), 0.2);
    }
    const double overtime_hours = random_.chance(0.15) ? random_.uniform(0.5, 3) : 0;
    const double hour = about(random_, returns_hour + habits_.evening_hours + overtime_hours, 0.25);
    if (random_.chance(habits_.to_terminal)) {
      travel(city_.anywhere(Use::terminal, random_), hour - 0.5, 0);
    } else if (random_.chance(habits_.evening_out)) {
      travel(random_.chance(0.3) ? haunt : city_.destination(work, Use::leisure, random_), hour, 0.1);
      travel(home, free_hour_ + random_.uniform(1.2, 3.2), 0.25);
    } else {
      travel(home, hour, 0.07);
    }
  }

  void go_out(Station home, Station haunt) {
    const Use use = errand();
    const Station there =
        use == Use::leisure && random_.chance(0.45) ? haunt : city_.destination(home, use, random_);
    at_ = home;
    if (use == Use::terminal) {  // leaves town, or comes back
      const bool leaves = random_.chance(0.5);
      at_ = leaves ? home : there;
      travel(leaves ? there : home, about(random_, leaves ? 12 : 17, 3.5), 0);
      return;
    }
    travel(there, use == Use::sights ? about(random_, 9.8, 1.5) : about(random_, 12.5, 3), 0.08);
    if (random_.chance(0.15))
      travel(city_.destination(there, Use::leisure, random_), free_hour_ + random_.uniform(1, 4), 0.3);
    travel(home, free_hour_ + random_.uniform(1, 6), 0.15);
  }

  Use errand() {
    if (random_.chance(habits_.sights)) return Use::sights;
    if (random_.chance(0.08)) return Use::terminal;
    if (random_.chance(0.25)) return Use::home;  // somebody else's
    return random_.chance(0.3 * habits_.works) ? Use::work : Use::leisure;
  }

  // Mostly visitors: one end is a terminal or a sight more often than not.
  void ride_once() {
    card_ = ticket_;
    rider_ = Rider::single;
    slowness_ = random_.uniform(0.9, 1.6);
    free_hour_ = 0;
    const Station attraction = city_.anywhere(random_.chance(0.3)   ? Use::terminal
                                              : random_.chance(0.3) ? Use::sights
                                                                    : errand(),
                                              random_);
    const Station lodging =
        city_.destination(attraction, random_.chance(0.6) ? Use::home : Use::leisure, random_);
    const bool outward = random_.chance(0.5);
    at_ = outward ? lodging : attraction;
    travel(outward ? attraction : lodging, about(random_, outward ? 11.5 : 16.5, 2.8), 0);
  }

  // The rider gets there in any case, but taps only if it is by metro and the metro is open.
  void travel(Station to, double wished_hour, double chance_of_other_means) {
    const Station from = std::exchange(at_, to);
    const double hour = std::max(wished_hour, free_hour_ + 0.25);
    free_hour_ = hour + 0.5;
    if (from == to || hour < kFirstEntryHour || hour > kLastEntryHour ||
        random_.chance(chance_of_other_means))
      return;
    const std::uint32_t way = rides_.choose(from, to, random_);
    const auto entry = static_cast<std::int32_t>(hour * kHour);
    const auto exit = static_cast<std::int32_t>(entry + rides_.seconds(way, slowness_, random_));
    free_hour_ = static_cast<double>(exit) / kHour;
    trips_.push_back({card_, entry, exit, from, to, way, rider_});
  }

  const MetroCity& city_;
  const Rides& rides_;
  std::vector<TrueTrip>& trips_;
  const DayHabits& habits_;
  Random traits_;
  Random random_;
  PersonId card_;
  PersonId ticket_;
  Rider rider_ = Rider::irregular;
  double slowness_ = 1;
  Station at_ = Station::none;
  double free_hour_ = 0;
};

}  // namespace

DayType day_type(const Calendar& calendar, Day day) {
  if (calendar.is_workday(day)) {
    if (!calendar.is_workday(day + 1)) return DayType::week_end;
    return calendar.is_workday(day - 1) ? DayType::normal_workday : DayType::week_start;
  }
  // On the last day of a longer holiday, people behave as on any Sunday.
  const Break* holiday = calendar.break_at(day);
  const bool festive = holiday != nullptr && (day < holiday->days.last || holiday->days.size() == 1);
  return festive ? DayType::holiday : DayType::weekend;
}

void add_day_of_trips(const Population& population, const MetroCity& city, const Rides& rides,
                      std::int64_t person, Day day, std::vector<TrueTrip>& trips) {
  CardDay(population, city, rides, person, day, trips).live();
}

}  // namespace fareflow::simulate
