#include "input/binding.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "input/matrix.hpp"
#include "input/parse_time.hpp"
#include "input/tides.hpp"
#include "input/words.hpp"

namespace fareflow::input {
namespace {

std::size_t filled_width(const std::vector<std::string>& row) {
  std::size_t width = row.size();
  while (width > 0 && trim(row[width - 1]).empty()) --width;
  return width;
}

bool is_time(const std::string& cell) {
  // A plain number may as well be a station's.
  const ParsedTime time = parse_time(fold(cell), {});
  return (time.clock != kNoTime || time.needs_order) &&
         (cell.size() >= 8 || cell.find('/') != std::string::npos);
}

/// `Fare (CNY)` as `fare`. A time in UTC is not the time that its plain name promises.
std::string without_unit(const std::string& key) {
  const bool has_unit = (key.ends_with(')') || key.ends_with(']')) && key.find("utc") == std::string::npos &&
                        key.find("gmt") == std::string::npos;
  return has_unit ? key.substr(0, key.find_last_of("([")) : key;
}

/// Tries the first of some rows as the header.
class Binder {
 public:
  Binder(std::span<const std::vector<std::string>> rows, const InputSchema& schema, const Layout& layout)
      : row_(rows.front()), below_(rows.subspan(1)), schema_(schema), layout_(layout) {
    if (layout.header) std::ranges::transform(row_, std::back_inserter(keys_), header_key);
    std::ranges::transform(keys_, std::back_inserter(bare_keys_), without_unit);
  }

  Heading bind() {
    Binding& binding = heading_.binding;
    if (layout_.header) binding.header = row_;
    binding.width = static_cast<int>(row_.size());
    binding.roles.resize(schema_.roles.size());
    bind_as_told();
    if (is_tides(schema_, keys_)) bind_tides(binding, keys_, schema_, layout_);
    for (std::size_t role = 0; role < schema_.roles.size(); ++role)
      bind_by_name(schema_.roles[role], binding.roles[role]);
    bind_matrix(binding, below_, schema_, layout_);
    if (binding.shape != Shape::plain) heading_.score += 2;
    check_needs();
    for (int column = 0; column < binding.width; ++column)
      (binding.has_role(column) ? binding.used : binding.unused).push_back(column);
    return std::move(heading_);
  }

 private:
  void bind_as_told() {
    std::vector<RoleSource>& roles = heading_.binding.roles;
    for (const auto& [role, names] : layout_.columns)
      roles[schema_.find(role)].columns = resolve(role, names);
    for (const auto& [role, value] : layout_.constants) roles[schema_.find(role)].constant = value;
    for (const auto& [action, columns] : layout_.when) {
      const auto& actions = schema_.roles[schema_.find("action")].choices;
      const auto place = static_cast<int>(std::ranges::find(actions, action) - actions.begin());
      for (const auto& [role, names] : columns) roles[schema_.find(role)].when[place] = resolve(role, names);
    }
  }

  void bind_by_name(const Role& role, RoleSource& source) {
    if (layout_.columns.contains(role.name) || source.constant || !source.columns.empty() ||
        role.kind == Kind::rest)
      return;
    std::optional<int> column = find(role.name);
    for (auto other = role.headers.begin(); !column && other != role.headers.end(); ++other)
      column = find(*other);
    // A column that the job gives to another role does not also serve the role that it is named after.
    if (column && (role.need != Need::nothing || !heading_.binding.has_role(*column, false)))
      source.columns = {*column};
  }

  void check_needs() {
    const auto given = [&](const std::string& role) {
      return heading_.binding.roles[schema_.find(role)].given();
    };
    for (const Role& role : schema_.roles) {
      if (role.need != Need::nothing && !given(role.name)) complain_of_missing(role.name, role.name);
    }
    if (!schema_.either.empty() && std::ranges::none_of(schema_.either, given))
      complain_of_missing(fmt::to_string(fmt::join(schema_.either, "' or '")), schema_.either[0]);
    // Positions fit any row, and the first record would be lost as a header.
    heading_.is_record =
        layout_.header && heading_.score == 0 && schema_.records && std::ranges::any_of(row_, is_time);
    if (heading_.is_record)
      complain(fmt::format("this is a record, not a header. Set {}.header to false", layout_.setting));
  }

  void complain(std::string problem) {
    if (heading_.problem.empty()) heading_.problem = std::move(problem);
  }

  void complain_of_missing(const std::string& name, const std::string& role) {
    const std::string cure = fmt::format("{}.columns.{}", layout_.setting, role);
    if (!layout_.header) {
      return complain(fmt::format("no column for {}: its rows have {} columns. Set {} to a position from 1",
                                  role, row_.size(), cure));
    }
    // A row that matches no role may be a record, whose ids do not belong in a log.
    const bool is_header = heading_.score > 0 || std::ranges::none_of(row_, [](const std::string& cell) {
                             return cell.find_first_of("0123456789") != std::string::npos;
                           });
    complain(fmt::format(
        "no column '{}'{}. Name its column in {}, give its value under `constants`, or set `header: false` "
        "if "
        "the file has none. `fareflow init` writes a job for a file",
        name, is_header ? fmt::format(" among: {:.300}", fmt::to_string(fmt::join(row_, ", "))) : "", cure));
  }

