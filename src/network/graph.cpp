#include "network/graph.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace fareflow::network {

MetroGraph::MetroGraph(std::vector<Section> sections, std::span<const Position> positions)
    : sections_(std::move(sections)) {
  std::ranges::sort(sections_, {}, [](const Section& s) { return std::tuple(s.to, s.from, s.line); });
  std::size_t limit = 0;
  for (const Section& s : sections_) limit = std::max({limit, index(s.from) + 1, index(s.to) + 1});

  leaving_.resize(limit);
  first_arriving_.assign(limit + 1, 0);
  for (std::size_t i = 0; i < sections_.size(); ++i) {
    leaving_[index(sections_[i].from)].push_back(static_cast<SectionId>(i));
    ++first_arriving_[index(sections_[i].to) + 1];
  }
  std::partial_sum(first_arriving_.begin(), first_arriving_.end(), first_arriving_.begin());

  for (const Section& s : sections_) {
    turn_base_.push_back(static_cast<std::int32_t>(turns_.size()) - first_arriving_[index(s.from)]);
    turns_.resize(turns_.size() + arriving(s.from).size());
  }
  for (std::size_t code = 0; code < limit; ++code) {
    if (serves(static_cast<Station>(code))) stations_.push_back(static_cast<Station>(code));
    const Position place = code < positions.size() ? positions[code] : Position{};
    lats_.push_back(place.lat);
    lons_.push_back(place.lon);
  }
}

SectionId MetroGraph::find(Line line, Station from, Station to) const {
  for (const SectionId id : leaving(from)) {
    if (section(id).line == line && section(id).to == to) return id;
  }
  return SectionId::none;
}

std::size_t MetroGraph::line_limit() const {
  return sections_.empty() ? 0 : index(std::ranges::max(sections_, {}, &Section::line).line) + 1;
}

Position MetroGraph::position(Station station) const {
  if (index(station) >= station_limit()) return {};
  return {lats_[index(station)], lons_[index(station)]};
}

}  // namespace fareflow::network
