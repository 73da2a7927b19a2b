#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/text.hpp"
#include "input/gtfs/lines.hpp"

namespace fareflow::input::gtfs {
namespace {

constexpr double kStationMetres = 500;  ///< the ends of a large interchange

/// A boarding area lies in a platform, and that in a station. Parents that lead further count for nothing.
int outermost(const Timetable& timetable, int platform) {
  int outer = platform;
  for (int level = 0; level < 2 && timetable.platforms[outer].parent >= 0; ++level)
    outer = timetable.platforms[outer].parent;
  return timetable.platforms[outer].parent < 0 ? outer : platform;
}

}  // namespace

Stations::Stations(const Timetable& timetable) : of(timetable.platforms.size(), -1), names(of.size()) {
  const std::vector<Platform>& platforms = timetable.platforms;
  std::map<std::string, std::vector<int>> namesakes;
  for (const Run& run : timetable.runs) {
    if (timetable.routes[run.route].mode != Mode::metro) continue;
    for (const Call& call : run.calls)
      of[outermost(timetable, call.platform)] = outermost(timetable, call.platform);
  }
  for (int platform = 0; platform < std::ssize(of); ++platform) {
    if (of[platform] >= 0) namesakes[fold(platforms[platform].name)].push_back(platform);
  }

  for (auto& [name, group] : namesakes) {
    std::ranges::sort(
        group, {}, [&](int platform) { return std::tie(platforms[platform].feed, platforms[platform].id); });
    for (auto later = group.begin(); later != group.end(); ++later) {
      for (auto earlier = group.begin(); earlier != later; ++earlier) {
        if (distance_metres(platforms[*earlier].position, platforms[*later].position) > kStationMetres)
          continue;
        const int joined = of[*later];
        for (const int member : group) of[member] = of[member] == joined ? of[*earlier] : of[member];
      }
    }
    const bool several = std::ranges::any_of(group, [&](int member) { return of[member] != of[group[0]]; });
    for (const int member : group) {
      const Platform& platform = platforms[member];
      const bool id_is_shared =
          std::ranges::count(group, platform.id, [&](int other) { return platforms[other].id; }) > 1;
      names[member] = several ? fmt::format("{} ({})", platform.name,
                                            id_is_shared ? timetable.feeds[platform.feed] : platform.id)
                              : platform.name;
    }
  }
  for (int platform = 0; platform < std::ssize(of); ++platform)
    of[platform] = of[outermost(timetable, platform)];
}

}  // namespace fareflow::input::gtfs
