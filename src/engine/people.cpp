#include "engine/people.hpp"

#include <algorithm>

#include "core/hash.hpp"

namespace fareflow::engine {

std::optional<std::size_t> People::find(std::string_view id) const {
  const auto [first, end] = std::equal_range(hashes_.begin(), hashes_.end(), hash_bytes(id));
  for (auto hash = first; hash != end; ++hash) {
    if (ids_[hash - hashes_.begin()] == id) return hash - hashes_.begin();
  }
  return std::nullopt;
}

}  // namespace fareflow::engine
