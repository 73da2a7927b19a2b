#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "simulate/rows.hpp"

namespace fareflow::simulate {

struct Options {
  std::int64_t people = 0;  ///< passengers, or holders of stored-value cards
  std::optional<int>
      days;  ///< by default a year of railway tickets, four weeks of metro taps, or one of buses
  std::uint64_t seed = 1;
  /// Roughly how many tickets or taps a chunk holds at most. It sets the memory and the rows' order, never
  /// the rows themselves.
  std::int64_t chunk_rows = 1'000'000;
};

struct TextFile {
  std::string name;
  std::string text;
};

/// A made-up population as files. The large files come in numbered chunks, each a function of the options
/// and its number alone, so any process can make any chunk.
class Simulation {
 public:
  virtual ~Simulation() = default;

  /// The job file and whatever else does not grow with the population.
  virtual std::vector<TextFile> small_files() const = 0;
  /// Each with its header line only.
  virtual std::vector<TextFile> large_files() const = 0;
  virtual std::int64_t chunks() const = 0;
  /// Appends a chunk's rows to `files`, one for each large file, and returns how many the first file got.
  virtual std::int64_t write_chunk(std::int64_t chunk, std::span<Rows> files) = 0;
};

/// These throw InputError for options out of range.
std::unique_ptr<Simulation> rail_simulation(const Options& options);
std::unique_ptr<Simulation> metro_simulation(const Options& options);
std::unique_ptr<Simulation> bus_simulation(const Options& options);

}  // namespace fareflow::simulate
