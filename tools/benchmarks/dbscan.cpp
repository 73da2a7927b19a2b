// benchmark_dbscan POINTS RADIUS MIN_POINTS LABELS
// POINTS holds pairs of 64-bit floats. It writes a label a line to LABELS, and prints the seconds that the
// tree and the clustering took.

#include "learn/dbscan.hpp"

#include <cstring>
#include <fstream>

#include <fmt/format.h>

#include "core/files.hpp"
#include "stopwatch.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): the caller shows the error
  using namespace fareflow;
  if (argc != 5) return 2;
  const std::string bytes = read_file(argv[1]);
  Matrix points(bytes.size() / sizeof(double) / 2, 2);
  std::memcpy(points.values().data(), bytes.data(), points.values().size_bytes());
  const double start = seconds();
  const Partition labels = dbscan(Neighbours(std::move(points)), std::stod(argv[2]), std::stoul(argv[3]));
  fmt::print("{}\n", seconds() - start);
  std::ofstream file(argv[4]);
  for (const int label : labels) file << label << '\n';
}
