#include "metro/days/trip_queue.hpp"

#include <array>
#include <numeric>

namespace fareflow::metro {

void TripQueue::sort_by(std::uint16_t Key::* field) {
  constexpr std::size_t kBins = 1024;
  std::array<std::uint32_t, kBins + 1> starts{};
  for (const Key& key : order_) ++starts[key.*field % kBins + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  spare_.resize(order_.size());
  for (const Key& key : order_) spare_[starts[key.*field % kBins]++] = key;
  order_.swap(spare_);
}

void TripQueue::drain(const std::function<void(std::span<const DayTrip>)>& visit) {
  sort_by(&Key::origin);
  sort_by(&Key::day);
  std::array<DayTrip, 256> some;
  for (std::size_t first = 0; first < order_.size(); first += some.size()) {
    const std::size_t count = std::min(some.size(), order_.size() - first);
    for (std::size_t i = 0; i < count; ++i) some[i] = trips_[order_[first + i].trip];
    visit({some.data(), count});
  }
  trips_.clear();
  order_.clear();
}

}  // namespace fareflow::metro
