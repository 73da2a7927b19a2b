#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "network/graph.hpp"

namespace fareflow::metro {

/// A change of trains, in whichever directions they run.
struct Interchange {
  Station station;
  Line from_line;
  Line to_line;

  auto operator<=>(const Interchange&) const = default;
};

/// Numbers the interchanges of a graph in their sorted order.
class Interchanges {
 public:
  explicit Interchanges(const network::MetroGraph& graph);

  std::span<const Interchange> all() const { return all_; }
  /// The place in all(), or -1 if the rider stays on the train.
  std::int32_t between(network::SectionId from, network::SectionId to) const {
    return by_turn_[graph_->turn_place(from, to)];
  }

 private:
  const network::MetroGraph* graph_;
  std::vector<Interchange> all_;
  std::vector<std::int32_t> by_turn_;
};

}  // namespace fareflow::metro
