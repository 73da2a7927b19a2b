#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/geography.hpp"
#include "core/time.hpp"

namespace fareflow::simulate {

/// Written as 16 hexadecimal digits, like the hashed ids of a real export.
enum class PersonId : std::uint64_t {};

/// Text of at most 15 bytes, padded so that one move copies it.
class Word {
 public:
  constexpr explicit Word(std::string_view text = {}) : size_(static_cast<std::uint8_t>(text.size())) {
    for (std::size_t place = 0; place < text.size(); ++place) bytes_.at(place) = text[place];
  }
  constexpr Word(const char* text) : Word(std::string_view(text)) {}

  constexpr std::string_view view() const { return {bytes_.data(), size_}; }

 private:
  std::array<char, 15> bytes_{};
  std::uint8_t size_;
};

struct Timestamp {
  Word date;
  std::uint32_t seconds;  ///< of the day
};

/// Makes timestamps from dates that were spelt out once.
class Timestamps {
 public:
  explicit Timestamps(DayRange days);

  /// From the start of the first day, to at most a month after the last.
  Timestamp operator()(std::uint32_t seconds) const {
    return {dates_[seconds / kDay], static_cast<std::uint32_t>(seconds % kDay)};
  }

 private:
  std::vector<Word> dates_;
};

/// NaN is written as an empty field.
struct Decimal {
  double value;
  int digits = 0;
};

/// Lines of CSV. No simulated name holds a comma, a quote or a line end, so no field is quoted.
/// Formatting is half of a simulation's work, hence the copies of fixed size into spare room.
class Rows {
 public:
  Rows() = default;
  explicit Rows(std::string_view header) { add(header); }

  template <class... Fields>
  void add(const Fields&... fields) {
    const std::size_t most_bytes = (room_for(fields) + ...);
    if (size_ + most_bytes > capacity_) grow(size_ + most_bytes);
    char* out = bytes_.get() + size_;
    ((out = put(out, fields), *out++ = ','), ...);
    out[-1] = '\n';
    size_ = out - bytes_.get();
  }

  std::string_view view() const { return {bytes_.get(), size_}; }
  std::string text() const { return std::string(view()); }
  void clear() { size_ = 0; }

 private:
  static constexpr std::size_t kFieldBytes = 48;  ///< enough for any field but text, with its comma

  template <class Field>
  static std::size_t room_for(const Field& field) {
    if constexpr (requires { field.size(); }) return field.size() + 1;
    return kFieldBytes;
  }

  static char* put(char* out, std::string_view text) { return out + text.copy(out, text.size()); }
  static char* put(char* out, std::int64_t number) {
    return std::to_chars(out, out + kFieldBytes, number).ptr;
  }
  static char* put(char* out, Decimal number);
  /// Two fields: latitude and longitude.
  static char* put(char* out, Position position);

  static char* put(char* out, const Word& word) {
    std::memcpy(out, &word, sizeof word);
    return out + word.view().size();
  }

  static char* put(char* out, const Timestamp& time) {
    out = put(out, time.date);
    std::memcpy(out, " hh:mm:ss", 9);  // NOLINT(bugprone-not-null-terminated-result)
    std::memcpy(out + 1, &kPairs<10>[time.seconds / 3600], 2);
    std::memcpy(out + 4, &kPairs<10>[time.seconds / 60 % 60], 2);
    std::memcpy(out + 7, &kPairs<10>[time.seconds % 60], 2);
    return out + 9;
  }

  static char* put(char* out, PersonId id) {
#pragma GCC unroll 8
    for (int shift = 56; shift >= 0; shift -= 8, out += 2) {
      std::memcpy(out, &kPairs<16>[static_cast<std::uint64_t>(id) >> shift & 255], 2);
    }
    return out;
  }

  /// Every number of two digits.
  template <std::size_t base>
  static constexpr auto kPairs = [] {
    constexpr std::string_view kDigits = "0123456789abcdef";
    std::array<std::array<char, 2>, base * base> pairs{};
    for (std::size_t number = 0; number < pairs.size(); ++number)
      pairs[number] = {kDigits[number / base], kDigits[number % base]};
    return pairs;
  }();

  void grow(std::size_t bytes);

  struct Free {
    void operator()(char* bytes) const { std::free(bytes); }
  };
  std::unique_ptr<char, Free> bytes_;  ///< from realloc, which moves pages rather than copy them
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace fareflow::simulate
