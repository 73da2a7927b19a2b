#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "input/layout.hpp"
#include "input/schema.hpp"

namespace fareflow::input {

/// Where one role's values come from. With neither columns nor a constant, the file lacks the role.
struct RoleSource {
  std::vector<int> columns;
  std::optional<std::string> constant;
  std::map<int, std::vector<int>> when;  ///< other columns, by the action's place among its choices

  bool given() const { return !columns.empty() || constant || !when.empty(); }
};

enum class Shape { plain, tides, matrix };
/// Columns from here on are made from the file's own: see reshape.hpp.
inline constexpr int kFirstMadeColumn = 1 << 24;

/// Which column of one file holds which role.
struct Binding {
  std::vector<std::string> header;  ///< empty for a file without one
  int width = 0;
  std::vector<RoleSource> roles;
  std::vector<int> used;    ///< the columns that have a role
  std::vector<int> unused;  ///< and the others
  bool semicolons = false;  ///< between the cells, as where a comma begins decimals
  Shape shape = Shape::plain;
  std::vector<int> sources;  ///< of the made columns

  bool has_role(int column, bool also_by_action = true) const;
};

/// The first rows of a file, as text.
using Grid = std::vector<std::vector<std::string>>;
inline constexpr std::size_t kHeadRows = 50;

/// The best reading of a file's first rows.
struct Heading {
  Binding binding;
  std::size_t row = 0;    ///< of the header, or of the first record in a file without one
  std::string problem;    ///< empty if the binding is usable
  std::size_t score = 0;  ///< higher for a better reading, by which delimiters are compared

  bool is_record = false;  ///< the row that should be the header

  std::size_t first_record() const { return row + (binding.header.empty() ? 0 : 1); }
};

/// Finds the header below any title lines, and matches its names to the roles.
Heading find_heading(const Grid& grid, const InputSchema& schema, const Layout& layout);

/// For a file that keeps its columns' names apart from its rows. Throws if they do not fit.
Binding bind_names(const std::vector<std::string>& names, const InputFile& file, const InputSchema& schema,
                   const Layout& layout);

}  // namespace fareflow::input
