#include <cmath>

#include <boost/algorithm/string/erase.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "engine/shapes.hpp"
#include "input/words.hpp"
#include "metro/trips/quality.hpp"
#include "stages/metro/trip_products.hpp"
#include "stages/record_counts.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

/// The first four are in the order of metro::Fault.
enum class Check {
  missing_day,
  thin_day,
  doubled_day,
  silent_station,
  unknown_station,
  twin_station,
  outsized_ids,
  lone_taps,
  blank_stations,
  same_station_trips,
  outside_service_trips,
  odd_duration_trips
};
constexpr std::array<std::string_view, 12> kCheckNames{
    "missing_day",     "thin_day",           "doubled_day",           "silent_station",
    "unknown_station", "twin_station",       "outsized_ids",          "lone_taps",
    "blank_stations",  "same_station_trips", "outside_service_trips", "odd_duration_trips"};

/// Finding the nearest name is slow, and an input with more unknown names has its columns mixed up.
constexpr std::size_t kMostSuggestions = 1000;

struct Totals {
  std::array<RecordCounts, kRecordInputs.size()> records;
  /// Of the paired trips: for taps and for ready-made trips, by check.
  std::array<std::array<std::int64_t, kCheckNames.size()>, 2> oddities{};

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & records & oddities;
  }
};

struct Row {
  Check check;
  std::int64_t count = 0;
  std::optional<DayRange> days;
  std::string_view name;
  Value expected = kMissing;
  std::string suggestion;
};

void count_oddities(const Bucket& bucket, const PairedTrips& trips, Totals& totals) {
  for (const Trip& trip : trips.items) {
    const bool ready_made = (trip.flags & kReadyMade) != 0;
    const bool whole = trip.entry_station != Station::none && trip.exit_station != Station::none;
    if (whole && (trip.flags & ~kReadyMade) == 0) continue;
    if (!bucket.context().job().period.contains(bucket.context().service_day(trip.known_time()))) continue;
    const auto add = [&](Check check, bool found) { totals.oddities[ready_made][index(check)] += found; };
    add(Check::same_station_trips, (trip.flags & kSameStation) != 0);
    add(Check::outside_service_trips, (trip.flags & kOutsideService) != 0);
    add(Check::odd_duration_trips, (trip.flags & kOddDuration) != 0);
    if (trip.mode != Mode::metro) continue;
    add(Check::lone_taps, !ready_made && (trip.entry_time == kNoTime || trip.exit_time == kNoTime));
    add(Check::blank_stations, trip.entry_time != kNoTime && trip.entry_station == Station::none);
    add(Check::blank_stations,
        (ready_made || trip.exit_time != kNoTime) && trip.exit_station == Station::none);
  }
}

/// By code, whether the job's lists of stations have it.
std::vector<bool> listed_stations(const Context& context, Domain domain) {
  std::vector<bool> listed(context.names().sorted[index(domain)].size());
  for (const char* list :
       domain == Domain::station ? std::vector{"network", "stations"} : std::vector{"rail_stations"}) {
    const input::Rows& stations = context.rows(list);
    const input::Column station = stations["station"];
    for (std::size_t row = 0; row < stations.size; ++row) listed[station[row]] = true;
  }
  return listed;
}

std::string letters_of_name(std::string_view name) {
  std::string letters = input::header_key(name);
  for (const char* apostrophe : {"'", "’"}) boost::erase_all(letters, apostrophe);
  return letters;
}

/// Commonest first: the stations of the records that a list of stations lacks, and those whose name differs
/// from a commoner one only in case, spaces or punctuation.
void find_odd_names(const Context& context, const RecordInput& input, const RecordCounts& counts,
                    std::vector<Row>& rows) {
  const auto& names = context.names().sorted[index(input.domain)];
  const std::vector<bool> listed = listed_stations(context, input.domain);
  const bool has_list = std::ranges::count(listed, true) > 0;
  std::vector<std::string> known;
  std::vector<Row> stations;
  for (std::size_t station = 0; station < names.size(); ++station) {
    const std::int64_t count = counts.total_at(station);
    if (listed[station]) known.push_back(names[station]);
    if (!listed[station] && count == 0) continue;
    const Check check = has_list && !listed[station] ? Check::unknown_station : Check::twin_station;
    stations.push_back({.check = check, .count = count, .name = names[station]});
  }
  std::ranges::stable_sort(stations, std::greater(), &Row::count);
  std::map<std::string, std::string_view> spellings;
  for (std::size_t suggested = 0; Row& row : stations) {
    if (row.check == Check::twin_station) {
      const auto [commonest, is_first] = spellings.try_emplace(letters_of_name(row.name), row.name);
      // Among numbers, punctuation tells: 1-11 is not 11-1.
      if (is_first || row.name.find_first_of("0123456789") != std::string::npos) continue;
      row.suggestion = commonest->second;
    } else if (suggested++ < kMostSuggestions) {
      row.suggestion = nearest(row.name, known);
    }
    rows.push_back(std::move(row));
  }
}

