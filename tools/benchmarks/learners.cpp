// benchmark_learners LEARNER FILE...
// Each file holds a matrix of 64-bit floats, after its numbers of rows and columns. It runs the learner on
// them, and writes to standard output the seconds that each step took, and then the answer, as such floats.

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <map>

#include "core/files.hpp"
#include "learn/boosted_trees.hpp"
#include "learn/c_means.hpp"
#include "learn/dbscan.hpp"
#include "learn/factors.hpp"
#include "learn/forest.hpp"
#include "learn/fuzzy_tree.hpp"
#include "learn/k_means.hpp"
#include "learn/linkage.hpp"
#include "learn/sparse_ridge.hpp"
#include "learn/svr.hpp"

namespace fareflow {
namespace {

using Inputs = std::vector<Matrix>;

Matrix read_matrix(const std::string& path) {
  const std::string bytes = read_file(path);
  double shape[2];
  std::memcpy(shape, bytes.data(), sizeof shape);
  Matrix matrix(static_cast<std::size_t>(shape[0]), static_cast<std::size_t>(shape[1]));
  std::memcpy(matrix.values().data(), &bytes[sizeof shape], matrix.values().size_bytes());
  return matrix;
}

void put(double number) { std::fwrite(&number, sizeof number, 1, stdout); }

void put_all(const auto& numbers) {
  for (const auto number : numbers) put(number);
}

/// A quick step is repeated, as contest.py repeats the peers', and the fastest counts.
auto timed(const auto& step) {
  constexpr double kQuickSeconds = 0.2;
  constexpr int kQuickRepeats = 5;
  double least = HUGE_VAL;
  for (int runs = 1;; ++runs) {
    const auto start = std::chrono::steady_clock::now();
    auto result = step();
    least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    if (runs < kQuickRepeats && least < kQuickSeconds) continue;
    put(least);
    return result;
  }
}

/// `chosen` has a row for each set.
Choices choices_of(const Matrix& features, const Matrix& chosen) {
  Choices choices{features, {chosen.values().begin(), chosen.values().end()}};
  for (std::size_t set = 1; set <= chosen.rows(); ++set) choices.ends.push_back(set * chosen.columns());
  return choices;
}

void run_boosting(const Inputs& in) {
  const Choices choices = choices_of(in[0], in[1]);
  const auto trees = timed([&] { return BoostedTrees(choices, std::vector<double>(in[0].rows()), {}); });
  put_all(timed([&] {
    std::vector<double> utilities(in[2].rows());
    trees.add_to(in[2], utilities);
    return utilities;
  }));
}

void run_c_means(const Inputs& in) {
  const auto model = timed([&] { return fuzzy_c_means(in[0], static_cast<std::size_t>(in[1](0, 0))); });
  put_all(model.centres.values());
}

void run_dbscan(const Inputs& in) {
  put_all(
      timed([&] { return dbscan(Neighbours(in[0]), in[1](0, 0), static_cast<std::size_t>(in[1](0, 1))); }));
}

void run_factors(const Inputs& in) {
  put_all(timed([&] { return principal_factors(covariance(in[0])); }).variances);
}

/// A row is a class, and then the features.
void run_forest(const Inputs& in) {
  LabelledRows rows[2];
  for (std::size_t part = 0; part < 2; ++part) {
    for (std::size_t i = 0; i < in[part].rows(); ++i) {
      const std::vector<float> features(in[part].row(i).begin() + 1, in[part].row(i).end());
      rows[part].add(features, static_cast<std::size_t>(in[part](i, 0)), i);
    }
  }
  const Forest forest = timed([&] { return grow_forest(rows[0], {.trees = 100, .leaf_rows = 5}); });
  ForestScorer scorer;
  for (const ClassShares& vote : timed([&] { return scorer.vote(forest, rows[1].values); })) put(vote[1]);
}

void run_fuzzy_tree(const Inputs& in) {
  const FuzzyTree tree = timed([&] { return fuzzy_tree(in[0]); });
  for (const FuzzyTree::Edge& edge : tree.edges) put(1 - edge.similarity);
}

void run_k_means(const Inputs& in) {
  put_all(timed([&] { return refine_k_means(in[0], in[1]); }).clusters);
}

template <Linkage kLinkage>
void run_linkage(const Inputs& in) {
  const Dendrogram tree = timed([&] { return link(pairwise_distances(in[0]), kLinkage); });
  for (const Merge& merge : tree.merges) put(merge.height);
}

void run_logit(const Inputs& in) {
  const Choices choices = choices_of(in[0], in[1]);
  put_all(timed([&] { return fit_logit(choices, std::vector<double>(in[0].columns()), 1); }));
}

/// Each row's columns and values, the targets, and the numbers of columns and steps.
void run_ridge(const Inputs& in) {
  SparseRows rows;
  for (std::size_t i = 0; i < in[0].rows(); ++i) {
    for (std::size_t j = 0; j < in[0].columns(); ++j)
      rows.terms.push_back({static_cast<std::int32_t>(in[0](i, j)), static_cast<float>(in[1](i, j))});
    rows.end_row();
  }
  const std::vector<double> weights(rows.size(), 1), precisions(static_cast<std::size_t>(in[3](0, 0)), 1);
  put_all(timed([&] {
    std::vector<double> coefficients(precisions.size());
    refine_ridge(rows, in[2].values(), weights, precisions, static_cast<int>(in[3](0, 1)), coefficients);
    return coefficients;
  }));
}

void run_silhouette(const Inputs& in) {
  const Partition clusters(in[1].values().begin(), in[1].values().end());
  put(timed([&] { return silhouette(in[0], clusters); }));
}

void run_svr(const Inputs& in) {
  const Svr svr = timed([&] { return Svr(in[0], in[1], {}); });
  const Matrix predicted = timed([&] { return svr.predict(in[2]); });
  put_all(predicted.values());
}

}  // namespace
}  // namespace fareflow

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): the caller shows the error
  using namespace fareflow;
  const std::map<std::string, void (*)(const Inputs&)> learners{{"average", run_linkage<Linkage::average>},
                                                                {"boosting", run_boosting},
                                                                {"c_means", run_c_means},
                                                                {"dbscan", run_dbscan},
                                                                {"factors", run_factors},
                                                                {"forest", run_forest},
                                                                {"fuzzy_tree", run_fuzzy_tree},
                                                                {"k_means", run_k_means},
                                                                {"logit", run_logit},
                                                                {"ridge", run_ridge},
                                                                {"silhouette", run_silhouette},
                                                                {"svr", run_svr},
                                                                {"ward", run_linkage<Linkage::ward>}};
  if (argc < 3) return 2;
  Inputs inputs;
  for (const char* path : std::span(argv, argc).subspan(2)) inputs.push_back(read_matrix(path));
  learners.at(argv[1])(inputs);
}
