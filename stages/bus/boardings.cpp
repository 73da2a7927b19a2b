#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/shapes.hpp"
#include "stages/bus/placer.hpp"
#include "stages/bus/products.hpp"
#include "stages/metro/trip_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

enum class Misfit { unknown_line, unknown_stop, stop_not_on_line, no_stop };
constexpr std::array<std::string_view, 4> kMisfitNames{"unknown_line", "unknown_stop", "stop_not_on_line",
                                                       "no_stop"};

/// Taps by misfit, line, station and stop id.
using Misfits = std::map<std::array<std::int32_t, 4>, std::int64_t>;

bool may_misfit(const Trip& trip) {
  return trip.mode == Mode::bus &&
         (trip.entry_stop == LineStop::none || trip.doubt == Doubt::line || trip.exit_time != kNoTime);
}

class Boardings : public ReduceStage<Misfits> {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "boardings",
            .about = "Counts and names the lines and stops of bus taps that `bus_stops` lacks.",
            .visits = {kCards},
            .needs = {from_input("taps"), from_stage("stop_groups"), from_stage("pairing")},
            .uses = {from_stage("vehicle_calls")},
            .tables = {
                {"unplaced_taps",
                 "A row for each line or stop at which bus taps found no place on a line, commonest first.",
                 {choice("problem", kMisfitNames, "no_stop: nothing in the tap tells one"),
                  name<Line>("line"), name<Station>("station"), name<Stop>("stop_id"), integer("taps")}}}};
  }

  void begin(Context& context) override { placer_ = BusPlacer(context); }

  void add(Bucket& bucket, Misfits& misfits) override {
    const Context& context = bucket.context();
    const auto& map = context.get<bus::StopMap>();
    const BucketRows& rows = bucket.rows("taps");
    const WhereaboutsColumns records(rows);
    const input::Column mode = rows["mode"], action = rows["action"];
    const DayRange period = context.job().period;
    const PairedTrips& trips = bucket.get<PairedTrips>();
    rows_.clear();
    for (std::size_t card = 0; card < trips.people(); ++card) {
      if (std::ranges::none_of(trips[card], may_misfit)) continue;
      for (std::size_t row = rows.starts[card]; row < rows.starts[card + 1]; ++row) rows_.push_back(row);
    }
    for (const std::size_t row : rows_) {
      if (input::mode_of_row(mode, action, row) != Mode::bus) continue;
      bus::Whereabouts record = records[row];
      const bus::FoundStop found = placer_.find(record);
      const bool placed = found.stop != LineStop::none;
      if (placed && (found.doubt != Doubt::line || record.line == Line::none)) continue;
      if (!period.contains(context.service_day(record.time))) continue;
      Misfit misfit = placed ? Misfit::stop_not_on_line : Misfit::unknown_stop;
      if (!placed && record.station == Station::none && record.id == Stop::none) misfit = Misfit::no_stop;
      if (record.line != Line::none && map.line(record.line).size() == 0) {
        misfit = Misfit::unknown_line;
        if (placed) record = {.line = record.line};
      }
      ++misfits[{static_cast<int>(misfit), static_cast<int>(record.line), static_cast<int>(record.station),
                 static_cast<int>(record.id)}];
    }
  }

  void merge(Misfits& into, Misfits from) override {
    for (const auto& [key, taps] : from) into[key] += taps;
  }

  void finish(Context& context, Misfits misfits) override {
    using Entry = std::pair<std::array<std::int32_t, 4>, std::int64_t>;
    std::vector<Entry> sorted(misfits.begin(), misfits.end());
    std::ranges::stable_sort(sorted, std::greater{}, &Entry::second);
    for (const auto& [key, taps] : sorted)
      context.table("unplaced_taps").add(key[0], key[1], key[2], key[3], taps);

    constexpr std::size_t kExamples = 3;
    constexpr const char* kTold[] = {"name a line that bus_stops lacks", "name a stop that bus_stops lacks",
                                     "name a stop at which their line does not call", "tell no stop"};
    const Names& names = context.names();
    for (int misfit = 0; misfit < std::ssize(kMisfitNames); ++misfit) {
      std::int64_t all = 0;
      std::vector<std::string_view> examples;
      for (const auto& [key, taps] : sorted) {
        if (key[0] != misfit) continue;
        all += taps;
        const bool of_line = Misfit{misfit} == Misfit::unknown_line || Misfit{misfit} == Misfit::no_stop;
        const std::string_view name = of_line       ? names.of(Line{key[1]})
                                      : key[2] >= 0 ? names.of(Station{key[2]})
                                                    : names.of(Stop{key[3]});
        if (examples.size() < kExamples && !name.empty() && std::ranges::count(examples, name) == 0)
          examples.push_back(name);
      }
      if (all == 0) continue;
      context.note(fmt::format("{} bus taps {}{}{} (see the table unplaced_taps)", all, kTold[misfit],
                               examples.empty() ? "" : ": ", fmt::join(examples, ", ")));
    }
  }

 private:
  BusPlacer placer_;
  std::vector<std::size_t> rows_;  ///< of the cards that may have such taps
};

}  // namespace

std::unique_ptr<Stage> boardings() { return std::make_unique<Boardings>(); }

}  // namespace fareflow::stages
