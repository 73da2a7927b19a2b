#include "input/parse_time.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/text.hpp"
#include "input/spelling.hpp"

namespace fareflow::input {
namespace {

constexpr std::string_view kDigits = "0123456789";

struct Number {
  int value = 0;
  int digits = 0;  ///< 0 if there was none
};

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }
  std::size_t digits_ahead() const { return std::min(rest_.find_first_not_of(kDigits), rest_.size()); }

  /// Takes the first of the words that comes next, and the spaces around it.
  bool take(std::initializer_list<std::string_view> words) {
    rest_ = trim(rest_);
    const auto* word = std::ranges::find_if(words, [&](std::string_view w) { return rest_.starts_with(w); });
    if (word != words.end()) rest_ = trim(rest_.substr(word->size()));
    return word != words.end();
  }

  Number number(std::size_t most_digits) {
    Number number{0, static_cast<int>(std::min(digits_ahead(), most_digits))};
    for (const char digit : rest_.substr(0, number.digits)) number.value = 10 * number.value + (digit - '0');
    rest_.remove_prefix(number.digits);
    return number;
  }

  /// 1 to 12 for an English month, else 0.
  int month_name() {
    if (digits_ahead() > 0) return 0;
    int month = 0;
    for (const std::string_view name : {"january", "february", "march", "april", "may", "june", "july",
                                        "august", "september", "october", "november", "december"}) {
      ++month;
      if (take({name, name.substr(0, month == 9 ? 4 : 3), name.substr(0, 3)})) {
        take({"."});
        return month;
      }
    }
    return 0;
  }

  void skip_weekday() {
    if (digits_ahead() > 0) return;
    take({"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "mon", "tue", "wed",
          "thu", "fri", "sat", "sun"});
    take({","});
  }

  void skip_digits() { rest_.remove_prefix(digits_ahead()); }

 private:
  std::string_view rest_;
};

/// As spreadsheets read two digits.
int full_year(Number year) {
  return year.digits != 2 ? year.value : year.value + (year.value < 30 ? 2000 : 1900);
}

std::optional<Day> order_date(std::array<Number, 3> parts, bool dotted, DateOrder order, ParsedTime& result) {
  const auto [first, second, third] = parts;
  if (first.digits == 4 || (order == DateOrder::ymd && third.digits <= 2)) {
    return to_day({full_year(first), second.value, third.value});
  }
  const auto day_first = to_day({full_year(third), second.value, first.value});
  const auto month_first = to_day({full_year(third), first.value, second.value});
  if (order == DateOrder::dmy) return day_first;
  if (order == DateOrder::mdy) return month_first;
  if (third.digits == 2) {
    result.needs_order = day_first || month_first || to_day({full_year(first), second.value, third.value});
    return std::nullopt;
  }
  if (day_first != month_first) {
    result.clues |= !month_first || (day_first && dotted) ? kDayFirst : day_first ? kEitherDate : kMonthFirst;
  }
  return day_first ? day_first : month_first;
}

std::optional<Day> scan_date(Scanner& text, DateOrder order, ParsedTime& result) {
  text.skip_weekday();
  if (text.digits_ahead() >= 8)
    return to_day({text.number(4).value, text.number(2).value, text.number(2).value});
  if (const int month = text.month_name(); month > 0) {
    const Number day = text.number(2);
    text.take({"st", "nd", "rd", "th"});
    text.take({","});
    return to_day({full_year(text.number(4)), month, day.value});
  }
  const Number first = text.number(4);
  const bool dotted = text.rest().starts_with('.');
  const bool separated = text.take({"-", "/", ".", "年"});
  if (const int month = text.month_name(); month > 0) {
    text.take({"-", "/", ".", ","});
    const Number last = text.number(4);
    return first.digits == 4 ? to_day({first.value, month, last.value})
                             : to_day({full_year(last), month, first.value});
  }
  const Number second = text.number(2);
  if (!separated || !text.take({"-", "/", ".", "月"})) return std::nullopt;
  const Number third = text.number(4);
  if (text.take({"日", "号"})) order = DateOrder::ymd;
  return order_date({first, second, third}, dotted, order, result);
}

std::optional<Seconds> scan_clock(Scanner& text) {
  bool morning = text.take({"上午"});
  bool afternoon = text.take({"下午"});
  const std::size_t digits = text.digits_ahead();
  if (digits == 0 || digits == 3 || digits > 6) return std::nullopt;
  // Oracle writes 08.00.00. With one dot it could be a decimal number.
  const bool dotted = digits <= 2 && text.rest().size() > digits + 4 && text.rest()[digits] == '.' &&
                      text.rest()[digits + 3] == '.';
  const std::string_view colon = dotted ? "." : ":";
  int hour = text.number(digits == 5 ? 1 : 2).value;
  Number minute;
  Number second;
  if (digits > 2 || text.take({colon, "时", "点"})) {
    minute = text.number(2);
    if (digits > 4 || text.take({colon, "分"})) second = text.number(2);
    if (minute.digits == 0 && digits <= 2 && !text.rest().empty()) return std::nullopt;
    if (second.digits > 0 && text.take({".", ","})) text.skip_digits();
    text.take({"秒"});
  }
  morning |= text.take({"am", "a.m."});
  afternoon |= text.take({"pm", "p.m."});
  if (morning || afternoon) hour = hour > 12 ? hour : hour % 12 + (afternoon ? 12 : 0);
  if (hour > 47 || minute.value > 59 || second.value > 59) return std::nullopt;
  return hour * kHour + minute.value * kMinute + second.value;
}

