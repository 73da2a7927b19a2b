#include "simulate/rail/life.hpp"

#include <algorithm>
#include <limits>

namespace fareflow::simulate {
namespace {

struct Habits {
  double share;        ///< of all passengers
  double left_native;  ///< the chance of living outside the native city
  int youngest;
  int oldest;
  double moves_a_year;
  std::array<double, 4> outings_a_year;  ///< on no fixed occasion, by Purpose from business to other
};

// By Lifestyle.
constexpr Habits kHabits[] = {
    {0.513, 0.08, 6, 78, 0.01, {0.30, 0.35, 0.50, 0.40}},
    {0.250, 1.00, 19, 58, 0.08, {0.35, 0.60, 0.35, 0.25}},
    {0.090, 1.00, 18, 24, 0.20, {0.05, 0.30, 0.70, 0.30}},
    {0.138, 0.45, 24, 58, 0.04, {7.80, 0.40, 0.50, 0.20}},
    {0.009, 0.30, 24, 55, 0.04, {0.80, 0.30, 0.50, 0.20}},
};
constexpr Purpose kCasualPurposes[] = {Purpose::business, Purpose::family, Purpose::tourism, Purpose::other};
constexpr double kMeanNights[] = {2.2, 4, 3.5, 1.5};

constexpr int kYoungestWorker = 18;
constexpr int kWarmUpDays = 14;
constexpr double kActivitySpread = 0.85;

// How likely a casual outing is to start on a day.
double appeal(const Calendar& calendar, Day day, Purpose purpose) {
  const bool worked = calendar.is_workday(day);
  if (purpose == Purpose::business) return worked ? 1 : calendar.break_at(day) != nullptr ? 0.05 : 0.25;
  if (purpose == Purpose::other) return 1;
  const int month = date_of(day).month;
  const double season = purpose == Purpose::tourism && (month == 7 || month == 8) ? 2.2 : 1;
  return season * (calendar.is_workday(day + 1) ? 1 : 2.2);
}

}  // namespace

LifeMaker::LifeMaker(const Population& population, const Country& country)
    : population_(population),
      country_(country),
      days_{population.days.first - kWarmUpDays, population.days.last},
      lifestyles_(std::size(kHabits), [](std::size_t lifestyle) { return kHabits[lifestyle].share; }) {
  for (const Purpose purpose : kCasualPurposes) {
    start_days_[index(purpose)] = Choice(days_.size(), [&](std::size_t offset) {
      return appeal(population.calendar, days_.first + static_cast<Day>(offset), purpose);
    });
  }
  constexpr int kEarliestLeaveDays = 31;
  for (const Break& holiday : population.calendar.breaks_from(days_.first)) {
    if (holiday.days.first - kEarliestLeaveDays <= days_.last) holidays_.push_back(holiday);
  }
}

const Life& LifeMaker::make(Random& random) {
  life_.lifestyle = static_cast<Lifestyle>(lifestyles_.draw(random));
  const Habits& habits = kHabits[index(life_.lifestyle)];
  life_.native = country_.any_city(random);
  life_.age = static_cast<int>(random.between(habits.youngest, habits.oldest));
  const City city = random.chance(habits.left_native) ? country_.destination(life_.native, Pull::job, random)
                                                      : life_.native;
  life_.homes.assign(1, settle(std::numeric_limits<Day>::min(), city, random));
  life_.outings.clear();
  away_.assign(days_.size(), 0);

  // What matters most is planned first.
  const double activity = skewed(random, kActivitySpread);
  plan_moves(random);
  plan_holidays(activity, random);
  for (const Purpose purpose : kCasualPurposes) {
    if (purpose == Purpose::business && life_.age < kYoungestWorker) continue;
    const double expected = activity * habits.outings_a_year[index(purpose)] * days_.size() / 365;
    for (int left = events(random, expected); left > 0; --left) plan(casual_outing(purpose, random));
  }
  if (life_.lifestyle == Lifestyle::commuter) plan_commutes(random);
  std::ranges::sort(life_.outings, {}, &Outing::start);
  return life_;
}

Outing LifeMaker::casual_outing(Purpose purpose, Random& random) const {
  const Day start = days_.first + start_days_[index(purpose)].draw(random);
  // A posting, a long cure or a season with the grandchildren.
  const bool long_stay = purpose != Purpose::tourism && random.chance(0.015);
  return {start, static_cast<int>(random.exponential(long_stay ? 60 : kMeanNights[index(purpose)])), purpose};
}

Home LifeMaker::settle(Day since, City city, Random& random) const {
  const bool family_in_native = city != life_.native && random.chance(0.92);
  return {since, city, country_.station_in(city, random),
          family_in_native ? life_.native : country_.destination(city, Pull::kin, random),
          country_.destination(city, life_.lifestyle == Lifestyle::commuter ? Pull::nearness : Pull::trade,
                               random)};
}

// People move within two months of a New Year, so that each year has one clear residence.
void LifeMaker::plan_moves(Random& random) {
  for (const DayRange year : std::span(population_.years).subspan(1)) {
    if (!random.chance(kHabits[index(life_.lifestyle)].moves_a_year)) continue;
    const Day day = std::min(days_.last, year.first + static_cast<Day>(random.between(-60, 60)));
    const City from = life_.homes.back().city;
    const bool back = from != life_.native && random.chance(0.35);
    life_.homes.push_back(
        settle(day + 1, back ? life_.native : country_.destination(from, Pull::job, random), random));
    plan({day, 0, Purpose::other, true});
  }
}

void LifeMaker::plan_holidays(double activity, Random& random) {
  const auto around = [&](DayRange days, int most_early, int most_late, Purpose purpose) {
    // The product of two draws keeps most journeys close to the holiday's ends.
    const auto slack = [&](int most) {
      return static_cast<int>(random.uniform() * random.uniform(0, most + 2)) - either(random, 0.35, 1, 0);
    };
    const Day start = days.first - 1 - slack(most_early);
    plan({start, std::max(0, days.last + slack(most_late) - start), purpose});
  };
  const bool student = life_.lifestyle == Lifestyle::student;
  for (const Break& holiday : holidays_) {
    const Home& home = life_.home_on(holiday.days.first);
    const bool left_native = home.city != life_.native;
    const bool long_break = holiday.days.size() >= 5;
    if (holiday.name == "spring_festival") {
      if (student && random.chance(0.95)) {
        around({holiday.days.first - 16, holiday.days.last + 10}, 12, 10, Purpose::study);
      } else if (random.chance(left_native ? 0.75 : 0.1)) {
        around(holiday.days, left_native ? 20 : 3, left_native ? 20 : 1, Purpose::family);
      }
      continue;
    }
    const double keenness = std::min(activity, 3.0) * (long_break ? 2 : 1);
    const bool near = country_.kilometres(home.city, home.family) < 500;
    if (random.chance(keenness * (left_native ? (near ? 0.14 : 0.04) : 0.015))) {
      around(holiday.days, 2, 1, Purpose::family);
    } else if (holiday.days.size() > 1 && random.chance(keenness * 0.035)) {
      around({holiday.days.first, std::min(holiday.days.last, holiday.days.first + 4)}, 2, 1,
             Purpose::tourism);
    }
  }
  if (!student) return;
  for (const DayRange year : population_.years) {
    const DayRange summer{year.last - 172, year.last - 127};  // 12 July to 26 August
    if (random.chance(0.85)) around(summer, 16, 16, Purpose::study);
  }
}

// Some go and return every working day, the others every week. Not all of it is by train.
void LifeMaker::plan_commutes(Random& random) {
  const Calendar& calendar = population_.calendar;
  const bool daily = random.chance(0.12);
  const double by_train = random.uniform(0.3, 0.95);
  for (Day day = days_.first; day <= days_.last; ++day) {
    if (!calendar.is_workday(day)) continue;
    const Day start = day;
    while (!daily && calendar.is_workday(day + 1)) ++day;
    if (random.chance(by_train)) plan({start, day - start, Purpose::commute});
  }
}

void LifeMaker::plan(const Outing& outing) {
  if (!days_.contains(outing.start)) return;
  const auto first = away_.begin() + (outing.start - days_.first);
  const auto end = first + std::min(outing.nights, days_.last - outing.start) + 1;
  if (std::find(first, end, 1) != end) return;
  std::fill(first, end, 1);
  life_.outings.push_back(outing);
}

}  // namespace fareflow::simulate
