#include "bus/routes/demand.hpp"

#include <algorithm>

namespace fareflow::bus {

CommuteFlow flow_of(const Commute& commute, const RouteSettings& settings) {
  const Seconds arrival = commute.outbound_time == kNoTime
                              ? (settings.morning_from + settings.morning_until) / 2
                              : commute.outbound_time + std::max<Seconds>(commute.journey_seconds, 0);
  return {{commute.home.point, commute.work.point},
          {static_cast<std::int16_t>(commute.home.stops), static_cast<std::int16_t>(commute.work.stops)},
          static_cast<std::int32_t>(arrival)};
}

std::vector<CommuteFlow> merge_flows(std::vector<CommuteFlow> flows) {
  const auto key = [](const CommuteFlow& flow) { return std::tie(flow.ends, flow.stops); };
  std::ranges::sort(flows, [&](const CommuteFlow& a, const CommuteFlow& b) { return key(a) < key(b); });
  std::vector<CommuteFlow> merged;
  std::int64_t seconds = 0;
  for (const CommuteFlow& flow : flows) {
    if (merged.empty() || key(merged.back()) != key(flow)) {
      merged.push_back(flow);
      seconds = 0;
    } else {
      merged.back().riders += flow.riders;
    }
    seconds += std::int64_t{flow.arrival} * flow.riders;
    merged.back().arrival = static_cast<std::int32_t>(seconds / merged.back().riders);
  }
  return merged;
}

}  // namespace fareflow::bus
