// The Converter's second part: which rows stay, and the account of those that do not.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "input/converter.hpp"
#include "input/parse_number.hpp"
#include "input/usual_time.hpp"
#include "input/words.hpp"

namespace fareflow::input {
namespace {

/// The line that a database's client draws under a header, Markdown's fence, or the mark with which DOS ends
/// a file.
bool is_rule(const std::string& cell) { return cell.find_first_not_of("-=+` \x1A") == std::string::npos; }

/// At most 60 bytes of it, cut between characters.
std::string excerpt(std::string_view cell) {
  std::size_t size = std::min<std::size_t>(cell.size(), 60);
  while (size < cell.size() && size > 0 && (cell[size] & 0xC0) == 0x80) --size;
  return fmt::format("{}{}", trim(cell.substr(0, size)), size < cell.size() ? "..." : "");
}

}  // namespace

void Converter::sift() {
  Rows& rows = harvest_.rows;
  const std::size_t count = block_->size();
  fates_.assign(count, Fate::kept);
  const auto doubt = [&](auto is_doubtful) {
    Fate* fates = fates_.data();
#pragma GCC unroll 4
    for (std::size_t row = 0; row < count; ++row) {
      if (is_doubtful(row)) [[unlikely]]
        fates[row] = Fate::doubtful;
    }
  };
  for (int role = 0; role < std::ssize(schema_.roles); ++role) {
    if (!binding_.roles[role].given()) continue;
    const Value* values = values_of(role);
    static_assert(kMissing == kUnreadable - 1 && kMissing == INT64_MIN);
    if (schema_.roles[role].need == Need::value) {
      doubt([=](std::size_t row) { return values[row] <= kUnreadable; });
    } else {
      doubt([=](std::size_t row) { return values[row] == kUnreadable; });
    }
  }
  std::int64_t ignored = 0;
  if (action_ >= 0) {
    const Value* actions = values_of(action_);
    const Value ignore = ignored_action();
    for (std::size_t row = 0; row < count; ++row) {
      if (actions[row] != ignore || fates_[row] != Fate::kept) continue;
      fates_[row] = Fate::dropped;
      ++ignored;
    }
  }

  // A repeated header or a total fails to be a record by its date. In other inputs they are found by
  // comparing.
  if (!schema_.records && !binding_.header.empty() && !binding_.used.empty()) {
    const Cells cells = block_->cells(binding_.used.front());
    for (const std::string& name : binding_.header) {
      if (!name.empty())
        doubt([&](std::size_t row) { return cells[row].ends_with(name); });  // after any mark
    }
    if (schema_.space != Space::counts) doubt([&](std::size_t row) { return names_a_total(cells[row]); });
  }

  auto dropped = static_cast<std::size_t>(ignored);
  for (auto fate = fates_.begin(); (fate = std::find(fate, fates_.end(), Fate::doubtful)) != fates_.end();
       ++fate) {
    if (settle_doubtful(fate - fates_.begin())) ++ignored;
    if (*fate == Fate::dropped) ++dropped;
  }
  for (const BrokenRow& row : block_->broken) settle_broken(row);
  harvest_.account.read += static_cast<std::int64_t>(count - dropped) + ignored;
  harvest_.account.ignore("its action is `ignore`", ignored);
  const std::int64_t held = drop_held_rows();
  harvest_.account.ignore("the earlier results hold that time", held);
  dropped += held;
  if (dropped == 0) return;

  rows.size -= dropped;
  for (std::vector<Value>& column : rows.values) {
    if (column.empty()) continue;
    Value* kept = column.data() + first_row_;
    for (std::size_t row = 0; row < count; ++row) {
      if (fates_[row] != Fate::dropped) *kept++ = column[first_row_ + row];
    }
    column.resize(rows.size);
  }
}

Value Converter::ignored_action() const { return std::ssize(schema_.roles[action_].choices) - 1; }

bool Converter::settle_doubtful(std::size_t row) {
  fates_[row] = Fate::dropped;
  bool faulty = false;
  int fatal = -1;
  for (int role = 0; role < std::ssize(schema_.roles) && fatal < 0; ++role) {
    const Value value = binding_.roles[role].given() ? values_of(role)[row] : 0;
    const bool needed = schema_.roles[role].need == Need::value;
    if (value != kUnreadable && !(value == kMissing && needed)) continue;
    faulty = true;
    if (needed || schema_.roles[role].decisive) fatal = role;
  }
  const bool ignored = action_ >= 0 && values_of(action_)[row] == ignored_action();
  if (binding_.shape != Shape::matrix) {
    std::vector<std::string> cells(binding_.width);
    for (int column = 0; column < binding_.width; ++column) cells[column] = block_->cells(column)[row];
    if (passes_over(cells, block_->line(row), faulty)) return false;
  }
  if (ignored) return true;
  // Among millions of taps, one wild position is only a bad cell.
  if (faulty && !schema_.records) refuse_swapped_position(row);

  if (fatal < 0) {
    fates_[row] = Fate::kept;
    if (faulty) empty_cells(row);
  } else if (const std::string& role = schema_.roles[fatal].name; values_of(fatal)[row] == kMissing) {
    reject(block_->line(row), role + " is missing", role + " is missing");
  } else {
    auto [cause, reason] = complaints(fatal, row);
    reject(block_->line(row), cause, std::move(reason));
  }
  return false;
}

void Converter::refuse_swapped_position(std::size_t row) {
  for (int role = 0; role < std::ssize(schema_.roles); ++role) {
    if (schema_.roles[role].kind != Kind::latitude || !binding_.roles[role].given() ||
        values_of(role)[row] != kUnreadable)
      continue;
    std::uint32_t clues = 0;
    const auto degrees =
        parse_number(normalise(text_of(role, row)), Expect::no_thousands, context_.spelling.decimal, clues);
    if (!degrees || std::abs(*degrees) > 180) continue;
    throw InputError(fmt::format(
        "{} line {}: {} is no latitude. Are latitude and longitude swapped? Name their columns in {}.columns",
        context_.file.name, block_->first_line + block_->line(row), *degrees, context_.layout.setting));
  }
}

void Converter::empty_cells(std::size_t row) {
  Account& account = harvest_.account;
  ++account.emptied;
  for (int role = 0; role < std::ssize(schema_.roles); ++role) {
    if (!binding_.roles[role].given() || values_of(role)[row] != kUnreadable) continue;
    auto [cause, reason] = complaints(role, row);
    account.emptied_for[cause].merge({1, {file_, block_->first_line + block_->line(row), std::move(reason)}});
    values_of(role)[row] = kMissing;
    // Half a position is none. In every schema, a latitude is followed by its longitude.
    if (const Kind kind = schema_.roles[role].kind; is_degrees(kind))
      values_of(kind == Kind::latitude ? role + 1 : role - 1)[row] = kMissing;
  }
}

std::pair<std::string, std::string> Converter::complaints(int role, std::size_t row) {
  const std::string& name = schema_.roles[role].name;
  const std::string text = text_of(role, row), complaint = readers_[role].complaint(text);
  return {name + " " + complaint, fmt::format("{} '{}' {}", name, excerpt(text), complaint)};
}

std::string Converter::text_of(int role, std::size_t row) {
  const RoleSource& source = binding_.roles[role];
  const Value action =
      source.when.empty() || role == action_ ? -1 : std::max<Value>(values_of(action_)[row], -1);
  const auto other = source.when.find(static_cast<int>(action));
  if (other == source.when.end() && source.constant) return *source.constant;
  std::string text;
  for (const int column : other == source.when.end() ? source.columns : other->second)
    text.append(block_->cells(column)[row]).push_back(' ');
  return text;
}

void Converter::settle_broken(const BrokenRow& row) {
  if (!row.reason.empty()) {
    reject(row.line, row.reason, row.reason);
  } else if (passes_over(row.cells, row.line, true)) {
    return;
  } else {
    const std::string spread =
        row.lines > 1 ? fmt::format(", over {} lines: is a quote not closed?", row.lines) : "";
    reject(row.line, "the row has more or fewer fields than the others",
           fmt::format("the row has {} fields, not {}{}", row.cells.size(), binding_.width, spread));
  }
  for (std::int64_t below = 1; below < row.records; ++below) {
    reject(row.line + below, "the row lies within a stray quote",
           fmt::format("the row lies within a quote that opens on line {}", block_->first_line + row.line));
  }
}

bool Converter::passes_over(const std::vector<std::string>& cells, std::int64_t line, bool faulty) {
  const auto first =
      std::ranges::find_if(cells, [](const std::string& cell) { return !normalise(cell).empty(); });
  if (first == cells.end()) return true;
  // A damaged record of somebody called "Total" still shows its date.
  const auto is_time = [](const std::string& cell) { return parse_usual_time(cell) != kNoTime; };
  const auto is_subtotal = [&](int column) {
    return column < std::ssize(cells) && names_a_total(cells[column]);
  };
  // A stop may be called "Total", but then its row has no gaps.
  const auto is_gap = [&](int column) { return column < std::ssize(cells) && trim(cells[column]).empty(); };
  const bool no_record =
      repeats_header(cells, line) ||
      (!schema_.records && schema_.name != "gtfs" && names_a_total(*first) &&
       std::ranges::any_of(binding_.used, is_gap)) ||
      (faulty && ((begins_a_total(*first) && std::ranges::none_of(cells, is_time)) ||
                  (schema_.space == Space::counts && std::ranges::any_of(binding_.used, is_subtotal)) ||
                  (*first != "-" && std::ranges::all_of(cells, is_rule))));
  if (no_record) ++harvest_.account.passed_over;
  return no_record;
}

bool Converter::repeats_header(const std::vector<std::string>& cells, std::int64_t line) const {
  if (binding_.header.empty() || binding_.used.empty()) return false;
  std::vector<std::string> keys;
  std::ranges::transform(cells, std::back_inserter(keys), header_key);
  bool moved = false;
  for (const int column : binding_.used) {
    const std::string name = header_key(binding_.header[column]);
    if (std::ranges::count(keys, name) == 0) return false;
    moved |= column >= std::ssize(keys) || keys[column] != name;
  }
  if (!moved) return true;
  throw InputError(fmt::format(
      "{} line {}: a second header has the columns in another order. Give the parts as files of their own",
      context_.file.name, block_->first_line + line));
}

void Converter::reject(std::int64_t line, const std::string& cause, std::string reason) {
  ++harvest_.account.read;
  harvest_.reject(file_, block_->first_line + line, cause, std::move(reason));
}

}  // namespace fareflow::input
