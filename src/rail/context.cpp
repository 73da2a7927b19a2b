#include "rail/context.hpp"

#include <numbers>

namespace fareflow::rail {
namespace {

constexpr int kMarginDays = 60;

std::array<float, 3> in_space(Position position) {
  constexpr double kEarthRadiusKm = 6371;
  const double lat = position.lat * std::numbers::pi / 180;
  const double lon = position.lon * std::numbers::pi / 180;
  return {static_cast<float>(kEarthRadiusKm * std::cos(lat) * std::cos(lon)),
          static_cast<float>(kEarthRadiusKm * std::cos(lat) * std::sin(lon)),
          static_cast<float>(kEarthRadiusKm * std::sin(lat))};
}

}  // namespace

Context::Context(const Calendar& calendar, DayRange observed, std::span<const Position> cities,
                 const SeasonSettings& seasons)
    : observed_(observed),
      watched_(observed),
      first_(new_year(year_of(observed.first)) - kMarginDays),
      last_index_(new_year(year_of(std::max(observed.first, observed.last)) + 1) + kMarginDays - first_),
      days_(last_index_ + 1) {
  mark_holidays(calendar, seasons);
  DayFacts counts;
  for (Day day = first_; day <= first_ + last_index_; ++day) {
    DayFacts& facts = days_[day - first_];
    const Date date = date_of(day);
    facts.year = static_cast<std::int16_t>(date.year);
    facts.month = static_cast<std::int8_t>(date.month);
    facts.day_of_year = static_cast<std::int16_t>(day + 1 - new_year(date.year));
    facts.weekday = static_cast<std::int8_t>(weekday_of(day));
    const bool begun = date.month >= seasons.summer_first_month;
    const bool lasts = date.month <= seasons.summer_last_month;
    facts.summer = seasons.summer_first_month <= seasons.summer_last_month ? begun && lasts : begun || lasts;
    facts.ordinary_days_before = counts.ordinary_days_before;
    facts.weekend_nights_before = counts.weekend_nights_before;
    facts.workdays_before = calendar.workdays_between(first_, day);
    if (calendar.break_at(day) != nullptr) continue;
    counts.ordinary_days_before += facts.summer || facts.winter_vacation ? 0 : 1;
    counts.weekend_nights_before += calendar.workdays_between(day, day + 2) == 0 ? 1 : 0;
  }
  for (int year = days_.front().year; year <= days_.back().year; ++year) {
    years_.push_back(
        {std::max(observed.first, new_year(year)), std::min(observed.last, new_year(year + 1) - 1)});
  }
  if (std::ranges::any_of(cities, &Position::known)) {
    for (const Position& position : cities) cities_.push_back(in_space(position));
    find_nearest();
  }
}

void Context::find_nearest() {
  nearest_km_.assign(cities_.size(), std::numeric_limits<float>::infinity());
  std::vector<std::pair<float, City>> by_x;
  for (std::size_t i = 0; i < cities_.size(); ++i) {
    if (!std::isnan(cities_[i][0])) by_x.emplace_back(cities_[i][0], static_cast<City>(i));
  }
  std::ranges::sort(by_x);
  for (int i = 0; i < std::ssize(by_x); ++i) {
    float& nearest = nearest_km_[index(by_x[i].second)];
    for (const int way : {-1, 1}) {
      for (int j = i + way;
           j >= 0 && j < std::ssize(by_x) && std::abs(by_x[j].first - by_x[i].first) < nearest; j += way) {
        nearest = std::min(nearest, km(by_x[i].second, by_x[j].second));
      }
    }
  }
}

void Context::mark_holidays(const Calendar& calendar, const SeasonSettings& seasons) {
  const auto around = [&](DayRange days, int margin) {
    const int begin = std::clamp(days.first - margin - first_, 0, last_index_ + 1);
    const int end = std::clamp(days.last + margin + 1 - first_, begin, last_index_ + 1);
    return std::span(days_).subspan(begin, end - begin);
  };
  std::int16_t number = 0;
  for (const Break& holiday : calendar.breaks()) {
    ++number;
    const bool winter_festival = holiday.days.size() >= 7 && date_of(holiday.days.first).month <= 2;
    for (DayFacts& facts : around(holiday.days, seasons.bridge_days)) {
      facts.holiday = number;
      facts.winter_festival = winter_festival;
    }
    for (DayFacts& facts :
         around(holiday.days, winter_festival ? seasons.winter_vacation_days : seasons.bridge_days)) {
      const auto day = first_ + static_cast<Day>(&facts - days_.data());
      facts.tide = 2 * day < holiday.days.first + holiday.days.last ? 1 : -1;
      facts.winter_vacation |= winter_festival;
    }
  }
}

}  // namespace fareflow::rail
