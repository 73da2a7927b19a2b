#include "metro/routes/survey.hpp"

#include <algorithm>

#include "learn/statistics.hpp"

namespace fareflow::metro {
namespace {

bool passes(const network::MetroGraph& graph, std::span<const network::SectionId> path,
            std::span<const Station> via) {
  const auto reach = [&](Station station) {
    while (!via.empty() && via.front() == station) via = via.subspan(1);
  };
  reach(graph.section(path.front()).from);
  for (const network::SectionId id : path) reach(graph.section(id).to);
  return via.empty();
}

}  // namespace

Survey match_survey(std::span<const ObservedRoute> rows, const RouteContext& context,
                    double min_matched_share) {
  const auto pair_of = [&](std::size_t row) { return std::pair(rows[row].origin, rows[row].destination); };
  std::vector<std::size_t> order = first_numbers(rows.size());
  std::ranges::stable_sort(order, {}, pair_of);

  Survey survey;
  RouteSetBuilder builder(context);
  for (auto row = order.begin(); row != order.end();) {
    const auto pair = pair_of(*row);
    RouteExamples one;
    builder.add(pair.first, pair.second, one.sets);
    one.shares.resize(one.sets.facts.size());
    double total = 0, matched = 0;
    for (; row != order.end() && pair_of(*row) == pair; ++row) {
      const ObservedRoute& observed = rows[*row];
      std::size_t route = 0;
      while (route < one.shares.size() && !passes(*context.graph, one.sets.path(route), observed.via))
        ++route;
      total += observed.share;
      if (route == one.shares.size()) {
        survey.unmatched.push_back(*row);
      } else {
        one.shares[route] += observed.share;
        matched += observed.share;
      }
    }
    if (matched <= 0 || matched < min_matched_share * total) continue;
    for (double& share : one.shares) share /= matched;
    survey.examples.copy_pair(one, one.sets.pairs.front());
  }
  return survey;
}

}  // namespace fareflow::metro
