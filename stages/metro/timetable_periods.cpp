#include <map>

#include "engine/stage.hpp"
#include "stages/metro/day_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class TimetablePeriods : public GlobalStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "timetable_periods",
        .about =
            "Splits each type of day into periods of like demand, and finds the headway that carries each.",
        .needs = {from_stage("day_types")},
        .settings = {setting("explained", settings_.explained,
                             "The fewest periods that explain this share of how demand varies.", kShare),
                     setting("max_periods", settings_.max_periods, "The most periods in a day.",
                             {1, metro::kSlots}),
                     duration("min_period_minutes", settings_.min_period, kMinute, "The shortest period."),
                     setting("fringe_share", settings_.fringe_share,
                             "The share of passengers at either end of the day that gets no period.",
                             {0, 0.4}),
                     setting("train_capacity", settings_.train_capacity,
                             "Passengers in a train, where the network gives none.", kFromOne),
                     setting("load_factor", settings_.load_factor,
                             "How full trains may be in a period's busiest half hour.", kPositive),
                     duration("min_headway_seconds", settings_.min_headway, 1,
                              "The least that the signalling allows.", kFromOne),
                     duration("max_headway_seconds", settings_.max_headway, 1,
                              "The most that passengers should wait.", kFromOne)},
        .tables = {
            {"timetable_periods",
             "A row for each line, direction, type of day and period. Line `all` has no sections.",
             {line_column(), direction_column(), small("cluster"), choice("label", metro::kDayKindNames),
              column::clock("start"), column::clock("end"), real("boardings_per_hour"),
              name<Station>("from_station", "of the busiest section"), name<Station>("to_station"),
              real("load_per_hour", "on that section, in the period's busiest half hour"),
              integer("headway_seconds"), fraction("load_factor", "at that headway")}}}};
  }

  void run(Context& context) override {
    const auto& book = context.get<metro::DayBook>();
    for (std::size_t i = 0; const metro::Series series : book.series()) {
      std::map<std::pair<int, metro::DayKind>, std::vector<Day>> days_by_type;
      for (const metro::DayType& type : context.get<TypesBySeries>()[i++]) {
        if (type.cluster != metro::kOutlier) days_by_type[{type.cluster, type.label}].push_back(type.day);
      }
      const SeriesName name(context, book.legs(), series);
      for (const auto& [type, days] : days_by_type) {
        for (const metro::TimetablePeriod& period :
             timetable_periods(book.profile(series, days), settings_)) {
          network::Section busiest;
          double load = kNoNumber;
          Value headway = kMissing;
          if (period.busiest_section) {
            busiest = context.get<network::MetroGraph>().section(
                book.legs().services()[*series].sections[*period.busiest_section]);
            if (!(busiest.capacity > 0)) busiest.capacity = settings_.train_capacity;
            load = period.load_per_hour;
            headway = headway_for(load, busiest.capacity, settings_);
          }
          context.table("timetable_periods")
              .add(name.line, name.direction, type.first, type.second, period.start, period.end,
                   period.boardings_per_hour, busiest.from, busiest.to, load, headway,
                   load * headway / kHour / busiest.capacity);
        }
      }
    }
  }

 private:
  metro::TimetableSettings settings_;
};

}  // namespace

std::unique_ptr<Stage> timetable_periods() { return std::make_unique<TimetablePeriods>(); }

}  // namespace fareflow::stages
