// The Converter's second half: which rows stay, and the account of those that do not.
#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "input/converter.hpp"
#include "input/parse_time.hpp"

namespace fareflow::input {
namespace {

bool begins_a_total(std::string_view cell) {
  const std::string text = fold(cell);
  constexpr std::string_view kWords[] = {"total", "grand total", "subtotal", "sum",
                                         "合计",  "总计",        "小计",     "共计"};
  return std::ranges::any_of(kWords, [&](std::string_view word) {
    const std::string_view after = text.starts_with(word) ? std::string_view(text).substr(word.size()) : "no";
    return after.empty() || after == "s" || after.starts_with(' ') || after.starts_with(':');
  });
}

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
    for (std::size_t row = 0; row < count; ++row) {
      if (is_doubtful(row)) [[unlikely]]
        fates[row] = Fate::doubtful;
    }
  };
  for (int role = 0; role < std::ssize(schema_.roles); ++role) {
    if (!binding_.roles[role].given()) continue;
    const Value* values = values_of(role);
    // A repeated header fails to be a record by its date. In other inputs it is found by comparing.
    if (!schema_.records) {
      const auto& columns = binding_.roles[role].columns;
      if (columns.size() == 1 && columns[0] == binding_.used.back() && !binding_.header.empty() &&
          !cells_[role].empty()) {
        doubt([&](std::size_t row) { return cells_[role][row] == binding_.header[columns[0]]; });
      }
    }
    const Value also = schema_.roles[role].need == Need::value ? kMissing : kUnreadable;
    doubt([=](std::size_t row) { return values[row] == kUnreadable || values[row] == also; });
    if (role == action_)
      doubt([=, ignore = ignored_action()](std::size_t row) { return values[row] == ignore; });
  }

  std::size_t dropped = 0;
  for (auto fate = fates_.begin(); (fate = std::find(fate, fates_.end(), Fate::doubtful)) != fates_.end();
       ++fate) {
    settle_doubtful(fate - fates_.begin());
    if (*fate == Fate::dropped) ++dropped;
  }
  for (const BrokenRow& row : block_->broken) settle_broken(row);
  harvest_.account.read += static_cast<std::int64_t>(count - dropped);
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

void Converter::settle_doubtful(std::size_t row) {
  fates_[row] = Fate::dropped;
  int faulty = -1;
  for (int role = 0; role < std::ssize(schema_.roles) && faulty < 0; ++role) {
    const Value value = binding_.roles[role].given() ? values_of(role)[row] : 0;
    if (value == kUnreadable || (value == kMissing && schema_.roles[role].need == Need::value)) faulty = role;
  }
  const bool ignored = action_ >= 0 && values_of(action_)[row] == ignored_action();
  if (faulty >= 0 || !ignored) {
    std::vector<std::string> cells(binding_.width);
    for (int column = 0; column < binding_.width; ++column) cells[column] = block_->cells(column)[row];
    if (passes_over(cells, faulty >= 0)) return;
  }

  if (ignored) {
    ++harvest_.account.read;
    ++harvest_.account.ignored;
  } else if (faulty < 0) {
    fates_[row] = Fate::kept;
  } else if (const std::string& role = schema_.roles[faulty].name; values_of(faulty)[row] == kMissing) {
    reject(block_->line(row), role + " is missing", role + " is missing");
  } else {
    const std::string complaint = readers_[faulty].complaint();
    const std::string shown =
        cells_[faulty].empty() ? "" : fmt::format("'{}' ", excerpt(cells_[faulty][row]));
    reject(block_->line(row), role + " " + complaint, fmt::format("{} {}{}", role, shown, complaint));
  }
}

void Converter::settle_broken(const BrokenRow& row) {
  if (passes_over(row.cells, true)) return;
  const std::string spread =
      row.lines > 1 ? fmt::format(", over {} lines: is a quote not closed?", row.lines) : "";
  reject(row.line, "the row has more or fewer fields than the others",
         fmt::format("the row has {} fields, not {}{}", row.cells.size(), binding_.width, spread));
}

bool Converter::passes_over(const std::vector<std::string>& cells, bool faulty) {
  const auto first =
      std::ranges::find_if(cells, [](const std::string& cell) { return !normalise(cell).empty(); });
  if (first == cells.end()) return true;
  const auto repeats_header = [&](int column) {
    return column < std::ssize(cells) && header_key(cells[column]) == header_key(binding_.header[column]);
  };
  // A damaged record of somebody called "Total" still shows its date.
  const auto is_time = [](const std::string& cell) { return parse_usual_time(cell) != kNoTime; };
  const bool no_record = (!binding_.header.empty() && std::ranges::all_of(binding_.used, repeats_header)) ||
                         (faulty && begins_a_total(*first) && std::ranges::none_of(cells, is_time));
  if (no_record) ++harvest_.account.passed_over;
  return no_record;
}

void Converter::reject(std::int64_t line, const std::string& cause, std::string reason) {
  ++harvest_.account.read;
  ++harvest_.account.rejected;
  harvest_.rejects.push_back({file_, block_->first_line + line, std::move(reason)});
  harvest_.account.causes[cause].merge({1, harvest_.rejects.back()});
}

}  // namespace fareflow::input
