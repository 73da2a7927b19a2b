#include "input/usual_time.hpp"

#include <array>

#include "core/bytes.hpp"
#include "core/hash.hpp"

namespace fareflow::input {
namespace {

/// Three numbers of two digits each, read at once from eight characters such as `12:30:00`.
struct Triple {
  bool fits;
  std::uint64_t pairs;

  Triple(const char* text, const char* zeros) {
    const std::uint64_t digits = load_word<std::uint64_t>(text) ^ load_word<std::uint64_t>(zeros);
    fits = (((digits + 0x76767f76767f7676) | digits) & 0x8080808080808080) == 0;
    pairs = digits * 10 + (digits >> 8);
  }
  int operator[](int place) const { return static_cast<int>(pairs >> (24 * place) & 0xff); }
};

bool has_usual_length(std::string_view text) {
  return text.size() == 19 ? text[10] == ' ' || text[10] == 'T' : text.size() == 10;
}

Seconds usual_midnight(std::string_view text) {
  const Triple date(text.data() + 2, "00-00-00");
  const int century = text.starts_with("19")   ? 1900
                      : text.starts_with("20") ? 2000
                      : text.starts_with("21") ? 2100
                                               : 0;
  const int year = century + date[0];
  if (!date.fits || year < kFirstYear || year > kLastYear) return kNoTime;
  const auto day = to_day({year, date[1], date[2]});
  return day ? start_of(*day) : kNoTime;
}

[[gnu::always_inline]] inline Seconds with_usual_clock(Seconds midnight, std::string_view text) {
  if (text.size() == 10 || midnight == kNoTime) return midnight;
  const Triple clock(text.data() + 11, "00:00:00");
  if (!clock.fits || clock[0] > 23 || clock[1] > 59 || clock[2] > 59) return kNoTime;
  return midnight + clock[0] * kHour + clock[1] * kMinute + clock[2];
}

}  // namespace

Seconds parse_usual_time(std::string_view text) {
  return has_usual_length(text) ? with_usual_clock(usual_midnight(text), text) : kNoTime;
}

void parse_usual_times(std::span<const std::string_view> texts, Seconds* times) {
  struct Known {
    std::uint64_t date = 0;
    std::uint16_t century = 0;
    Seconds midnight = kNoTime;
  };
  constexpr int kBits = 10;
  std::array<Known, 1 << kBits> dates;
  for (const std::string_view text : texts) {
    if (!has_usual_length(text)) {
      *times++ = kNoTime;
      continue;
    }
    const auto century = load_word<std::uint16_t>(text.begin());
    const auto date = load_word<std::uint64_t>(text.data() + 2);
    Known& known = dates[(date ^ date >> 32) * kGoldenRatio >> (64 - kBits)];
    if (known.date != date || known.century != century) [[unlikely]]
      known = {date, century, usual_midnight(text)};
    *times++ = with_usual_clock(known.midnight, text);
  }
}

}  // namespace fareflow::input
