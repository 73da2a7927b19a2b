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

}  // namespace fareflow
