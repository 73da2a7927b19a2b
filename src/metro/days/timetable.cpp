#include "metro/days/timetable.hpp"

#include <algorithm>
#include <cmath>

#include "learn/statistics.hpp"

namespace fareflow::metro {
namespace {

SlotRange hours_of_service(std::span<const double> demand, double fringe) {
  SlotRange range{0, demand.size()};
  for (double early = 0; range.first < range.end && (early += demand[range.first]) <= fringe;) ++range.first;
  for (double late = 0; range.first < range.end && (late += demand[range.end - 1]) <= fringe;) --range.end;
  return range;
}

}  // namespace

std::vector<SlotRange> split_day(std::span<const double> demand, Seconds slot,
                                 const TimetableSettings& settings) {
  const SlotRange day = hours_of_service(demand, settings.fringe_share * sum(demand));
  if (day.first == day.end) return {};
  std::vector<double> roots{0};
  std::vector<double> squares{0};
  for (const double passengers : demand) {
    roots.push_back(roots.back() + std::sqrt(passengers));
    squares.push_back(squares.back() + passengers);
  }
  const auto spread = [&](std::size_t first, std::size_t end) {
    return squares[end] - squares[first] - std::pow(roots[end] - roots[first], 2) / (end - first);
  };

  struct Split {
    double spread = HUGE_VAL;
    std::vector<SlotRange> periods;
  };
  std::vector<Split> best(day.end + 1);  // of the slots before each place
  for (std::size_t end = day.first + 1; end <= day.end; ++end)
    best[end] = {spread(day.first, end), {{day.first, end}}};
  const double enough = (1 - settings.explained) * best.back().spread + 1e-9 * squares.back();
  const std::size_t shortest = std::max<Seconds>((settings.min_period + slot - 1) / slot, 1);
  for (int count = 2; count <= settings.max_periods && best.back().spread > enough; ++count) {
    for (std::size_t end = day.end; end > day.first; --end) {
      for (std::size_t cut = day.first + shortest; cut + shortest <= end; ++cut) {
        if (best[cut].spread + spread(cut, end) >= best[end].spread) continue;
        best[end] = {best[cut].spread + spread(cut, end), best[cut].periods};
        best[end].periods.push_back({cut, end});
      }
    }
  }
  return best.back().periods;
}

std::vector<TimetablePeriod> timetable_periods(const DayProfile& profile, const TimetableSettings& settings) {
  const Matrix& passengers = profile.passengers;
  const bool has_sections = passengers.columns() > 1;
  std::vector<double> demand(passengers.rows());
  for (std::size_t slot = 0; slot < demand.size(); ++slot) {
    demand[slot] = std::ranges::max(passengers.row(slot).subspan(has_sections ? 1 : 0));
  }
  const double per_hour = static_cast<double>(kHour) / profile.slot;
  const auto time = [&](std::size_t slot) {
    return profile.start + static_cast<Seconds>(slot) * profile.slot;
  };
  std::vector<TimetablePeriod> periods;
  for (const auto [first, end] : split_day(demand, profile.slot, settings)) {
    TimetablePeriod& period = periods.emplace_back(time(first), time(end));
    for (std::size_t slot = first; slot < end; ++slot) {
      period.boardings_per_hour += passengers(slot, 0) * per_hour / (end - first);
      if (!has_sections || demand[slot] * per_hour <= period.load_per_hour) continue;
      const std::span<const double> loads = passengers.row(slot).subspan(1);
      period.busiest_section = std::ranges::max_element(loads) - loads.begin();
      period.load_per_hour = demand[slot] * per_hour;
    }
  }
  return periods;
}

Seconds headway_for(double passengers_per_hour, double train_capacity, const TimetableSettings& settings) {
  const double needed = kHour * train_capacity * settings.load_factor / passengers_per_hour;
  return std::max(static_cast<Seconds>(std::min<double>(needed, settings.max_headway)), settings.min_headway);
}

}  // namespace fareflow::metro
