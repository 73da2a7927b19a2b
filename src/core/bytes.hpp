#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

// Several bytes at once, at any alignment. The first byte is a word's lowest.
namespace fareflow {

static_assert(std::endian::native == std::endian::little);

template <class Word>
Word load_word(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

template <class Word>
void store_word(char* bytes, Word word) {
  std::memcpy(bytes, &word, sizeof word);
}

/// As memcpy, but without its call for the 8 to 24 bytes of a usual id.
inline void copy_short(char* to, const char* from, std::size_t size) {
  if (size < 8 || size > 24) {
    if (size > 0) std::memcpy(to, from, size);
    return;
  }
  std::memcpy(to, from, 8);
  std::memcpy(to + size / 2 - 4, from + size / 2 - 4, 8);
  std::memcpy(to + size - 8, from + size - 8, 8);
}

/// As ==, and likewise without a call.
inline bool same_bytes(std::string_view a, std::string_view b) {
  if (a.size() != b.size() || a.size() < 8 || a.size() > 24) return a == b;
  const auto differing = [&](std::size_t start) {
    return load_word<std::uint64_t>(a.data() + start) ^ load_word<std::uint64_t>(b.data() + start);
  };
  return (differing(0) | differing(a.size() / 2 - 4) | differing(a.size() - 8)) == 0;
}

}  // namespace fareflow
