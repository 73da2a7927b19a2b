#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.hpp"

namespace fareflow::output {

/// Where records wait that do not fit in memory.
struct Spill {
  std::string folder;  ///< empty for the temporary one
  std::size_t past_bytes = 32 << 20;
};

/// Sorts any number of records by their keys' bytes. Equal keys keep their order. Past the budget, sorted
/// runs go to a file without a name, and are merged from there.
class Sorter {
 public:
  using Visit = std::function<void(std::string_view key, std::string_view payload)>;

  explicit Sorter(Spill spill) : spill_(std::move(spill)) {}

  void add(std::string_view key, std::string_view payload);
  /// Once, after the last add().
  void drain(const Visit& visit);

 private:
  struct Entry {
    std::uint64_t prefix;  ///< the key's first bytes, which decide most comparisons
    std::size_t offset;    ///< in `records_`
  };

  void sort();
  void write_run();
  void merge_runs(const Visit& visit) const;

  Spill spill_;
  std::string records_;
  std::vector<Entry> entries_;
  std::optional<File> file_;
  std::vector<std::int64_t> run_bounds_ = {0};
};

}  // namespace fareflow::output
