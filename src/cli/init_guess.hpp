#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/init_profile.hpp"

namespace fareflow::cli {

/// Which input a table is likeliest to be, and which of its columns hold the roles.
struct Guess {
  struct Source {
    std::vector<int> columns;  ///< empty: a column has the role's name, but cannot serve
    bool certain = false;      ///< the reader would find it by its name
  };

  const input::InputSchema* schema = nullptr;
  input::Shape shape = input::Shape::plain;
  std::map<std::string, Source> roles;
  std::vector<std::string> missing;  ///< required roles
  std::string free_fare;             ///< if the action is told by the fare: how an entry's is written
  double score = 0;
};

std::optional<Guess> guess_input(const TableProfile& table, const std::string& file_name);

/// The column's values that the reader does not know as the role's words, the commonest first.
std::vector<std::string> unknown_words(const input::Role& role, const ColumnProfile& column);

/// Whether the column of stations holds the route in the rows of bus boardings, as Chinese exports have it.
bool boardings_name_routes(const TableProfile& table, const Guess& guess);

}  // namespace fareflow::cli