  std::optional<int> find(const std::string& name) {
    const std::string key = header_key(name);
    const auto& keys = std::ranges::count(keys_, key) > 0 ? keys_ : bare_keys_;
    const auto found = std::ranges::find(keys, key);
    if (found == keys.end()) return std::nullopt;
    ++heading_.score;
    if (std::ranges::count(keys, key) > 1) {
      if (std::ranges::count(row_, name) == 1)
        return static_cast<int>(std::ranges::find(row_, name) - row_.begin());
      complain(fmt::format("two columns are named '{}'. Give the right one's position in {}.columns", name,
                           layout_.setting));
    }
    return static_cast<int>(found - keys.begin());
  }

  std::vector<int> resolve(const std::string& role, const std::vector<std::string>& names) {
    std::vector<int> columns;
    for (const std::string& name : names) {
      int position = 0;
      const bool numbered =
          std::from_chars(name.data(), name.data() + name.size(), position).ptr == name.data() + name.size();
      if (numbered && position >= 1 && position <= std::ssize(row_)) {
        columns.push_back(position - 1);
      } else if (const auto column = find(name)) {
        columns.push_back(*column);
      } else {
        complain_of_missing(name, role);
      }
    }
    return columns;
  }

  const std::vector<std::string>& row_;
  std::span<const std::vector<std::string>> below_;
  const InputSchema& schema_;
  const Layout& layout_;
  std::vector<std::string> keys_;
  std::vector<std::string> bare_keys_;
  Heading heading_;
};

/// The commonest number of cells in the rows from `first` on that are not blank.
std::size_t usual_width(const Grid& grid, std::size_t first) {
  std::map<std::size_t, int> rows;
  for (std::size_t row = first; row < grid.size(); ++row) {
    if (filled_width(grid[row]) > 0) ++rows[grid[row].size()];
  }
  const auto commonest =
      std::max_element(rows.rbegin(), rows.rend(), [](auto a, auto b) { return a.second < b.second; });
  return rows.empty() ? 0 : commonest->first;
}

/// The header or the records alone may end in delimiters.
void fit_width(Heading& heading, const Grid& grid) {
  Binding& binding = heading.binding;
  const std::size_t named = filled_width(grid[heading.row]);
  const std::size_t width = usual_width(grid, heading.first_record());
  const auto fits = [&](const auto& row) {
    return row.size() != width || filled_width(row) <= grid[heading.row].size();
  };
  if (width < named || (!binding.used.empty() && std::cmp_less_equal(width, binding.used.back())) ||
      !std::all_of(grid.begin() + heading.first_record(), grid.end(), fits)) {
    return;
  }
  binding.width = static_cast<int>(width);
  std::erase_if(binding.unused, [&](int column) { return column >= binding.width; });
}

}  // namespace

bool Binding::has_role(int column, bool also_by_action) const {
  const auto holds = [&](const std::vector<int>& columns) { return std::ranges::count(columns, column) > 0; };
  return holds(sources) || std::ranges::any_of(roles, [&](const RoleSource& source) {
           return holds(source.columns) ||
                  (also_by_action &&
                   std::ranges::any_of(source.when, [&](const auto& entry) { return holds(entry.second); }));
         });
}

Binding bind_names(const std::vector<std::string>& names, const InputFile& file, const InputSchema& schema,
                   const Layout& layout) {
  Layout named = layout;
  named.header = true;
  Heading heading = Binder({&names, 1}, schema, named).bind();
  if (!heading.problem.empty()) throw InputError(file.name + ": " + heading.problem);
  return std::move(heading.binding);
}

Heading find_heading(const Grid& grid, const InputSchema& schema, const Layout& layout) {
  constexpr std::size_t kUsable = 1'000'000;
  constexpr std::size_t kPerName = 10'000;
  const std::size_t width = usual_width(grid, 0);
  // Under a wrong separator, such as the bar within a path of stations, the rows are of many widths.
  const bool is_even = 2 * std::ranges::count(grid, width, &Grid::value_type::size) > std::ssize(grid);
  const std::size_t shape = std::min(width, kPerName / 2 - 1) + (is_even && width > 1 ? kPerName / 2 : 0);
  Heading best{.problem = "the file is empty"};
  for (std::size_t row = 0; row < grid.size() && !best.problem.empty(); ++row) {
    if (filled_width(grid[row]) == 0) continue;
    Heading heading = Binder(std::span(grid).subspan(row), schema, layout).bind();
    // Where positions alone say which column is which, only its shape tells a title from the table.
    if (heading.score == 0 && width > 1 && (grid[row].size() + 1 < width || filled_width(grid[row]) == 1))
      continue;
    // Below a record that was taken for the header, there is none.
    if (best.is_record && heading.score == 0) continue;
    heading.row = row;
    heading.score = (heading.problem.empty() ? kUsable : 0) + heading.score * kPerName + shape;
    if (heading.score > best.score) best = std::move(heading);
  }
  if (best.problem.empty()) fit_width(best, grid);
  return best;
}

}  // namespace fareflow::input
