#include "input/spelling.hpp"

#include <bit>

#include <fmt/format.h>

#include "core/error.hpp"

namespace fareflow::input {
namespace {

/// Which of two clues a file shows or, if neither, its layout's other files do: one, both or none.
std::uint32_t verdict(std::uint32_t in_file, std::uint32_t in_layout, std::uint32_t either) {
  return (in_file & either) != 0 ? in_file & either : in_layout & either;
}

}  // namespace

void Clues::merge(const Clues& other) {
  seen |= other.seen;
  point_zero |= other.point_zero;
  plain |= other.plain;
  either_date.keep_first(other.either_date);
  either_number.keep_first(other.either_number);
}

bool settle(const Layout& layout, const std::vector<Clues>& clues, std::vector<Spelling>& spellings) {
  std::uint32_t anywhere = 0;
  for (const Clues& file : clues) anywhere |= file.seen;

  bool again = false;
  for (std::size_t f = 0; f < clues.size(); ++f) {
    const Clues& file = clues[f];
    Spelling& spelling = spellings[f];
    const auto refuse = [&](const Example& example, std::string_view doubt, std::string_view key,
                            std::string_view values) {
      throw InputError(fmt::format("{} line {}: {} in '{}'. Set {}.{} to {}", layout.files[f].name,
                                   example.line, doubt, example.text, layout.setting, key, values));
    };

    if ((file.seen & kEitherDate) != 0) {
      const auto order = verdict(file.seen, anywhere, kDayFirst | kMonthFirst);
      if (order != kDayFirst && order != kMonthFirst) {
        refuse(file.either_date, "day and month could be either way round", "date_order", "dmy or mdy");
      }
      spelling.date_order = order == kDayFirst ? DateOrder::dmy : DateOrder::mdy;
      again |= order == kMonthFirst;
    }

    if ((file.seen & (kEitherNumber | kLikelyPoint)) != 0) {
      const auto mark = verdict(file.seen, anywhere, kDecimalPoint | kDecimalComma);
      if ((file.seen & kEitherNumber) != 0 && mark != kDecimalPoint && mark != kDecimalComma) {
        refuse(file.either_number, "the mark could begin decimals or group thousands", "decimal",
               "point or comma");
      }
      spelling.decimal = mark == kDecimalComma ? DecimalMark::comma : DecimalMark::point;
      again |= mark == kDecimalComma;
    }

    const std::uint32_t mixed = file.point_zero & file.plain;
    again |= (mixed & ~spelling.keeps_point_zero) != 0;
    spelling.keeps_point_zero |= mixed;

    if ((file.seen & kHourStamp) != 0 && (anywhere & kEpoch) != 0) again = spelling.epoch = true;

    const std::uint32_t clocks = anywhere & (kTwoDigitClock | kFourDigitClock | kSixDigitClock);
    if (std::popcount(clocks) > 1 && spelling.clock_digits == 0) {
      spelling.clock_digits = (clocks & kSixDigitClock) != 0 ? 6 : 4;
      again = true;
    }

    if ((anywhere & kTimedDate) != 0 && !spelling.timed_dates) again = spelling.timed_dates = true;

    spelling.fine_times = (file.seen & kFineTime) != 0;
    again |= spelling.fine_times && (file.seen & kHashedRest) != 0;
  }
  return again;
}

}  // namespace fareflow::input
