#include "learn/logit.hpp"

#include <cmath>

#include <gmock/gmock.h>

namespace fareflow {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;

TEST(Logit, RecoversTheLogOddsOfCountsFromAPoorStart) {
  const Choices choices{.features = {{0, 0}, {1, 0}, {0, 0}, {0, 1}, {0, 0}},
                        .chosen = {1000, 3000, 2000, 500, 2000},
                        .ends = {2, 5}};
  EXPECT_THAT(fit_logit(choices, std::vector{-5.0, 5.0}, 1e-3),
              ElementsAre(DoubleNear(std::log(3.0), 1e-3), DoubleNear(std::log(0.25), 1e-3)));
}

TEST(Logit, ManySetsAllCountThoughSomeAreFittedFirst) {
  Choices choices;
  for (std::size_t set = 0; set < 8000; ++set) {
    choices.features.add_row(std::vector{0.0});
    choices.features.add_row(std::vector{1.0});
    choices.chosen.insert(choices.chosen.end(), {set % 8 == 0 ? 1.0 : 0.0, set % 8 == 0 ? 0.0 : 1.0});
    choices.ends.push_back(2 * set + 2);
  }
  EXPECT_THAT(fit_logit(choices, std::vector{0.0}, 1e-3), ElementsAre(DoubleNear(std::log(7.0), 1e-3)));
}

TEST(Logit, KeepsThePriorWhereTheChoicesSayNothing) {
  EXPECT_THAT(fit_logit({}, std::vector{1.5}, 1), ElementsAre(1.5));
  // One choice of x = 1 over x = 0: the optimum solves w = 1 - 1 / (1 + exp(-w)).
  const Choices one{.features = {{0, 7}, {1, 7}}, .chosen = {0, 1}, .ends = {2}};
  EXPECT_THAT(fit_logit(one, std::vector{0.0, 2.0}, 1),
              ElementsAre(DoubleNear(0.401, 0.01), DoubleNear(2, 1e-9)));
}

}  // namespace
}  // namespace fareflow
