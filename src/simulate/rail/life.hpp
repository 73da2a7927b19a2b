#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "simulate/population.hpp"
#include "simulate/rail/country.hpp"

namespace fareflow::simulate {

enum class Lifestyle : std::uint8_t { settled, migrant, student, business_traveller, commuter };
enum class Purpose : std::uint8_t { business, family, tourism, other, study, commute };

struct Home {
  Day since;
  City city;
  RailStation station;  ///< the usual one
  City family;          ///< the native city of one who has left it, else where relatives live
  City work;            ///< a commuter's workplace, or the city most often visited on business
};

/// A plan to leave home and come back, or to move house.
struct Outing {
  Day start;
  int nights;
  Purpose purpose;
  bool move = false;
};

/// One passenger: who they are, where they live and what they plan.
struct Life {
  Lifestyle lifestyle = Lifestyle::settled;
  City native = City::none;
  int age = 0;                  ///< in the first year
  std::vector<Home> homes;      ///< in order of time
  std::vector<Outing> outings;  ///< likewise, and no two on one day

  const Home& home_on(Day day) const {
    auto home = homes.rbegin();
    while (home->since > day) ++home;
    return *home;
  }
};

/// Invents lives. It keeps its buffers, so a life costs no allocation.
class LifeMaker {
 public:
  LifeMaker(const Population& population, const Country& country);

  /// The result lasts until the next call.
  const Life& make(Random& random);
  /// A trip on no fixed occasion.
  Outing casual_outing(Purpose purpose, Random& random) const;

 private:
  Home settle(Day since, City city, Random& random) const;
  void plan_moves(Random& random);
  void plan_holidays(double activity, Random& random);
  void plan_commutes(Random& random);
  /// Drops an outing that clashes with an earlier plan.
  void plan(const Outing& outing);

  const Population& population_;
  const Country& country_;
  DayRange days_;  ///< starts before the population's, so that some people are away on its first day
  Choice lifestyles_;
  std::array<Choice, 4> start_days_;  ///< by Purpose, from business to other
  std::vector<Break> holidays_;

  Life life_;
  std::vector<std::uint8_t> away_;  ///< by day
};

}  // namespace fareflow::simulate
