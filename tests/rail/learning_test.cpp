#include <gtest/gtest.h>

#include "rail/histories.hpp"
#include "rail/purposes.hpp"
#include "rail/residence_training.hpp"
#include "rail/ring_fit.hpp"

namespace fareflow::rail {
namespace {

TEST(Contest, CountsOnePersonsManyWinsAsOne) {
  Contest one, many;
  for (int i = 0; i < 50; ++i) {
    one.add(7, false, true);
    many.add(i, false, true);
  }
  EXPECT_FALSE(one.learnt_wins(1.5));
  EXPECT_TRUE(many.learnt_wins(1.5));
}

/// One ticket from A to B on a day in June, and the home that `label` gives for the passenger's age.
template <class Label>
ResidenceTraining train_on(const Context& context, int people, Label label) {
  ResidenceFinder finder(context);
  LabelledYears labelled;
  for (int person = 0; person < people; ++person) {
    Random random(1, "person", person);
    const auto history = tickets("AB 2019-06-" + std::to_string(random.between(12, 28)));
    const Passenger passenger = {.birth_year = static_cast<int>(random.between(1950, 2000))};
    finder.find(history, passenger);
    labelled.rows.add(context, finder.evidence(), finder.evidence().years()[0], history, passenger, INFINITY);
    labelled.homes.push_back(city(label(2019 - passenger.birth_year, random)));
    labelled.people.push_back(person);
  }
  return train_residence(labelled, {.trees = 40});
}

Residence home_at_age(const Context& context, const ResidenceModel& model, int age) {
  ResidenceBatch batch(context, {}, model);
  batch.add(tickets("AB 2019-06-20"), {.birth_year = 2019 - age});
  batch.decide();
  return batch.homes(0)[0];
}

TEST(ResidenceModel, LearnsWhatTheScoreCannotKnow) {
  const Context context = years(2019, 2019);
  const auto trained = train_on(context, 400, [](int age, Random&) { return age < 40 ? 'A' : 'B'; });
  EXPECT_GT(trained.contest.learnt_accuracy(), 0.97);
  EXPECT_EQ(home_at_age(context, trained.model, 25).city, city('A'));
  EXPECT_EQ(home_at_age(context, trained.model, 60).city, city('B'));
}

TEST(ResidenceModel, OnlyCalibratesWhereLabelsTeachNothingMore) {
  const Context context = years(2019, 2019);
  const auto trained =
      train_on(context, 1500, [](int, Random& random) { return random.chance(0.7) ? 'A' : 'B'; });
  EXPECT_TRUE(trained.model.forest.empty());
  const Residence home = home_at_age(context, trained.model, 30);
  EXPECT_EQ(home.city, city('A'));
  EXPECT_NEAR(home.confidence, 0.7, 0.05);
}

TEST(ResidenceModel, IsRestatedAsTheRulesThatItFollows) {
  const Context context = years(2019, 2019);
  const auto flow = train_on(context, 300, [](int, Random&) { return 'B'; }).flow;
  ASSERT_EQ(flow.size(), 1U);
  EXPECT_EQ(flow[0].rule, "the last destination");
  EXPECT_EQ(flow[0].agreement, 1);
}

std::vector<LabelledLink> links_cut_by(const RingDistance& truth, int count) {
  Random random(1, "links", 0);
  std::vector<LabelledLink> links;
  for (int person = 0; person < count; ++person) {
    const auto days = static_cast<float>(std::exp(random.uniform(-1, 6)));
    const auto terms = static_cast<Terms>(random.below(2));
    links.push_back({static_cast<std::uint64_t>(person), days, terms,
                     days * truth.weight_of(terms) >= truth.threshold_days});
  }
  return links;
}

TEST(RingFit, RecoversTheDistanceBehindTheLabels) {
  RingDistance truth = {.threshold_days = 30};
  truth.weights[index(Term::unconnected)] = 15;
  const RingFit fit = fit_ring_distance(links_cut_by(truth, 3000), {}, 1.5);
  EXPECT_NEAR(fit.distance.threshold_days, 30, 3);
  EXPECT_NEAR(fit.distance.weights[index(Term::unconnected)], 15, 2);
  EXPECT_EQ(fit.distance.weights[index(Term::native)], RingDistance().weights[index(Term::native)]);
}

TEST(RingFit, KeepsTheDefaultsAgainstAFewStrayLabels) {
  std::vector<LabelledLink> links = links_cut_by({}, 200);
  for (int i = 0; i < 10; ++i) links[i].cut = !links[i].cut;
  EXPECT_FALSE(fit_ring_distance(links, {}, 1.5).fitted);
}

TEST(RingFacts, DescribeTheRingAndItsYear) {
  const Context context = years(2019, 2019);
  // A Friday evening to Sunday, Spring Festival, and a way back alone.
  const auto history =
      tickets("AB 2019-01-04 18:00, BA 2019-01-06 15:00, AB 2019-02-03, BA 2019-02-11, CA 2019-05-20");
  const Passenger passenger = {.native = city('B')};
  RingFinder finder(context);
  RingFacts facts(context, {});
  facts.add(history, finder.find(history, std::array{Residence{2019, city('A'), 1}}), passenger);
  const auto of = [&](int ring, std::initializer_list<Fact> names) {
    std::vector<float> values;
    for (const Fact fact : names)
      values.push_back(std::isnan(facts.row(ring)[index(fact)]) ? -1 : facts.row(ring)[index(fact)]);
    return values;
  };
  using enum Fact;
  using Values = std::vector<float>;
  EXPECT_EQ(of(0, {nights, workdays, days_off, start_weekday, start_hour, holiday}),
            (Values{2, 0, 2, 5, 18, 0}));
  EXPECT_EQ(of(0, {repeats, place_nights, festival_place, to_native, rings, age}),
            (Values{2, 5, 1, 1, 3, -1}));
  EXPECT_EQ(of(1, {workdays, winter_festival, start_hour}), (Values{2, 1, -1}));
  EXPECT_EQ(of(2, {nights, start_weekday, end_weekday, gaps, km}), (Values{-1, -1, 1, 1, -1}));
}

TEST(Confusion, AveragesF1OverThePurposesThatTheLabelsUse) {
  Confusion confusion;
  confusion.tickets[0] = {3, 1};
  confusion.tickets[1] = {0, 1, 1};
  EXPECT_DOUBLE_EQ(confusion.accuracy(), 4.0 / 6);
  EXPECT_DOUBLE_EQ(confusion.macro_f1(), (6.0 / 7 + 0.5) / 2);
}

TEST(PurposeModel, GivesWayToRulesThatTheLabelsDoNotBeat) {
  std::vector<LabelledRing> rings(300);
  Random random(1, "rings", 0);
  for (LabelledRing& ring : rings) {
    for (float& fact : ring.facts) fact = static_cast<float>(random.between(1, 5));
    ring.person = random.bits();
    ring.destination = static_cast<City>(random.below(20));
    ring.by_rule = static_cast<Purpose>(random.below(3));
    ring.purpose = random.chance(0.6) ? ring.by_rule : static_cast<Purpose>(random.below(3));
  }
  EXPECT_TRUE(train_purposes(rings, 20, {.trees = 30}).model.forest.empty());
}

}  // namespace
}  // namespace fareflow::rail
