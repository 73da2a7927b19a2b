#include "core/calendar.hpp"

#include <map>
#include <sstream>

namespace fareflow {
namespace {

constexpr std::string_view kChina =
#include "CN.txt.inc"
    ;

/// Reads `MM-DD`. A festival's days in December belong to the next year's New Year.
Day festival_day(int year, std::string_view month_day) {
  const int month = std::stoi(std::string(month_day.substr(0, 2)));
  return to_day({month == 12 ? year - 1 : year, month, std::stoi(std::string(month_day.substr(3, 2)))})
      .value();
}

}  // namespace

std::optional<std::vector<SpecialDay>> built_in_calendar(std::string_view name) {
  if (name != "CN") return std::nullopt;
  std::vector<SpecialDay> days;
  std::istringstream lines{std::string(kChina)};
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    int year = 0;
    std::string festival;
    if (!(words >> year >> festival)) continue;
    for (std::string word; words >> word;) {
      if (word.starts_with('+')) {
        days.push_back({festival_day(year, word.substr(1)), false, festival});
        continue;
      }
      const Day last = festival_day(year, word.substr(word.size() - 5));
      for (Day day = festival_day(year, word); day <= last; ++day) days.push_back({day, true, festival});
    }
  }
  return days;
}

Calendar::Calendar(std::vector<SpecialDay> special_days)
    : first_(new_year(kFirstYear - 1)), days_(new_year(kLastYear + 2) - first_ + 1) {
  std::map<Day, SpecialDay> special;
  for (SpecialDay& day : special_days) special[day.day] = std::move(day);

  auto next = special.begin();
  for (std::size_t i = 0; i + 1 < days_.size(); ++i) {
    bool worked = weekday_of(first_ + static_cast<Day>(i)) < 5;
    if (next != special.end() && next->first == first_ + static_cast<Day>(i)) {
      days_[i].holiday = next++->second.holiday;
      worked = !days_[i].holiday;
    }
    days_[i + 1].workdays_before = days_[i].workdays_before + (worked ? 1 : 0);
  }

  for (const auto& [day, entry] : special) {
    if (!entry.holiday || (!breaks_.empty() && breaks_.back().days.contains(day))) continue;
    DayRange off{day, day};
    while (!is_workday(off.first - 1)) --off.first;
    while (!is_workday(off.last + 1)) ++off.last;
    breaks_.push_back({off, entry.name});
  }

  std::uint16_t ended = 0;
  for (std::size_t i = 0; i < days_.size(); ++i) {
    if (ended < breaks_.size() && breaks_[ended].days.last < first_ + static_cast<Day>(i)) ++ended;
    days_[i].breaks_before = ended;
  }
}

}  // namespace fareflow
