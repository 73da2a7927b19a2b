#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include <boost/serialization/version.hpp>

#include "core/calendar.hpp"
#include "core/geography.hpp"
#include "core/records.hpp"

namespace fareflow::rail {

struct Residence {
  int year = 0;
  City city = City::none;
  float confidence = 0;  ///< the probability that `city` is right
};

/// What is known of a passenger besides the tickets. Any of it may be missing.
struct Passenger {
  City native = City::none;
  int birth_year = 0;  ///< 0 if unknown
  Residence previous;  ///< from an earlier run; its year is 0 if there is none
};

struct SeasonSettings {
  int bridge_days = 2;  ///< leave that people add on either side of a public holiday
  int summer_first_month = 7;
  int summer_last_month = 8;
  /// The winter vacation lies this far on either side of a week-long break in January or February.
  int winter_vacation_days = 18;
};

/// The calendar's view of one day. The counts run from the first observed year, so two days give a span's.
struct DayFacts {
  std::int32_t ordinary_days_before = 0;   ///< outside holidays and vacations
  std::int32_t weekend_nights_before = 0;  ///< between two days off that are no holiday
  std::int32_t workdays_before = 0;
  std::int16_t year = 0;
  std::int16_t holiday = 0;  ///< numbers the holidays, widened by bridge days, from 1; else 0
  std::int16_t day_of_year = 0;
  std::int8_t month = 0;
  std::int8_t weekday = 0;
  /// 1 in the first half of a holiday or the winter vacation, when people set out; -1 in the second; else 0.
  std::int8_t tide = 0;
  bool summer = false;
  bool winter_vacation = false;
  bool winter_festival = false;  ///< the break itself with its bridge days: Spring Festival in China

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & ordinary_days_before & weekend_nights_before & workdays_before & year & holiday & day_of_year &
        month & weekday & tide & summer & winter_vacation & winter_festival;
  }
};

/// What all passengers share, laid out for quick look-up. Build it once per run.
class Context {
 public:
  Context() = default;
  /// `observed` holds every ticket's day of departure. `cities` has a position per city code, or is empty.
  Context(const Calendar& calendar, DayRange observed, std::span<const Position> cities = {},
          const SeasonSettings& seasons = {});

  DayRange observed() const { return observed_; }
  /// From when to when nobody could have travelled unseen: the observed days, unless the first or last are
  /// strays.
  DayRange watched() const { return watched_; }
  void watch(DayRange days) { watched_ = days; }
  /// The observed days of a year in which a ticket departs.
  DayRange observed_in(int year) const { return years_[year - days_.front().year]; }
  /// Exact up to two months outside the observed years.
  const DayFacts& on(Day day) const { return days_[std::clamp(day - first_, 0, last_index_)]; }
  const DayFacts& at(Seconds time) const {
    const auto since_first = static_cast<std::uint64_t>(std::max<Seconds>(time - start_of(first_), 0));
    return days_[std::min<std::uint64_t>(since_first / kDay, last_index_)];
  }
  int year_at(Seconds time) const { return at(time).year; }

  bool has_positions() const { return !cities_.empty(); }
  /// The square of the straight line between two cities; NaN if either has no position.
  float squared_km(City a, City b) const {
    if (!has_positions()) return kNoNumber;
    const auto &p = cities_[index(a)], &q = cities_[index(b)];
    return (p[0] - q[0]) * (p[0] - q[0]) + (p[1] - q[1]) * (p[1] - q[1]) + (p[2] - q[2]) * (p[2] - q[2]);
  }
  float km(City a, City b) const { return std::sqrt(squared_km(a, b)); }
  /// To the nearest other city. It needs positions.
  float nearest_km(City city) const { return nearest_km_[index(city)]; }

  template <class Archive>
  void serialize(Archive& archive, unsigned version) {
    archive & observed_ & first_ & last_index_ & days_ & years_ & cities_ & nearest_km_;
    if (version > 0) {
      archive & watched_;
    } else {
      watched_ = observed_;
    }
  }

 private:
  void find_nearest();
  void mark_holidays(const Calendar& calendar, const SeasonSettings& seasons);

  DayRange observed_;
  DayRange watched_;
  Day first_ = 0;
  int last_index_ = 0;
  std::vector<DayFacts> days_;
  std::vector<DayRange> years_;
  std::vector<std::array<float, 3>> cities_;  ///< km from the Earth's centre
  std::vector<float> nearest_km_;
};

/// When a ticket's ride ended, as far as is known.
inline Seconds end_of(const Ticket& ticket) { return std::max(ticket.departure, ticket.arrival); }

/// The time between two neighbouring tickets. Without an arrival time it includes the first ride.
inline Seconds pause_between(const Ticket& before, const Ticket& after) {
  return std::max<Seconds>(after.departure - end_of(before), 0);
}

inline float in_days(Seconds time) { return static_cast<float>(time) * (1.0F / kDay); }

}  // namespace fareflow::rail

BOOST_CLASS_VERSION(fareflow::rail::Context, 1)
