// benchmark_forest FEATURES TRAINING SCORING VOTES
// The first two files hold rows of 32-bit floats: a class, then the features. It writes the vote for class 1
// of each row of SCORING to VOTES, and prints the seconds of training and of scoring with all trees.

#include "learn/forest.hpp"

#include <cstring>
#include <fstream>

#include <fmt/format.h>

#include "core/files.hpp"
#include "stopwatch.hpp"

namespace fareflow {
namespace {

LabelledRows read_rows(const std::string& path, std::size_t features) {
  const std::string bytes = read_file(path);
  std::vector<float> row(features + 1);
  LabelledRows rows;
  for (std::size_t at = 0; at < bytes.size(); at += std::span(row).size_bytes()) {
    std::memcpy(row.data(), &bytes[at], std::span(row).size_bytes());
    rows.add(std::span(row).subspan(1), static_cast<std::size_t>(row[0]), rows.size());
  }
  return rows;
}

}  // namespace
}  // namespace fareflow

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): the caller shows the error
  using namespace fareflow;
  if (argc != 5) return 2;
  const LabelledRows training = read_rows(argv[2], std::stoul(argv[1])),
                     scoring = read_rows(argv[3], training.features);
  const double start = seconds();
  const Forest forest = grow_forest(training, {.trees = 100, .leaf_rows = 5});
  const double trained = seconds();
  ForestScorer scorer;
  const auto votes = scorer.vote(forest, scoring.values);
  fmt::print("{} {}\n", trained - start, seconds() - trained);
  std::ofstream file(argv[4]);
  for (const ClassShares& vote : votes) file << vote[1] << '\n';
}
