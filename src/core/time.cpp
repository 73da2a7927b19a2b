#include "core/time.hpp"

#include <chrono>

namespace fareflow {
namespace {

namespace chrono = std::chrono;

Day count(chrono::year_month_day date) {
  return static_cast<Day>(chrono::sys_days{date}.time_since_epoch().count());
}

char* write_two_digits(char* out, unsigned value) {
  *out++ = static_cast<char>('0' + value / 10);
  *out++ = static_cast<char>('0' + value % 10);
  return out;
}

}  // namespace

std::optional<Day> to_day(Date date) {
  // chrono keeps months and days in a byte, so wild values would wrap round into valid ones.
  if (date.year < kFirstYear || date.year > kLastYear || date.month < 1 || date.month > 12 || date.day < 1 ||
      date.day > 31) {
    return std::nullopt;
  }
  const auto civil = chrono::year{date.year} / date.month / date.day;
  return civil.ok() ? std::optional{count(civil)} : std::nullopt;
}

Date date_of(Day day) {
  const chrono::year_month_day civil{chrono::sys_days{chrono::days{day}}};
  return {int{civil.year()}, static_cast<int>(unsigned{civil.month()}),
          static_cast<int>(unsigned{civil.day()})};
}

int year_of(Day day) { return date_of(day).year; }

Day new_year(int year) { return count(chrono::year{year} / 1 / 1); }

char* write_date(char* out, Day day) {
  const Date date = date_of(day);
  out = write_two_digits(write_two_digits(out, date.year / 100), date.year % 100);
  *out++ = '-';
  out = write_two_digits(out, date.month);
  *out++ = '-';
  return write_two_digits(out, date.day);
}

char* write_clock(char* out, Seconds clock) {
  const auto seconds = static_cast<unsigned>(clock);
  out = write_two_digits(out, seconds / 3600 % 100);
  *out++ = ':';
  out = write_two_digits(out, seconds / 60 % 60);
  *out++ = ':';
  return write_two_digits(out, seconds % 60);
}

std::string format_date(Day day) {
  char text[10];
  return {text, write_date(text, day)};
}

std::string format_time(Seconds time) {
  return format_date(day_of(time)) + ' ' + format_clock(time_of_day(time));
}

std::string format_clock(Seconds clock) {
  char text[8];
  return {text, write_clock(text, clock)};
}

std::string format_minute(Seconds clock) { return format_clock(clock).substr(0, 5); }

}  // namespace fareflow
