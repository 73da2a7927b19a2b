#pragma once

#include <string>
#include <string_view>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/bytes.hpp"
#include "core/columns.hpp"
#include "core/hash.hpp"

namespace fareflow::input {

/// The values of the cells met so far. Most names fit in a key of two words, which compares without a call.
class Memo {
 public:
  template <class Read>
  Value find_or(std::string_view cell, Read read) {
    if (cell.size() > 16) return find_or(long_, cell, read);
    Key key{0, 0, cell.size()};
    if (cell.size() >= 4) {
      // Four pieces that overlap cover any length, with no branch on it.
      const std::size_t step = cell.size() / 8 * 4;
      const auto pair = [&](const char* start) {
        return load_word<std::uint32_t>(start) | std::uint64_t{load_word<std::uint32_t>(start + step)} << 32;
      };
      key.head = pair(cell.begin());
      key.tail = pair(cell.end() - 4 - step);
    } else {
      for (const char byte : cell) key.head = key.head << 8 | static_cast<unsigned char>(byte);
    }
    return find_or(short_, key, read);
  }

 private:
  static constexpr std::size_t kMostEntries = 1 << 18;

  struct Key {
    std::uint64_t head;
    std::uint64_t tail;
    std::size_t size;
    bool operator==(const Key&) const = default;
  };
  struct Hash {
    using is_transparent = void;
    std::size_t operator()(const Key& key) const { return key.head * kGoldenRatio + key.tail + key.size; }
    std::size_t operator()(std::string_view text) const { return hash_bytes(text); }
  };

  template <class Map, class Lookup, class Read>
  [[gnu::always_inline]] static Value find_or(Map& map, const Lookup& key, Read read) {
    const auto found = map.find(key);
    return found != map.end() ? found->second : remember(map, key, read);
  }

  template <class Map, class Lookup, class Read>
  [[gnu::noinline]] static Value remember(Map& map, Lookup key, Read read) {
    if (map.size() == kMostEntries) map.clear();
    return map.emplace(key, read()).first->second;
  }

  boost::unordered_flat_map<Key, Value, Hash> short_;
  boost::unordered_flat_map<std::string, Value, Hash, std::equal_to<>> long_;
};

}  // namespace fareflow::input
