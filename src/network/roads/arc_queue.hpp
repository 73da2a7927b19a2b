#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "network/roads/road_graph.hpp"

namespace fareflow::network {

/// A heap of arcs, the soonest first. It finds its way down without a branch, which std::pop_heap does not.
class ArcQueue {
 public:
  bool empty() const { return keys_.empty(); }
  void clear() { keys_.clear(); }
  float soonest_seconds() const { return std::bit_cast<float>(static_cast<std::uint32_t>(keys_[0] >> 32)); }

  /// `seconds` are not negative, so their bits are in their order.
  void push(Arc arc, float seconds) {
    keys_.push_back(0);
    raise(keys_.size() - 1,
          std::uint64_t{std::bit_cast<std::uint32_t>(seconds)} << 32 | static_cast<std::uint32_t>(arc));
  }

  Arc pop() {
    const std::uint64_t top = keys_[0], last = keys_.back();
    const std::size_t size = keys_.size() - 1;
    std::size_t hole = 0;
    for (std::size_t child = 1; child < size; child = 2 * hole + 1) {
      child += keys_[child + 1] < keys_[child] ? 1 : 0;
      keys_[hole] = keys_[child];
      hole = child;
    }
    raise(hole, last);
    keys_.pop_back();
    return arc_in(top);
  }

  /// Takes all arcs out, in no order.
  template <class Take>
  void drain(Take take) {
    for (const std::uint64_t key : keys_) take(arc_in(key));
    keys_.clear();
  }

 private:
  static Arc arc_in(std::uint64_t key) { return static_cast<Arc>(static_cast<std::uint32_t>(key)); }

  void raise(std::size_t hole, std::uint64_t key) {
    for (; hole > 0 && key < keys_[(hole - 1) / 2]; hole = (hole - 1) / 2)
      keys_[hole] = keys_[(hole - 1) / 2];
    keys_[hole] = key;
  }

  std::vector<std::uint64_t> keys_;
};

}  // namespace fareflow::network
