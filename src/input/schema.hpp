#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/names.hpp"

namespace fareflow::input {

enum class Kind {
  id,  ///< whose row it is
  text,
  name,    ///< kept as a code of the role's domain
  choice,  ///< one of the role's words, kept as its place among them
  time,
  date,   ///< kept as the time of its midnight
  clock,  ///< a time of day, or an hour
  integer,
  year,
  count,     ///< an integer that is not negative
  sequence,  ///< an integer; without a column, the row's place in its files
  number,
  latitude,
  longitude,
  /// No column: where a file's times are whole hours, a hash of the columns that have no role. Two such rows
  /// may be two real rides, unless these are equal too.
  rest,
};

constexpr bool is_degrees(Kind kind) { return kind == Kind::latitude || kind == Kind::longitude; }
constexpr bool is_numeric(Kind kind) { return kind >= Kind::integer && kind <= Kind::longitude; }

enum class Need {
  nothing,
  column,  ///< the file must have it, but a cell may be empty
  value,
};

/// What a column means.
struct Role {
  std::string name;
  Kind kind;
  Need need = Need::nothing;
  Domain domain = Domain::label;
  std::vector<std::string> choices;
  std::vector<std::string> headers;  ///< other names under which exports have it
  /// An empty cell says something too, so one that cannot be read is not taken for empty.
  bool decisive = false;
};

/// Where an input's rows go. Passengers and cards are separate sets of people.
enum class Space {
  everywhere,  ///< small: whole on every rank
  passengers,
  cards,
  counts,  ///< large, but of nobody: spread over the buckets
};

struct InputSchema {
  std::string name;
  Space space;
  std::vector<Role> roles;  ///< in the order by which rows are sorted; at most 16
  bool records = false;  ///< it holds the travel itself: it cannot be empty, and its dates are those observed

  std::vector<std::string> either;  ///< optional roles, of which a file must have one

  /// The role's place, or -1.
  int find(std::string_view role) const;
  int find(Kind kind) const;
};

/// In the order in which they are read.
std::span<const InputSchema> input_schemas();
const InputSchema& input_schema(std::string_view name);

}  // namespace fareflow::input
