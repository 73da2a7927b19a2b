#include "output/filter.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "input/parse_time.hpp"
#include "input/usual_time.hpp"
#include "output/cells.hpp"

namespace fareflow::output {
namespace {

constexpr std::size_t kDateLength = std::size("YYYY-MM-DD") - 1;

Day read_day(const char* option, const std::string& text, Day otherwise) {
  if (text.empty()) return otherwise;
  const Seconds time = text.size() == kDateLength ? input::parse_usual_time(text) : kNoTime;
  if (time == kNoTime) throw InputError(fmt::format("{} {}: write a date as YYYY-MM-DD", option, text));
  return day_of(time);
}

}  // namespace

DayRange RowChoice::days() const {
  const DayRange range{read_day("--from", from, new_year(kFirstYear)),
                       read_day("--to", to, new_year(kLastYear + 1) - 1)};
  if (range.size() == 0) throw InputError("--from lies after --to");
  return range;
}

Filter::Filter(const store::TableSchema& table, const RowChoice& choice) {
  for (const std::string& text : choice.where) add_condition(table, text);
  if (!choice.from.empty() || !choice.to.empty()) add_dates(table, choice.days());
}

void Filter::add_condition(const store::TableSchema& table, const std::string& text) {
  constexpr std::string_view kSigns[] = {"=", "!=", "<=", ">=", "<", ">"};  // as Relation
  const std::size_t at = std::min(text.find_first_of("=!<>"), text.size());
  const auto* const sign = std::ranges::find_if(
      kSigns, [&](std::string_view each) { return std::string_view(text).substr(at).starts_with(each); });
  if (sign == std::end(kSigns)) {
    throw InputError(
        "--where " + text +
        ": write a column, one of = != < <= > >=, and a value. The shell needs quotes around < and >");
  }
  const std::size_t column = column_of(table, trim(text.substr(0, at)));
  const auto relation = static_cast<Relation>(sign - kSigns);
  Operand operand =
      read_operand(table.columns[column], normalise(text.substr(at + sign->size())), relation > kUnequal);

  const auto same = std::ranges::find_if(conditions_, [&](const Condition& earlier) {
    return relation == kEqual && earlier.relation == kEqual && earlier.column == column;
  });
  Condition& condition = same != conditions_.end() ? *same : conditions_.emplace_back(column, relation);
  condition.any_of.push_back(std::move(operand));
}

Filter::Operand Filter::read_operand(const store::ColumnSchema& column, std::string word, bool ordered) {
  using enum store::Type;
  const auto refuse = [&](std::string_view cure) {
    throw InputError(fmt::format("--where: column {} cannot hold '{}': {}", column.name, word, cure));
  };
  if (ordered && (word.empty() || column.type == flags)) refuse("compare it by = or !=");
  if (word.empty()) return {};

  double first = 0;
  double length = 0;
  if ((column.type == name && !ordered) || column.type == flags) {
    const auto found = std::ranges::find(column.names, word);
    if (found == column.names.end()) refuse("the nearest is '" + nearest(word, column.names) + "'");
    first = static_cast<double>(found - column.names.begin());
  } else if (column.type == time || column.type == date) {
    const Seconds start = input::parse_usual_time(word.size() == kDateLength + 6 ? word + ":00" : word);
    if (start == kNoTime) refuse("write YYYY-MM-DD or YYYY-MM-DD HH:MM:SS");
    first = static_cast<double>(column.type == date ? day_of(start) : start);
    length = column.type == time && word.size() == kDateLength ? kDay - 1 : 0;
  } else if (column.type == clock) {
    const std::optional<Seconds> seconds = input::parse_clock(word);
    if (!seconds) refuse("write HH:MM");
    first = static_cast<double>(*seconds);
  } else if (is_number(column.type)) {
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), first);
    if (error != std::errc{} || end != word.data() + word.size() || std::isnan(first))
      refuse("write a number");
    if (column.type == fraction) first = static_cast<float>(first);  // as it was stored
  }
  return {std::move(word), first, first + length};
}

void Filter::add_dates(const store::TableSchema& table, DayRange days) {
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    if (table.columns[column].type == store::Type::time) date_columns_.push_back(column);
  }
  if (const auto date = find_column(table, "date")) {
    date_columns_ = {*date};
    first_date_ = days.first;
    last_date_ = days.last;
  } else if (!date_columns_.empty()) {
    first_date_ = start_of(days.first);
    last_date_ = start_of(days.last + 1) - 1;
    leg_column_ = find_column(table, "leg");
  } else if (const auto year = find_column(table, "year")) {
    date_columns_ = {*year};
    first_date_ = year_of(days.first);
    last_date_ = year_of(days.last);
    widens_to_years_ = year_of(days.first - 1) == first_date_ || year_of(days.last + 1) == last_date_;
  } else {
    throw InputError("table " + table.name +
                     " has no dates to choose by. To limit it to some days, run the job with a `period`");
  }
}

std::partial_ordering Filter::compare(const store::Batch& batch, std::size_t row, std::size_t column,
                                      const Operand& operand) {
  using Order = std::partial_ordering;
  const store::Type type = batch.schema->columns[column].type;
  const Value value = batch.value(row, column);
  const bool unknown =
      is_text(type) ? batch.text(row, column).empty() : value == (type == store::Type::flags ? 0 : kMissing);
  if (unknown || operand.text.empty())
    return unknown && operand.text.empty() ? Order::equivalent : Order::unordered;
  if (is_text(type)) return batch.text(row, column) <=> operand.text;
  if (type == store::Type::flags)
    return (value >> static_cast<int>(operand.first) & 1) != 0 ? Order::equivalent : Order::unordered;
  const double number = number_in(batch, row, column);
  return number <=> std::clamp(number, operand.first, operand.last);
}

Value Filter::date_in(const store::Batch& batch, std::size_t row) const {
  Value date = kMissing;
  for (const std::size_t column : date_columns_) date = date == kMissing ? batch.value(row, column) : date;
  return date;
}

bool Filter::keeps(const store::Batch& batch, std::size_t row) const {
  if (!date_columns_.empty()) {
    Value date = date_in(batch, row);
    // A gap goes with the ticket before it, or at a ring's start with the one after it.
    if (date == kMissing && leg_column_)
      date = date_in(batch, batch.value(row, *leg_column_) > 1 ? row - 1 : row + 1);
    if (date < first_date_ || date > last_date_) return false;
  }
  return std::ranges::all_of(conditions_, [&](const Condition& condition) {
    return std::ranges::any_of(condition.any_of, [&](const Operand& operand) {
      const std::partial_ordering order = compare(batch, row, condition.column, operand);
      const bool holds[] = {order == 0, order != 0, order <= 0, order >= 0, (order < 0), (order > 0)};
      return holds[condition.relation];
    });
  });
}

}  // namespace fareflow::output
