#pragma once

#include <limits>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "output/report/sheet.hpp"

namespace fareflow::output::report {

/// As Extract::people, it hides nothing.
inline constexpr double kAnyNumber = std::numeric_limits<double>::infinity();

/// How many people are sure to have used a part of the metro. Cards are counted. Where there are only counts
/// of trips, those of one period or day are taken as different people's.
class Crowds {
 public:
  explicit Crowds(const store::Results& results);

  /// These give kAnyNumber where nothing was counted, such as at a planned station.
  double at(Value station) const;
  /// The line `all` is the whole network.
  double on(std::string_view line) const;
  /// Of a row of `report_od`.
  double between(const Row& pair) const;

 private:
  void raise(Value station, double people);

  std::vector<double> by_station_;
  std::map<std::string, double, std::less<>> by_line_;
  std::map<std::pair<Value, Value>, std::pair<Value, double>> carded_;  ///< trips and cards, by pair
};

}  // namespace fareflow::output::report
