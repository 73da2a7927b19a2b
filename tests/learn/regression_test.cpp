#include <cmath>

#include <gmock/gmock.h>

#include "core/random.hpp"
#include "learn/boosted_trees.hpp"
#include "learn/factors.hpp"
#include "learn/mixture.hpp"
#include "learn/sparse_ridge.hpp"
#include "learn/svr.hpp"

namespace fareflow {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

auto near(const std::vector<double>& values, double tolerance) {
  return Pointwise(DoubleNear(tolerance), values);
}

// With every correlation r = 0.5 among three features, each partial correlation is r / (1 + r) = 1/3, so
// KMO = (1/4) / (1/4 + 1/9) = 9/13. The determinant is 1/2, and the eigenvalues are 2, 1/2 and 1/2.
const Matrix kEqualCorrelations{{1, 0.5, 0.5}, {0.5, 1, 0.5}, {0.5, 0.5, 1}};

TEST(Factors, TestsMatchHandWorkedValues) {
  const FactorTests tests = test_for_factors({{4, 1, 1}, {1, 1, 0.5}, {1, 0.5, 1}}, 20);
  EXPECT_NEAR(tests.kmo, 9.0 / 13, 1e-8);
  EXPECT_NEAR(tests.bartlett_chi_squared, (19 - 11.0 / 6) * std::log(2), 1e-8);
  EXPECT_NEAR(tests.bartlett_p, 0.007737179, 1e-8);  // scipy.stats.chi2.sf
}

TEST(Factors, UncorrelatedFeaturesOrTooFewSamplesFailTheTests) {
  EXPECT_EQ(test_for_factors({{1, 0}, {0, 1}}, 100).bartlett_p, 1);
  EXPECT_EQ(test_for_factors({{1, 0}, {0, 1}}, 100).kmo, 0);
  EXPECT_EQ(test_for_factors(kEqualCorrelations, 3).bartlett_p, 1);
  EXPECT_NEAR(test_for_factors({{1, 1}, {1, 1}}, 100).kmo, 0.5, 1e-6);
}

TEST(Factors, TheFirstIsTheCommonDirection) {
  const Factors factors = principal_factors(kEqualCorrelations);
  EXPECT_THAT(factors.variances, near({2, 0.5, 0.5}, 1e-12));
  EXPECT_THAT(factors.axes.row(0), near(std::vector(3, 1 / std::sqrt(3)), 1e-12));
}

TEST(Factors, AMissingValueIsRegressedOnTheKnownOnes) {
  std::vector<double> point{1, NAN, 2};
  fill_from_covariance(kEqualCorrelations, point);
  EXPECT_THAT(point, near({1, 1, 2}, 0.01));
}

TEST(Factors, TheScalerPassesOverMissingValuesAndConstants) {
  std::vector<double> point{4, 9};
  fit_scaler({{1, 0.1}, {NAN, 0.1}, {3, 0.1}}).apply(point);
  EXPECT_THAT(point, near({2, 0}, 1e-12));
}

TEST(Svr, MatchesScikitLearn) {
  Matrix points, targets;
  for (int i = 0; i < 30; ++i) {
    const double x = i * 0.2, y = i * 7 % 10 * 0.3;
    points.add_row(std::vector{x, y});
    targets.add_row(std::vector{std::sin(x) + y, x * y / 10});
  }
  const Svr svr(points, targets, {.cost = 2, .epsilon = 0.05, .gamma = 0.4, .tolerance = 1e-7});
  Matrix tried;
  for (int i = 0; i < 9; ++i) tried.add_row(std::vector{i * i * 0.3, 1.0});
  // SVR(C=2, epsilon=0.05, gamma=0.4, tol=1e-7) for each output; the last points lie far from all samples.
  EXPECT_THAT(svr.predict(tried).values(),
              near({1.056185, 0.035070, 1.286648, 0.020605, 1.908987, 0.085261, 1.378396, 0.283314, -0.058270,
                    0.454392, 1.260673, 0.495015, 1.296755, 0.443365, 1.296753, 0.443362, 1.296753, 0.443362},
                   2e-5));
}

TEST(Svr, OneSampleGivesAConstant) {
  EXPECT_THAT(Svr({{1, 2}}, {{0.7}}, {}).predict({{5, 5}}).values(), near({0.7}, 1e-9));
}

TEST(SparseRidge, SolvesTheNormalEquations) {
  // (X'WX + I) b = X'Wy is [4 2; 2 3] b = [7 6].
  const SparseRows rows{{{0, 1}, {0, 1}, {1, 1}, {1, 5}}, {0, 1, 3, 4}};
  std::vector<double> coefficients{5, -5};
  const auto variances = refine_ridge(rows, std::vector{1.0, 3.0, 99.0}, std::vector{1.0, 2.0, 0.0},
                                      std::vector{1.0, 1.0}, 5, coefficients);
  EXPECT_THAT(coefficients, near({9.0 / 8, 10.0 / 8}, 1e-9));
  EXPECT_THAT(variances, near({1.0 / 4, 1.0 / 3}, 1e-12));
}

TEST(SparseRidge, UnusedColumnsChangeItsMethodButNotItsAnswer) {
  SparseRows rows;
  Random random(0, "ridge", 0);
  std::vector<double> targets, weights;
  for (int row = 0; row < 200; ++row) {
    for (int term = 0; term < 4; ++term)  // which may repeat a column
      rows.terms.push_back(
          {static_cast<std::int32_t>(random.below(6)), static_cast<float>(random.uniform())});
    rows.end_row();
    targets.push_back(random.uniform());
    weights.push_back(row % 3);
  }
  std::vector<double> few(6), many(600);
  for (std::vector<double>* coefficients : {&few, &many})
    refine_ridge(rows, targets, weights, std::vector<double>(coefficients->size(), 1), 4, *coefficients);
  many.resize(few.size());
  EXPECT_THAT(few, near(many, 1e-9));
}

TEST(BoostedTrees, LearnAnInteractionThatNoLinearUtilityHas) {
  // The second alternative gets 90% if exactly one of its features is positive, else 20%.
  Choices choices;
  Random random(0, "trees", 0);
  for (std::size_t i = 1; i <= 300; ++i) {
    const double x = random.between(0, 1) - 0.5, y = random.between(0, 1) - 0.5;
    choices.features.add_row(std::vector{-9.0, -9.0});
    choices.features.add_row(std::vector{x, y});
    choices.chosen.insert(choices.chosen.end(), {x * y < 0 ? 1.0 : 8.0, x * y < 0 ? 9.0 : 2.0});
    choices.ends.push_back(2 * i);
  }
  const BoostedTrees trees(choices, std::vector<double>(600), {.trees = 60, .depth = 3, .feature_share = 1});
  for (const auto& [y, share] : {std::pair(-0.5, 0.9), {0.5, 0.2}}) {
    std::vector<double> utilities(2);
    trees.add_to({{-9, -9}, {0.5, y}}, utilities);
    softmax(utilities);
    EXPECT_NEAR(utilities[1], share, 0.01);
  }
}

TEST(Mixture, AGroupWithAHabitMatchesAHandWorkedCase) {
  // A fresh draw gives the observations likelihoods of 2 and 1. With a habit of 1/2, favourite 0 gives the
  // group (3 + 2) / 2 * 1 and favourite 1 gives (1 + 2) / 2 * 1: chances of 5/8 and 3/8, and a likelihood
  // of 2.
  HabitMixture mixture;
  mixture.assign({2, {1}, {3, 1, 1, 1}, {2}}, std::vector{0.5, 0.5}, 0.5);
  EXPECT_NEAR(mixture.log_likelihood, std::log(2), 1e-12);
  // The second observation says nothing itself, but half the time it follows the favourite.
  EXPECT_THAT(mixture.responsibilities, near({0.75, 0.25, 9.0 / 16, 7.0 / 16}, 1e-12));
  EXPECT_NEAR(mixture.habitual, 1, 1e-12);
}

TEST(Mixture, KindsAreWeighedByTheWholeGroup) {
  HabitMixture mixture;
  mixture.assign({1, {0.5, 0.5}, {3, 1, 2, 1, 1, 3}, {2, 3}}, std::vector{1.0}, 0.5);
  EXPECT_THAT(mixture.responsibilities, near({6.0 / 7, 1.0 / 7, 6.0 / 7, 1.0 / 7, 0.25, 0.75}, 1e-12));
}

TEST(Mixture, ClearObservationsAreCountedAndShrunkToThePrior) {
  MixtureSample sample{2};
  for (std::size_t i = 1; i <= 10; ++i) {
    sample.likelihoods.insert(sample.likelihoods.end(), {i <= 8 ? 1 : 1e-12, i <= 8 ? 1e-12 : 1});
    sample.group_ends.push_back(i);
  }
  HabitMixture mixture;
  EXPECT_THAT(mixture.fit(sample, std::vector{0.5, 0.5}, 10, 0.5), near({0.65, 0.35}, 1e-9));
  EXPECT_NEAR(mixture.standard_errors(sample, 0, 10).of_weight, std::sqrt(0.65 * 0.35 / 21), 1e-5);
  EXPECT_NEAR(mixture.standard_errors(sample, 0, 10).of_observed_share, 0, 1e-5);
  std::ranges::fill(sample.likelihoods, 1);
  EXPECT_THAT(mixture.fit(sample, std::vector{0.5, 0.5}, 10, 0.5), near({0.5, 0.5}, 1e-9));
  EXPECT_NEAR(mixture.standard_errors(sample, 0, 10).of_observed_share, std::sqrt(0.25 / 10 + 0.25 / 11),
              1e-9);
}

TEST(Mixture, TheResidualDensityTakesASkewedShape) {
  ResidualDensity density;
  EXPECT_NEAR(density(0), 0.399, 0.001);
  Random random(0, "density", 0);
  for (int i = 0; i < 50'000; ++i) density.observe(random.exponential(1), 1);
  density.update();
  EXPECT_NEAR(density(1.025), std::exp(-1.025), 0.02);
  EXPECT_LT(density(-1), 0.005);
  EXPECT_EQ(density(100), 0);
}

}  // namespace
}  // namespace fareflow
