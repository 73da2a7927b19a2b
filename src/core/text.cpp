#include "core/text.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <vector>

#include <utf8proc.h>

namespace fareflow {
namespace {

std::string map_run(std::string_view text, int options) {
  utf8proc_uint8_t* mapped = nullptr;
  const auto size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), static_cast<utf8proc_ssize_t>(text.size()),
      &mapped,
      static_cast<utf8proc_option_t>(UTF8PROC_COMPAT | UTF8PROC_COMPOSE | UTF8PROC_IGNORE | options));
  const std::unique_ptr<void, decltype(&std::free)> owner(mapped, &std::free);
  return std::string(size < 0 ? text : std::string_view(reinterpret_cast<const char*>(mapped), size));
}

/// Circled numbers, U+2460 to U+24FF, stay as they are: Chinese bus stops are told apart by them.
std::string map_unicode(std::string_view text, int options) {
  std::string mapped;
  std::size_t start = 0;
  for (std::size_t at = 0; (at = text.find('\xE2', at)) != std::string_view::npos; ++at) {
    const std::string_view character = text.substr(at, 3);
    if (at < start || character.size() < 3 || character < "\u2460" || character > "\u24FF") continue;
    mapped.append(map_run(text.substr(start, at - start), options)).append(character);
    start = at + 3;
  }
  return std::string(trim(mapped + map_run(text.substr(start), options)));
}

std::vector<std::string_view> characters(std::string_view text) {
  std::vector<std::string_view> result;
  for (std::size_t start = 0, end = 1; start < text.size(); ++end) {
    if (end < text.size() && (text[end] & 0xC0) == 0x80) continue;
    result.push_back(text.substr(start, end - start));
    start = end;
  }
  return result;
}

std::size_t edit_distance(std::span<const std::string_view> from, std::span<const std::string_view> to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const std::string_view character : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (character == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

bool is_ascii(std::string_view text) {
  return std::ranges::none_of(text, [](char byte) { return (byte & 0x80) != 0; });
}

void append_utf8(std::string& text, char32_t character) {
  utf8proc_uint8_t bytes[4];
  text.append(bytes, bytes + utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes));
}

std::string_view trim(std::string_view text) {
  const auto blank = [](char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string normalise(std::string_view text) {
  return is_ascii(text) ? std::string(trim(text)) : map_unicode(text, 0);
}

std::string fold(std::string_view text) {
  if (!is_ascii(text)) return map_unicode(text, UTF8PROC_CASEFOLD);
  std::string folded(trim(text));
  for (char& letter : folded)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return folded;
}

std::string nearest(std::string_view word, std::span<const std::string> candidates) {
  const auto letters = characters(word);
  std::string best;
  std::size_t fewest = SIZE_MAX;
  for (const std::string& candidate : candidates) {
    const std::size_t edits = edit_distance(letters, characters(candidate));
    if (edits < fewest) {
      fewest = edits;
      best = candidate;
    }
  }
  return best;
}

}  // namespace fareflow
