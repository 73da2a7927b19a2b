#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/names.hpp"

namespace fareflow::store {

enum class Type {
  person,    ///< a passenger's or card's number; the ids are stored once, in a table of their own
  ordinal,   ///< a count or a number within one person
  small,     ///< an integer within 16 bits, such as a year
  integer,   ///< 64 bits
  real,      ///< 64 bits
  fraction,  ///< 32 bits, for a share or a confidence
  time,
  date,
  clock,  ///< seconds from midnight
  name,   ///< a place in `names`
  flags,  ///< bit i stands for names[i]
  text,
};

struct ColumnSchema {
  std::string name;
  Type type = Type::integer;
  std::string about;
  std::vector<std::string> names;
  std::optional<Domain> domain;  ///< if set, the names are those that the inputs hold
  int bytes = 8;                 ///< as stored: no wider than the run's values need
};

struct TableSchema {
  std::string name;
  std::string about;
  std::vector<ColumnSchema> columns;
  std::string ids;      ///< the table of ids that a person column points into
  bool secret = false;  ///< it tells of single people, so only its owner may read it
};

}  // namespace fareflow::store
