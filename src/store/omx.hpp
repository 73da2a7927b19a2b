#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "store/hdf5.hpp"

namespace fareflow::store {

/// Writes square matrices as an Open Matrix file, version 0.2. It holds only a band of rows in memory, and a
/// band without a cell takes no room in the file. Failures throw hdf5::Error.
class OmxFile {
 public:
  OmxFile(const std::string& path, std::span<const std::string> zones);

  /// Ends the matrices before, and begins these, with `blank` in every cell.
  void begin(std::span<const std::string> names, double blank);
  /// A value for each matrix that was begun. Origins must come in ascending order.
  void set(std::int64_t origin, std::int64_t destination, std::span<const double> values);
  void close();

 private:
  void write_band();
  void end_matrices();

  hdf5::Handle file_;
  std::int64_t zones_;
  std::int64_t band_rows_;
  std::int64_t band_ = -1;  ///< the one in `cells_`
  double blank_ = 0;
  std::vector<hdf5::Handle> matrices_;
  std::vector<double> cells_;  ///< matrix by matrix
};

}  // namespace fareflow::store
