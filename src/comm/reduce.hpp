#pragma once

#include "comm/world.hpp"
#include "core/archive.hpp"

namespace fareflow::comm {

/// The total of all ranks' partials, on every rank. `merge(into, from)` must not depend on their order.
template <class T, class Merge>
T reduce(World& world, T partial, Merge merge) {
  return from_bytes<T>(
      world.reduce([&] { return to_bytes(partial); },
                   [&](std::string bytes) { merge(partial, from_bytes<T>(std::move(bytes))); }));
}

}  // namespace fareflow::comm
