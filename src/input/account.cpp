#include "input/account.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"

namespace fareflow::input {
namespace {

/// A column that is mapped wrongly puts ids where a time belongs, and a log must hold none. So words of five
/// or more letters and digits are masked if they have a digit.
std::string without_ids(std::string text) {
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0; };
  for (auto end = text.begin(); end != text.end();) {
    const auto start = std::find_if(end, text.end(), in_word);
    end = std::find_if_not(start, text.end(), in_word);
    if (end - start >= 5 && std::any_of(start, end, [](char c) { return c >= '0' && c <= '9'; }))
      std::fill(start, end, '#');
  }
  return text;
}

}  // namespace

bool Account::has_clock() const {
  return std::ranges::any_of(clues, [](const auto& file) { return (file.second.seen & kNotMidnight) != 0; });
}

bool Account::has_dates_alone() const {
  return !has_clock() || std::ranges::any_of(clues, [](const auto& file) {
    return (file.second.seen & (kNotMidnight | kManyMidnights)) == kManyMidnights;
  });
}

void Account::merge(const Account& other) {
  read += other.read;
  rejected += other.rejected;
  emptied += other.emptied;
  passed_over += other.passed_over;
  for (const auto& [reason, rows] : other.ignored_for) ignore(reason, rows);
  for (const auto& [kind, cause] : other.causes) causes[kind].merge(cause);
  for (const auto& [kind, cause] : other.emptied_for) emptied_for[kind].merge(cause);
  for (const auto& [file, its_clues] : other.clues) clues[file].merge(its_clues);
  main_times.merge(other.main_times);
  all_times.merge(other.all_times);
  for (const auto& [date, records] : other.by_date) by_date[date].merge(records);
  if (other.held.rows > 0) held.merge(other.held);
  clock_step = std::gcd(clock_step, other.clock_step);
}

void Account::ignore(const std::string& reason, std::int64_t rows) {
  if (rows == 0) return;
  ignored += rows;
  ignored_for[reason] += rows;
}

Spellings first_spellings(const std::vector<Layout>& layouts) {
  Spellings spellings;
  for (const Layout& layout : layouts)
    spellings.emplace_back(layout.files.size(), Spelling{layout.date_order, layout.decimal});
  return spellings;
}

bool settle(const std::vector<Layout>& layouts, const Account& account, Spellings& spellings) {
  bool again = false;
  for (std::size_t layout = 0; layout < layouts.size(); ++layout) {
    std::vector<Clues> clues(layouts[layout].files.size());
    for (const auto& [file, its_clues] : account.clues) {
      if (std::cmp_equal(file.first, layout)) clues[file.second] = its_clues;
    }
    again |= settle(layouts[layout], clues, spellings[layout]);
  }
  return again;
}

void refuse_if_unusable(const InputSchema& schema, const std::vector<Layout>& layouts, const Account& account,
                        double max_rejected) {
  if (schema.records && account.read == 0) {
    throw InputError(
        fmt::format("{}: {} holds no rows below its header. Export it again, or name another file",
                    schema.name, layouts[0].files[0].name));
  }
  if (const auto& [rows, first] = account.held; rows > 0) {
    throw InputError(
        fmt::format("{} line {}: `previous` already holds {}, and {} rows may be copies. Set `held_records` "
                    "to `skip` if they are, or to `add` if they came late. "
                    "If the inputs have all of a day, list it under replace_days",
                    layouts[first.file.first].files[first.file.second].name, first.line, first.reason, rows));
  }
  // Many bad cells, even optional ones, are the sign of a wrong column or of words that are not mapped.
  const std::int64_t faulty = account.rejected + account.emptied;
  if (static_cast<double>(faulty) <= max_rejected * static_cast<double>(account.read)) return;

  std::vector<Account::Cause> causes;
  for (const auto* kinds : {&account.causes, &account.emptied_for}) {
    for (const auto& entry : *kinds) causes.push_back(entry.second);
  }
  std::ranges::stable_sort(causes, std::greater{}, &Account::Cause::rows);
  causes.resize(std::min<std::size_t>(causes.size(), 5));
  std::string message = fmt::format(
      "{}: {} of {} rows {}, and max_rejected allows a share of {}. The commonest reasons:\n", schema.name,
      faulty, account.read, account.emptied > 0 ? "cannot be read in full" : "were rejected", max_rejected);
  for (const auto& [rows, first] : causes) {
    message += fmt::format("  {} like {} line {}: {}\n", rows,
                           layouts[first.file.first].files[first.file.second].name, first.line,
                           without_ids(first.reason));
  }
  throw InputError(message + "Mend the rows or the input's settings, or raise max_rejected.");
}

}  // namespace fareflow::input
