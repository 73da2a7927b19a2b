#include <cstring>
#include <map>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/models.hpp"
#include "engine/stage.hpp"
#include "stages/rail/products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class Railway : public GlobalStage {
 public:
  Declaration declare() override {
    constexpr Bounds kMonth{1, 12};
    return {
        .name = "railway",
        .about = "Places the stations in their cities, and lays out the calendar's seasons.",
        .needs = {from_input("tickets")},
        .uses = {from_input("rail_stations")},
        .settings =
            {
                setting("bridge_days", seasons_.bridge_days,
                        "Leave that people add on either side of a public holiday.", {0, 30}),
                setting("summer_first_month", seasons_.summer_first_month, "Of the summer vacation.", kMonth),
                setting("summer_last_month", seasons_.summer_last_month, "Of the summer vacation.", kMonth),
                setting("winter_vacation_days", seasons_.winter_vacation_days,
                        "On either side of a week-long break in January or February.", {0, 60}),
            },
        .tables = {{"city_positions",
                    "A row for each city with a position: the mean of its stations'.",
                    {column::name<City>("city"), column::real("lat"), column::real("lon")}}}};
  }

  void run(Context& context) override {
    const Cities& cities = context.provide(place_stations(context));
    DayRange observed = context.observed({"tickets"});
    if (observed.size() == 0) observed = {0, 0};
    const std::vector<Position> centres = city_centres(context, cities);
    for (std::size_t city = 0; city < centres.size(); ++city) {
      if (centres[city].known())
        context.table("city_positions").add(city, centres[city].lat, centres[city].lon);
    }
    rail::Context railway(context.calendar(), observed, centres, seasons_);
    if (const DayRange days = context.watched({"tickets"}); days.size() > 0) railway.watch(days);
    save_model(context, context.provide(std::move(railway)));
  }

 private:
  static Cities place_stations(const Context& context) {
    const Names& names = context.names();
    const input::Rows& rows = context.rows("rail_stations");
    const input::Column station = rows["station"], city = rows["city"];
    std::vector<City> cities(names.count<RailStation>(), City::none);
    for (std::size_t row = 0; row < rows.size; ++row) {
      City& known = cities[station[row]];
      if (known != City::none && known != city.code<City>(row)) {
        throw InputError(fmt::format("rail_stations puts {} in both {} and {}: keep one of the rows",
                                     names.of(station.code<RailStation>(row)), names.of(known),
                                     names.of(city.code<City>(row))));
      }
      known = city.code<City>(row);
    }

    const auto lone = std::ranges::count(cities, City::none);
    for (std::size_t s = 0; s < cities.size(); ++s) {
      if (cities[s] == City::none) cities[s] = names.find<City>(names.all<RailStation>()[s]);
    }
    // A rare name may be an id from a shifted column, so the log shows none.
    if (rows.size == 0) {
      context.note("without rail_stations, each station counts as a city");
    } else if (lone > 0) {
      context.note(fmt::format(
          "{} stations are not in rail_stations, and each counts as a city; data_quality lists them", lone));
    }
    return {cities, match_cities(names, cities)};
  }

  /// A native place or a label may be 上海市 or SHANGHAI where the stations lie in 上海 or Shanghai.
  static std::vector<City> match_cities(const Names& names, const std::vector<City>& served) {
    const auto key_of = [&](City city) {
      std::string key = fold(names.of(city));
      if (key.ends_with("市")) key.resize(key.size() - std::strlen("市"));
      return key;
    };
    std::map<std::string, City> by_key;
    for (const City city : served) by_key.try_emplace(key_of(city), city);
    std::vector<City> meant;
    for (std::int32_t code = 0; code < std::ssize(names.all<City>()); ++code) {
      const auto found = by_key.find(key_of(City{code}));
      meant.push_back(found != by_key.end() ? found->second : City{code});
    }
    for (const City city : served) meant[index(city)] = city;
    return meant;
  }

  /// The mean of each city's stations; empty if none has a position.
  static std::vector<Position> city_centres(const Context& context, const Cities& cities) {
    const input::Rows& rows = context.rows("rail_stations");
    const input::Column station = rows["station"], lat = rows["lat"], lon = rows["lon"];
    std::vector<Position> centres;
    std::vector<int> counts(context.names().count<City>());
    for (std::size_t row = 0; row < rows.size; ++row) {
      if (!lat.has(row) || !lon.has(row)) continue;
      centres.resize(counts.size());
      const std::size_t city = index(cities.of_station[station[row]]);
      const Position sofar = counts[city]++ == 0 ? Position{0, 0} : centres[city];
      centres[city] = {sofar.lat + (lat.number(row) - sofar.lat) / counts[city],
                       sofar.lon + (lon.number(row) - sofar.lon) / counts[city]};
    }
    return centres;
  }

  rail::SeasonSettings seasons_;
};

}  // namespace

std::unique_ptr<Stage> railway() { return std::make_unique<Railway>(); }

}  // namespace fareflow::stages
