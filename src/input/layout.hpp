#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/days.hpp"
#include "core/geography.hpp"

namespace fareflow::input {

enum class DateOrder { unknown, dmy, mdy, ymd };
enum class DecimalMark { unknown, point, comma };

/// What an update does with a record from a time that the earlier results hold.
enum class Overlap { refuse, skip, add };

enum class Format { delimited, json_lines, parquet, xlsx, xls, gtfs, osm };
enum class Compression { none, gzip, zstd, bzip2 };

/// One table: a file, a member of a zip, or a sheet of a workbook.
struct InputFile {
  std::string path;
  std::string name;  ///< as the user knows it: relative to the job file
  std::int64_t bytes = 0;
  Format format = Format::delimited;
  Compression compression = Compression::none;
  int member = -1;  ///< its place in the zip at `path`, if that is one
  int sheet = 0;
};

namespace gtfs {
class Feeds;
}

/// For each role, its columns: header names, or positions from 1. An empty list takes the role away.
using ColumnMap = std::map<std::string, std::vector<std::string>>;

/// Files of one shape, and the job's settings for reading them. docs/input.md explains each.
struct Layout {
  std::string setting;  ///< such as `inputs.taps`, for messages
  std::vector<InputFile> files;
  std::string encoding = "utf-8";
  char delimiter = 0;  ///< 0: whichever fits the header
  bool header = true;
  bool matrix = false;               ///< even where its rows and columns name different stations
  std::vector<std::string> sheets;   ///< names, patterns, or places from 1
  std::vector<std::string> members;  ///< patterns
  DateOrder date_order = DateOrder::unknown;
  DecimalMark decimal = DecimalMark::unknown;
  Coordinates coordinates = Coordinates::wgs84;
  std::string timezone;
  std::shared_ptr<const RecordsByDate> held;  ///< what an update's earlier results hold of such an input
  Overlap overlap = Overlap::refuse;
  ColumnMap columns;
  std::map<std::string, ColumnMap> when;  ///< by action
  std::map<std::string, std::string> constants;
  /// By role and choice: the texts that mean it. `otherwise` stands for all others.
  std::map<std::string, std::map<std::string, std::vector<std::string>>> values;
  std::shared_ptr<gtfs::Feeds> feeds;  ///< set for the input `gtfs`, and for those that are made from it
};

}  // namespace fareflow::input
