#include "metro/days/ledger.hpp"

#include <utility>

#include "core/days.hpp"
#include "core/error.hpp"

namespace fareflow::metro {

void DayLedger::refuse_count() {
  throw InputError(
      "a station or a line has over two billion passengers in a day: check the column of counts");
}

std::vector<DayLedger::Count>& DayLedger::make_row(Day day, std::size_t row, std::size_t width) {
  if (sheets_.empty()) first_ = day;
  if (day < first_) sheets_.insert(sheets_.begin(), std::exchange(first_, day) - day, {});
  if (day - first_ >= std::ssize(sheets_)) sheets_.resize(day - first_ + 1);
  Sheet& sheet = sheets_[day - first_];
  if (row >= sheet.size()) sheet.resize(row + 1);
  sheet[row].resize(width);
  return sheet[row];
}

std::span<const DayLedger::Count> DayLedger::find(Day day, std::size_t row) const {
  const auto place = static_cast<std::size_t>(day - first_);
  if (place >= sheets_.size() || row >= sheets_[place].size()) return {};
  return sheets_[place][row];
}

std::vector<Day> DayLedger::days() const {
  std::vector<Day> days;
  for (Day i = 0; i < std::ssize(sheets_); ++i) {
    if (!sheets_[i].empty()) days.push_back(first_ + i);
  }
  return days;
}

double DayLedger::total(Day day) const {
  const auto place = static_cast<std::size_t>(day - first_);
  double sum = 0;
  for (std::size_t i = 0; place < sheets_.size() && i < sheets_[place].size(); ++i) {
    for (const Count count : sheets_[place][i]) sum += count;
  }
  return sum;
}

void DayLedger::add(DayLedger other) {
  for (const Day day : other.days()) {
    Sheet sheet = std::move(other.sheets_[day - other.first_]);
    for (std::size_t i = 0; i < sheet.size(); ++i) {
      if (sheet[i].empty()) continue;
      const std::span<Count> own = row(day, i, sheet[i].size());
      for (std::size_t j = 0; j < own.size(); ++j) add(own[j], sheet[i][j]);
    }
  }
}

void DayLedger::drop(Day day) {
  if (static_cast<std::size_t>(day - first_) < sheets_.size()) sheets_[day - first_].clear();
}

void DayLedger::recode_rows(std::span<const Station> codes) {
  for (Sheet& sheet : sheets_) {
    if (sheet.empty()) continue;
    Sheet old = std::exchange(sheet, Sheet(index(codes[sheet.size() - 1]) + 1));
    for (std::size_t i = 0; i < old.size(); ++i) sheet[index(codes[i])] = std::move(old[i]);
  }
}

void DayLedger::recode_columns(std::span<const Station> codes, std::size_t stations) {
  for (Sheet& sheet : sheets_) {
    for (std::vector<Count>& counts : sheet) {
      if (counts.empty()) continue;
      const std::vector<Count> old = std::exchange(counts, std::vector<Count>(stations));
      for (std::size_t i = 0; i < old.size(); ++i) counts[index(codes[i])] = old[i];
    }
  }
}

std::vector<Day> DayLedger::full_days() const {
  std::map<Day, double> totals;
  for (const Day day : days()) totals[day] = total(day);
  return fareflow::full_days(totals);
}

}  // namespace fareflow::metro
