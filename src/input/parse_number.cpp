#include "input/parse_number.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include <fmt/format.h>

#include "core/text.hpp"
#include "input/spelling.hpp"

namespace fareflow::input {
namespace {

/// Whether it is like `1,234,567`.
bool is_grouped(std::string_view whole, char mark) {
  const std::size_t first = whole.find(mark);
  if (first == 0 || first > 3 || whole.front() == '0' || (whole.size() - first) % 4 != 0) return false;
  for (std::size_t at = first; at < whole.size(); at += 4) {
    if (whole[at] != mark || !all_digits(whole.substr(at + 1, 3))) return false;
  }
  return true;
}

/// Which of `.` and `,` begins the decimals in a number that has at least one of them.
char decimal_mark(std::string_view digits, Expect expect, DecimalMark known, std::uint32_t& clues) {
  const char last = digits[digits.find_last_of(".,")];
  const char other = last == '.' ? ',' : '.';
  const auto proves = [&](char mark) {
    clues |= mark == '.' ? kDecimalPoint : kDecimalComma;
    return mark;
  };
  if (expect == Expect::no_thousands || !is_grouped(digits, last)) return proves(last);
  if (digits.find(last) != digits.rfind(last)) return proves(other);
  if (known != DecimalMark::unknown) return known == DecimalMark::point ? '.' : ',';
  if (expect == Expect::whole && !digits.ends_with(".000")) return proves(other);
  clues |= expect == Expect::anything && last == '.' ? kLikelyPoint : kEitherNumber;
  return '.';
}

}  // namespace

std::optional<double> parse_number(std::string_view text, Expect expect, DecimalMark mark,
                                   std::uint32_t& clues) {
  for (const std::string_view unit : {"¥", "$", "€", "£", "元"}) {
    if (text.starts_with(unit)) text = trim(text.substr(unit.size()));
    if (text.ends_with(unit)) text = trim(text.substr(0, text.size() - unit.size()));
  }
  const bool percent = text.ends_with('%');
  if (percent) text = trim(text.substr(0, text.size() - 1));
  const bool negative = text.starts_with('-') || text.starts_with("−");
  if (negative || text.starts_with('+')) text.remove_prefix(text.starts_with("−") ? 3 : 1);
  if (text.empty() || text.front() == '-') return std::nullopt;

  std::uint32_t shown = 0;
  const char decimal =
      text.find_first_of(".,") == std::string_view::npos ? '.' : decimal_mark(text, expect, mark, shown);
  const std::string_view whole = text.substr(0, text.find(decimal));
  std::string plain(whole);
  if (const std::size_t group = whole.find_first_of(".,' "); group != std::string_view::npos) {
    if (!is_grouped(whole, whole[group])) return std::nullopt;
    std::erase(plain, whole[group]);
  }
  if (whole.size() < text.size()) plain.append(".").append(text.substr(whole.size() + 1));

  double number = 0;
  const char* end = plain.data() + plain.size();
  const auto read = std::from_chars(plain.data(), end, number);
  if (read.ec != std::errc{} || read.ptr != end || !std::isfinite(number)) return std::nullopt;
  clues |= shown;
  return (negative ? -number : number) / (percent ? 100 : 1);
}

std::string_view without_point_zero(std::string_view text) {
  const bool has_zero = text.ends_with(".0") || text.ends_with(",0");
  return has_zero && all_digits(text.substr(0, text.size() - 2)) ? text.substr(0, text.size() - 2) : text;
}

bool is_rounded_id(std::string_view text) {
  const std::size_t e = text.find_last_of("Ee");
  if (e == std::string_view::npos || !all_digits(text.substr(0, 1))) return false;
  const bool has_decimals = e > 2 && (text[1] == '.' || text[1] == ',') && all_digits(text.substr(2, e - 2));
  const bool has_plus = text.substr(e + 1).starts_with('+');  // without either, 1E17 is a fair id
  return (has_decimals || (has_plus && e == 1)) && all_digits(text.substr(e + (has_plus ? 2 : 1)));
}

std::string spell_number(double number, double exact_below, std::string shortest) {
  if (std::abs(number) >= exact_below) return fmt::format("{:.5e}", number);
  if (shortest.empty()) shortest = fmt::to_string(number);
  // 1.234 could be a thousand and more.
  if (shortest.size() > 4 && shortest[shortest.size() - 4] == '.') shortest += '0';
  return shortest;
}

bool all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

}  // namespace fareflow::input
