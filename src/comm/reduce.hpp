#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "core/archive.hpp"

namespace fareflow::comm {

/// The total of all ranks' partials, on every rank. `merge(into, from)` must not depend on their order.
/// `ranks` is the World, or a stage's Context.
template <class Ranks, class T, class Merge>
T reduce(Ranks& ranks, T partial, Merge merge) {
  std::optional<std::string> total =
      ranks.reduce([&] { return to_bytes(partial); },
                   [&](std::string bytes) { merge(partial, from_bytes<T>(std::move(bytes))); });
  if (!total) return partial;
  std::ignore = T(std::move(partial));  // frees it, before the total takes as much
  return from_bytes<T>(std::move(*total));
}

}  // namespace fareflow::comm
