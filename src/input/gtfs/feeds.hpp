#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "input/converter.hpp"

namespace fareflow::input::gtfs {

/// Whether a feed's file is one of those that are read.
bool is_table(std::string_view path);

/// A job's GTFS feeds, as the inputs `network`, `transfers` and `bus_stops`, so that no stage knows of GTFS.
/// They are read when their rows are first asked for.
class Feeds {
 public:
  /// The files of one folder are one feed.
  explicit Feeds(std::vector<Layout> layouts);

  /// Those that the feeds' routes allow. Throws if a feed lacks a table that it needs.
  std::vector<std::string> inputs() const;
  /// One input's rows, below a header.
  const Grid& table(const std::string& input);
  /// The account and the rejects of the feeds' own rows, and the rows of the input `gtfs`.
  void harvest(Harvest& into);

 private:
  void read();

  std::vector<Layout> layouts_;
  std::optional<Harvest> harvest_;
  std::map<std::string, Grid> tables_;
};

}  // namespace fareflow::input::gtfs
