#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/geography.hpp"

namespace fareflow::input {

enum class DateOrder { unknown, dmy, mdy, ymd };
enum class DecimalMark { unknown, point, comma };

struct InputFile {
  std::string path;
  std::string name;  ///< as the user knows it: relative to the job file
  std::int64_t bytes = 0;
};

/// For each role, its columns: header names, or positions from 1. An empty list takes the role away.
using ColumnMap = std::map<std::string, std::vector<std::string>>;

/// Files of one shape, and the job's settings for reading them. docs/input.md explains each.
struct Layout {
  std::string setting;  ///< such as `inputs.taps`, for messages
  std::vector<InputFile> files;
  std::string encoding = "utf-8";
  char delimiter = 0;  ///< 0: whichever fits the header
  bool header = true;
  DateOrder date_order = DateOrder::unknown;
  DecimalMark decimal = DecimalMark::unknown;
  Coordinates coordinates = Coordinates::wgs84;
  std::string timezone;
  ColumnMap columns;
  std::map<std::string, ColumnMap> when;  ///< by action
  std::map<std::string, std::string> constants;
  /// By role and choice: the texts that mean it. `otherwise` stands for all others.
  std::map<std::string, std::map<std::string, std::vector<std::string>>> values;
};

}  // namespace fareflow::input
