#include "output/report/timings.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>

namespace fareflow::output::report {
namespace {

constexpr int kMostRankGroups = 64;

struct Timing {
  std::string stage, activity;
  int rank = 0;
  double seconds = 0;
  Value peak_mib = 0;
};

std::vector<Timing> read_timings(const std::string& path) {
  std::vector<Timing> timings;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream fields(line);
    Timing timing;
    char comma = 0;
    std::getline(std::getline(fields, timing.stage, ','), timing.activity, ',');
    // The header, which has no numbers, fails here.
    if (fields >> timing.rank >> comma >> timing.seconds >> comma >> timing.peak_mib && timing.rank >= 0)
      timings.push_back(std::move(timing));
  }
  return timings;
}

}  // namespace

Sheet timings_sheet(const std::string& folder) {
  using enum store::Type;
  Sheet sheet{"timings",
              {{"stage", text}, {"activity", text}, {"rank"}, {"ranks"}, {"seconds", real}, {"peak_mib"}}};
  const std::vector<Timing> timings = read_timings(folder + "/timings.csv");
  if (timings.empty()) return sheet;
  const Value ranks = std::ranges::max(timings, {}, &Timing::rank).rank + Value{1};
  const Value group_size = (ranks + kMostRankGroups - 1) / kMostRankGroups;

  std::vector<Timing> groups;
  std::map<std::tuple<std::string_view, std::string_view, int>, std::size_t> places;
  for (const Timing& timing : timings) {
    const int first_rank = timing.rank / group_size * group_size;
    const auto [place, is_new] = places.insert({{timing.stage, timing.activity, first_rank}, groups.size()});
    if (is_new) groups.push_back({timing.stage, timing.activity, first_rank});
    Timing& group = groups[place->second];
    group.seconds += timing.seconds;
    group.peak_mib = std::max(group.peak_mib, timing.peak_mib);
  }
  for (const Timing& group : groups) {
    const Value size = std::min(group_size, ranks - group.rank);
    sheet.values.insert(sheet.values.end(),
                        {sheet.texts.add(group.stage), sheet.texts.add(group.activity), group.rank, size,
                         from_number(group.seconds / size), group.peak_mib});
  }
  return sheet;
}

}  // namespace fareflow::output::report