/// Digits with at most one decimal mark.
std::optional<double> plain_number(std::string_view text) {
  if (text.find_first_not_of("0123456789.,") != std::string_view::npos) return std::nullopt;
  std::string digits(text);
  std::ranges::replace(digits, ',', '.');
  double number = 0;
  const char* end = digits.data() + digits.size();
  const auto read = std::from_chars(digits.data(), end, number);
  return read.ec == std::errc{} && read.ptr == end ? std::optional{number} : std::nullopt;
}

ParsedTime parse_civil(std::string_view text, DateOrder order) {
  ParsedTime result;
  Scanner scanner(text);
  const auto day = scan_date(scanner, order, result);
  if (!day) return result;
  scanner.take({"t", ",", "_"});
  const auto clock = scanner.rest().empty() ? 0 : scan_clock(scanner);
  if (!clock || *clock > kDay) return {};
  if (!scanner.rest().empty()) {
    result.offset = parse_offset(scanner.rest());
    if (!result.offset) return {};
  }
  result.clock = start_of(*day) + *clock;
  return result;
}

}  // namespace

ParsedTime parse_time(std::string_view text, const Spelling& spelling) {
  const auto number = plain_number(text);
  if (!number) return parse_civil(text, spelling.date_order);

  const std::size_t digits = Scanner(text).digits_ahead();
  if (digits == 8 || (digits == 10 && !spelling.epoch) || digits == 12 || digits == 14 || digits == 17) {
    ParsedTime compact = parse_civil(text.substr(0, std::min<std::size_t>(digits, 14)), spelling.date_order);
    if (compact.clock != kNoTime && digits == 10) compact.clues |= kHourStamp;
    if (compact.clock != kNoTime) return compact;
  }
  // Milliseconds before 1979 would also spell times with a year of two digits.
  constexpr double kFirstMillisecond = 3e11;
  ParsedTime result;
  // Smaller serials than 1927's are taken for mistakes.
  if (digits == 5) result.clock = std::llround(*number * kDay) - start_of(kSerialOf1970);
  if (digits == 9 || digits == 10) result = {static_cast<Seconds>(*number), 0, kEpoch};
  if (digits <= 13 && *number >= kFirstMillisecond) result = {static_cast<Seconds>(*number / 1000), 0};
  if (digits == 16 || digits == 19) {  // microseconds and nanoseconds, which a double would round
    result = {static_cast<Seconds>(*plain_number(text.substr(0, 10))), 0};
  }
  result.counted = result.offset.has_value();
  // One damaged 2019013207 is no proof of seconds since 1970.
  if (digits == 10 && !spelling.epoch && *number >= 1.9e9 && *number < 2.101e9 && text[4] <= '1' &&
      text[6] <= '3' && text[8] <= '2')
    return {.clues = kHourStamp};
  return result.clock < start_of(new_year(kLastYear + 1)) ? result : ParsedTime{};
}

std::optional<Seconds> parse_clock(std::string_view text) {
  if (const auto number = plain_number(text); number && text.find_first_of(".,") != std::string_view::npos) {
    if (*number < 1) return std::llround(*number * kDay);
    if (*number < 48 && *number == std::floor(*number)) return static_cast<Seconds>(*number) * kHour;
  }
  Scanner scanner(text);
  const auto clock = scan_clock(scanner);
  if (clock && scanner.rest().empty()) return clock;
  if (clock && text.find(':') < text.find_first_of("-~") && scanner.take({"-", "–", "~"})) {
    // Not 07:00:00-05:00, which has an offset from UTC.
    const auto end = scan_clock(scanner);
    const bool is_period = end && scanner.rest().empty() && std::ranges::count(text, ':') % 2 == 0;
    return is_period ? clock : std::nullopt;
  }
  if (text.find_first_not_of(kDigits) == std::string_view::npos && text.size() < 12) return std::nullopt;
  // Spreadsheets put a time of day on this date.
  for (const std::string_view day_zero : {"1899-12-30 ", "1899-12-31 "}) {
    if (text.starts_with(day_zero)) return parse_clock(text.substr(day_zero.size(), 8));
  }
  const ParsedTime time = parse_time(text, {});
  return time.clock != kNoTime && !time.offset ? std::optional{time_of_day(time.clock)} : std::nullopt;
}

std::optional<Seconds> parse_offset(std::string_view text) {
  Scanner scanner(text);
  if (scanner.take({"z", "utc", "gmt", "Z", "UTC", "GMT"}) && scanner.rest().empty()) return 0;
  const bool west = scanner.take({"-"});
  if (!west && !scanner.take({"+"})) return std::nullopt;
  const Number hours = scanner.number(2);
  scanner.take({":"});
  const Number minutes = scanner.number(2);
  if (hours.digits == 0 || hours.value > 14 || minutes.value > 59 || !scanner.rest().empty())
    return std::nullopt;
  return (west ? -1 : 1) * (hours.value * kHour + minutes.value * kMinute);
}

}  // namespace fareflow::input
