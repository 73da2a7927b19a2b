#include "simulate/rows.hpp"

#include <new>

namespace fareflow::simulate {

Timestamps::Timestamps(DayRange days) {
  for (Day day = days.first; day <= days.last + 31; ++day) dates_.emplace_back(format_date(day));
}

char* Rows::put(char* out, Decimal number) {
  if (std::isnan(number.value)) return out;
  return std::to_chars(out, out + kFieldBytes / 2 - 1, number.value, std::chars_format::fixed, number.digits)
      .ptr;
}

char* Rows::put(char* out, Position position) {
  out = put(out, Decimal{position.lat, 5});
  *out++ = ',';
  return put(out, Decimal{position.lon, 5});
}

void Rows::grow(std::size_t bytes) {
  char* const old = bytes_.release();
  auto* const grown = static_cast<char*>(std::realloc(old, 2 * bytes));
  bytes_.reset(grown != nullptr ? grown : old);
  if (grown == nullptr) throw std::bad_alloc();
  capacity_ = 2 * bytes;
}

}  // namespace fareflow::simulate
