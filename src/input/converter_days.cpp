// The Converter's third part: the days on which the rows fall.
#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "input/converter.hpp"

namespace fareflow::input {

std::int64_t Converter::drop_held_rows() {
  const Layout& layout = context_.layout;
  if (!layout.held || layout.overlap == Overlap::add) return 0;
  const bool counts = schema_.space == Space::counts;
  const Value* times = values_of(schema_.find(counts ? Kind::date : Kind::time));
  const Column mode = harvest_.rows.optional("mode"), action = harvest_.rows.optional("action");
  std::int64_t dropped = 0;
  for (std::size_t row = 0; row < block_->size(); ++row) {
    if (fates_[row] != Fate::kept) continue;
    const Seconds time = times[row] + (counts ? kDay / 2 : 0);  // a count stands for its whole day
    const TimeRange held = layout.held->around(time, mode_of_row(mode, action, first_row_ + row));
    if (!held.contains(time)) continue;
    if (layout.overlap == Overlap::refuse) {
      throw InputError(fmt::format(
          "{} line {}: `previous` already holds {}, from {} to {}. Set `held_records` to `skip` if such rows "
          "are copies, or to `add` if they came late. If the inputs have all of that day, list it under "
          "replace_days",
          context_.file.name, block_->first_line + block_->line(row),
          format_date(day_of(time - layout.held->day_start)), format_minute(time_of_day(held.first)),
          format_minute(time_of_day(held.last))));
    }
    fates_[row] = Fate::dropped;
    ++dropped;
  }
  return dropped;
}

void Converter::note_times() {
  Account& account = harvest_.account;
  bool main = true;
  for (std::size_t role = 0; role < schema_.roles.size(); ++role) {
    const Kind kind = schema_.roles[role].kind;
    if (kind != Kind::time && kind != Kind::date && kind != Kind::clock) continue;
    const std::vector<Value>& column = harvest_.rows.values[role];
    const auto times = std::span(column).subspan(std::min(first_row_, column.size()));
    TimeRange range;
    for (const Value time : times) {
      if (time == kMissing) continue;
      range.merge({time, time});
      if (kind == Kind::clock) account.clock_step = std::gcd(account.clock_step, time);
    }
    if (kind == Kind::clock) continue;
    account.all_times.merge(range);
    if (std::exchange(main, false) && !range.empty()) note_main_times(times, range);
  }
}

void Converter::note_main_times(std::span<const Value> times, TimeRange range) {
  constexpr std::size_t kBeyondChance = 10;
  harvest_.account.main_times.merge(range);
  if (std::ranges::any_of(times, [](Value time) { return time != kMissing && time % kDay != 0; })) {
    context_.clues.seen |= kNotMidnight;
  } else if (times.size() >= kBeyondChance) {
    context_.clues.seen |= kManyMidnights;
  }
  if (!schema_.records) return;

  const Day first_day = day_of(range.first - context_.layout.day_start);
  const Seconds start = start_of(first_day) + context_.layout.day_start;
  const Column mode = harvest_.rows.optional("mode"), action = harvest_.rows.optional("action");
  const auto cell_of = [start](Seconds time, Mode its_mode) {
    return static_cast<std::size_t>(time - start) / kDay * kModes + index(its_mode);
  };
  days_.assign(cell_of(range.last, Mode::metro) + kModes, {});
  for (std::size_t row = first_row_; const Value time : times)
    days_[cell_of(time, mode_of_row(mode, action, row++))].merge({1, {time, time}});
  for (std::size_t cell = 0; cell < days_.size(); ++cell) {
    if (days_[cell].rows == 0) continue;
    harvest_.account.by_day[{first_day + cell / kModes, static_cast<Mode>(cell % kModes)}].merge(days_[cell]);
  }
}

}  // namespace fareflow::input
