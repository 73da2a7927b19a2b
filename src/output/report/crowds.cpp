#include "output/report/crowds.hpp"

#include <algorithm>
#include <set>

namespace fareflow::output::report {

Crowds::Crowds(const store::Results& results) {
  std::set<Value> shown;
  for_each_row(results, "report_od",
               [&](const Row& row) { shown.insert({row.value("origin"), row.value("destination")}); });
  for_each_row(results, "report_cards", [&](const Row& row) {
    const Value origin = row.value("origin"), destination = row.value("destination");
    const double cards = row.number("cards");
    raise(origin, cards);
    raise(destination, cards);
    if (shown.contains(origin) && shown.contains(destination))
      carded_[{origin, destination}] = {row.value("trips"), cards};
  });
  for_each_row(results, "report_stations",
               [&](const Row& row) { raise(row.value("station"), row.number("peak")); });

  std::vector<double*> line_of_section;
  for_each_row(results, "sections",
               [&](const Row& row) { line_of_section.push_back(&by_line_[std::string(row.text("line"))]); });
  const auto raise_line = [](double& people, const Row& row) {
    people = std::max(people, row.number("peak"));
  };
  for_each_row(results, "report_sections",
               [&](const Row& row) { raise_line(*line_of_section.at(row.value("section")), row); });
  for_each_row(results, "report_days", [&](const Row& row) { raise_line(by_line_["all"], row); });
}

double Crowds::at(Value station) const {
  return station < std::ssize(by_station_) && by_station_[station] > 0 ? by_station_[station] : kAnyNumber;
}

double Crowds::on(std::string_view line) const {
  const auto found = by_line_.find(line);
  return found != by_line_.end() && found->second > 0 ? found->second : kAnyNumber;
}

double Crowds::between(const Row& pair) const {
  const auto found = carded_.find({pair.value("origin"), pair.value("destination")});
  if (found == carded_.end()) return pair.number("peak");
  const auto [trips, cards] = found->second;
  return trips == pair.value("trips") ? cards : std::max(cards, pair.number("peak"));
}

void Crowds::raise(Value station, double people) {
  if (station >= std::ssize(by_station_)) by_station_.resize(station + 1);
  by_station_[station] = std::max(by_station_[station], people);
}

}  // namespace fareflow::output::report
