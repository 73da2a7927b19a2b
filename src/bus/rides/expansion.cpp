#include "bus/rides/expansion.hpp"

#include <algorithm>
#include <numeric>

namespace fareflow::bus {

Expansion expand_rides(std::span<const RideCount> counts, StopRange line, int periods) {
  Expansion result{.loads = std::vector(periods, std::vector<double>(line.size()))};
  const auto carry = [&](ExpandedFlow& flow, int period, double riders) {
    flow.trips += riders;
    result.loads[period][index(flow.from) - line.first] += riders;
    result.loads[period][index(flow.to) - line.first] -= riders;
  };

  double boardings = 0;
  std::vector<std::int64_t> spare(periods);
  for (auto first = counts.begin(), end = first; first != counts.end(); first = end) {
    end =
        std::find_if(first, counts.end(), [&](const RideCount& count) { return count.from != first->from; });
    const bool any_traced = std::any_of(first, end, [](const RideCount& count) { return count.traced > 0; });
    const std::size_t first_flow = result.flows.size();
    std::ranges::fill(spare, 0);
    double pattern = 0;
    for (const RideCount& count : std::span(first, end)) {
      boardings += static_cast<double>(count.traced + count.guessed);
      const std::int64_t kept = count.to == LineStop::none ? 0 : any_traced ? count.traced : count.guessed;
      spare[count.period] += count.traced + count.guessed - kept;
      if (kept == 0) continue;
      if (result.flows.size() == first_flow || result.flows.back().to != count.to)
        result.flows.push_back({count.from, count.to});
      result.flows.back().traced += count.traced;
      carry(result.flows.back(), count.period, static_cast<double>(kept));
      pattern += static_cast<double>(kept);
    }
    for (ExpandedFlow& flow : std::span(result.flows).subspan(first_flow)) {
      const double share = flow.trips / pattern;
      for (int period = 0; period < periods; ++period) carry(flow, period, share * spare[period]);
    }
  }

  double carried = 0;
  for (const ExpandedFlow& flow : result.flows) carried += flow.trips;
  const double factor = carried > 0 ? boardings / carried : 0;
  for (ExpandedFlow& flow : result.flows) flow.trips *= factor;
  for (std::vector<double>& loads : result.loads) {
    std::partial_sum(loads.begin(), loads.end(), loads.begin());
    for (double& load : loads) load *= factor;
  }
  return result;
}

}  // namespace fareflow::bus
