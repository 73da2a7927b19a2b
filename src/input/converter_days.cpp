// The Converter's third part: the days on which the rows fall.
#include <algorithm>
#include <numeric>
#include <utility>

#include "core/hash.hpp"
#include "input/converter.hpp"

namespace fareflow::input {

std::uint16_t Converter::id_hash(std::size_t row) const {
  const Rows& rows = harvest_.rows;
  return schema_.space == Space::counts
             ? 0
             : static_cast<std::uint16_t>(hash_bytes(rows.texts[rows.values[0][row]]));
}

std::int64_t Converter::drop_held_rows() {
  const Layout& layout = context_.layout;
  if (!layout.held || layout.overlap == Overlap::add) return 0;
  const Value* times = values_of(schema_.find(schema_.space == Space::counts ? Kind::date : Kind::time));
  const Column mode = harvest_.rows.optional("mode"), action = harvest_.rows.optional("action");
  std::int64_t dropped = 0;
  for (std::size_t row = 0; row < block_->size(); ++row) {
    if (fates_[row] != Fate::kept) continue;
    const auto held = layout.held->find({day_of(times[row]), mode_of_row(mode, action, first_row_ + row)});
    if (held == layout.held->end() || !held->second.may_hold(times[row], id_hash(first_row_ + row))) continue;
    if (layout.overlap == Overlap::skip) {
      fates_[row] = Fate::dropped;
      ++dropped;
    } else {
      // No error yet: the file's later rows may show that its dates are to be read otherwise.
      harvest_.account.held.merge(
          {1, {file_, block_->first_line + block_->line(row), format_date(day_of(times[row]))}});
    }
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
  if (schema_.records) note_dates(times, range);
}

void Converter::note_dates(std::span<const Value> times, TimeRange range) {
  const Rows& rows = harvest_.rows;
  const Column mode = rows.optional("mode"), action = rows.optional("action");
  std::vector<const Value*> counts;
  for (std::size_t role = 0; role < rows.values.size(); ++role) {
    if (schema_.roles[role].kind == Kind::count) counts.push_back(rows.values[role].data());
  }
  const Day first = day_of(range.first);
  dates_.assign((day_of(range.last) - first + 1) * kModes, nullptr);
  for (std::size_t row = first_row_; const Value time : times) {
    const Day date = day_of(time);
    const Mode its_mode = mode_of_row(mode, action, row);
    DateRecords*& records = dates_[(date - first) * kModes + index(its_mode)];
    if (records == nullptr) records = &harvest_.account.by_date[{date, its_mode}];
    double size = counts.empty() ? 1 : 0;
    for (const Value* count : counts) size += static_cast<double>(count[row]);
    records->add(time, size);
    if (!records->many) records->add_one_of_few(time, id_hash(row));
    ++row;
  }
}

}  // namespace fareflow::input