class DataQuality : public ReduceStage<Totals> {
 public:
  Declaration declare() override {
    using namespace column;
    Need records;
    for (const RecordInput& input : kRecordInputs) records = records | from_input(input.name);
    return {
        .name = "data_quality",
        .about = "Looks for faulty days, silent stations, odd names and outsized ids in the records.",
        .visits = {kCards, kCounts, kPassengers},
        .needs = {records},
        .uses = {from_stage("pairing"), from_input("network"), from_input("stations"),
                 from_input("rail_stations")},
        .settings =
            {setting("doubled_ratio", settings_.doubled_ratio,
                     "A day with this many times the usual records of its kind of day is doubled.", kFromOne),
             setting("doubled_deviations", settings_.doubled_deviations,
                     "Where days differ much, it must also lie this many standard deviations above them."),
             setting("thin_ratio", settings_.thin_ratio,
                     "A day with this share of them is thin; in a public holiday, with its square.", kShare),
             setting("overlap_share", settings_.overlap_share,
                     "A day is also doubled if this share of its rows are copies.", kShare),
             setting("festival_reach", settings_.festival_reach,
                     "Crowds are no fault in a public holiday, nor for this many times its length on "
                     "either side."),
             setting("least_records", settings_.least_records,
                     "A smaller silence, shortfall or surplus is put down to chance.", kFromOne),
             max_taps_setting(limits_.max_taps_per_day)},
        .tables = {{"data_quality",
                    "A row for each finding. The records stay in the results as they are.",
                    {text("input"), choice("check", kCheckNames), date("date"), date("last_date"),
                     text("station"), integer("count", "of records, or of what `check` names"),
                     integer("expected", "records, by the other days of that kind"),
                     text("suggestion", "the nearest known name, or the commoner spelling")}}}};
  }

  void add(Bucket& bucket, Totals& totals) override {
    for (std::size_t i = 0; i < kRecordInputs.size(); ++i) {
      if (bucket.space() == kRecordInputs[i].space) totals.records[i].add(bucket, kRecordInputs[i], limits_);
    }
    if (const PairedTrips* trips = bucket.find<PairedTrips>()) count_oddities(bucket, *trips, totals);
  }

  void merge(Totals& into, Totals from) override {
    for (std::size_t i = 0; i < into.records.size(); ++i) into.records[i].merge(from.records[i]);
    for (std::size_t i = 0; i < into.oddities.size(); ++i) {
      std::ranges::transform(into.oddities[i], from.oddities[i], into.oddities[i].begin(), std::plus{});
    }
  }

  void finish(Context& context, Totals totals) override {
    for (std::size_t i = 0; i < kRecordInputs.size(); ++i) {
      std::vector<Row> rows = findings(context, kRecordInputs[i], totals.records[i]);
      for (std::size_t check = 0; i < totals.oddities.size() && check < kCheckNames.size(); ++check) {
        if (totals.oddities[i][check] > 0)
          rows.push_back({static_cast<Check>(check), totals.oddities[i][check]});
      }
      write(context, kRecordInputs[i].name, rows);
    }
  }

 private:
  std::vector<Row> findings(const Context& context, const RecordInput& input,
                            const RecordCounts& counts) const {
    std::vector<Row> rows;
    const auto& names = context.names().sorted[index(input.domain)];
    for (const metro::Finding& found : find_faults(counts.days, context.calendar(), settings_)) {
      rows.push_back({static_cast<Check>(found.fault), found.found, found.days,
                      found.station ? std::string_view(names[*found.station]) : "", found.expected});
    }
    find_odd_names(context, input, counts, rows);
    if (counts.outsized_ids > 0) rows.push_back({Check::outsized_ids, counts.outsized_ids});
    return rows;
  }

  static void write(Context& context, std::string_view input, const std::vector<Row>& rows) {
    std::map<Check, std::int64_t> warnings;
    for (const Row& row : rows) {
      context.table("data_quality")
          .add(input, row.check, row.days ? row.days->first : kMissing, row.days ? row.days->last : kMissing,
               row.name, row.count, row.expected, row.suggestion);
      if (row.check <= Check::outsized_ids)
        warnings[row.check] += row.check == Check::outsized_ids ? row.count : 1;
    }
    std::vector<std::string> parts;
    parts.reserve(warnings.size());
    for (const auto& [check, count] : warnings)
      parts.push_back(fmt::format("{} {}", count, kCheckNames[index(check)]));
    if (!parts.empty())
      context.note(fmt::format("{}: {}; see the table data_quality", input, fmt::join(parts, ", ")));
  }

  metro::QualitySettings settings_;
  metro::PairingSettings limits_;
};

}  // namespace

std::unique_ptr<Stage> data_quality() { return std::make_unique<DataQuality>(); }

}  // namespace fareflow::stages
