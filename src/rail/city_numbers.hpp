#pragma once

#include <cstdint>
#include <vector>

#include "core/codes.hpp"

namespace fareflow::rail {

/// Numbers cities from 0 in the order in which it meets them. Starting again costs nothing.
class CityNumbers {
 public:
  void clear() {
    ++round_;
    size_ = 0;
  }
  int size() const { return size_; }

  /// A new city gets the number that `size()` had before the call.
  int number(City city) {
    if (index(city) >= slots_.size()) [[unlikely]]
      make_room(city);
    Slot& slot = slots_[index(city)];
    const bool known = slot.round == round_;
    const int size = size_, number = size + ((slot.number - size) & -static_cast<int>(known));  // no branch
    slot = {round_, number};
    size_ = size + static_cast<int>(!known);
    return number;
  }

  /// -1 for a city not met, and for City::none.
  int find(City city) const {
    return index(city) < slots_.size() && slots_[index(city)].round == round_ ? slots_[index(city)].number
                                                                              : -1;
  }

 private:
  struct Slot {
    std::uint64_t round = 0;
    int number = 0;
  };

  [[gnu::noinline]] void make_room(City city) { slots_.resize(2 * index(city) + 1); }

  std::vector<Slot> slots_;
  std::uint64_t round_ = 1;
  int size_ = 0;
};

}  // namespace fareflow::rail
