#include "core/days.hpp"

#include <numeric>
#include <ranges>

namespace fareflow {

std::vector<Day> full_days(const std::map<Day, double>& records, double least_share) {
  const auto all = std::views::values(records);
  std::vector<double> sizes(all.begin(), all.end());
  std::ranges::sort(sizes);
  // The median of the days themselves would be a stray one wherever those are the most.
  double usual = 0;
  double below_median = std::accumulate(sizes.begin(), sizes.end(), 0.0) / 2;
  for (auto size = sizes.begin(); size != sizes.end() && below_median > 0; ++size)
    below_median -= usual = *size;

  std::vector<Day> days;
  for (const auto& [day, size] : records) {
    if (size > least_share * usual) days.push_back(day);
  }
  return days;
}

void DateRecords::add_one_of_few(Seconds time, std::uint16_t id_hash) {
  const std::pair record(time, id_hash);
  few.insert(std::ranges::upper_bound(few, record), record);
  many = few.size() > kFew;
  if (many) few = {};
}

void DateRecords::merge(const DateRecords& other) {
  for (std::size_t hour = 0; hour < hours.size(); ++hour) {
    hours[hour].size += other.hours[hour].size;
    hours[hour].times.merge(other.hours[hour].times);
  }
  many |= other.many;
  if (many) few = {};
  for (auto record = other.few.begin(); !many && record != other.few.end(); ++record)
    add_one_of_few(record->first, record->second);
}

bool DateRecords::may_hold(Seconds time, std::uint16_t id_hash) const {
  return hours[time_of_day(time) / kHour].times.contains(time) &&
         (many || std::ranges::binary_search(few, std::pair(time, id_hash)));
}

}  // namespace fareflow
