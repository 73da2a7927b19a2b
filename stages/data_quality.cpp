#include <cmath>

#include <boost/algorithm/string/erase.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "engine/shapes.hpp"
#include "input/words.hpp"
#include "learn/statistics.hpp"
#include "metro/trips/quality.hpp"
#include "stages/metro/trip_products.hpp"
#include "stages/survey.hpp"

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
  std::array<Survey, kRecordInputs.size()> surveys;
  /// Of the paired trips: for taps and for ready-made trips, by check.
  std::array<std::array<std::int64_t, kCheckNames.size()>, 2> oddities{};

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & surveys & oddities;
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

/// The standard deviation of a day's log records among the days of its kind, judged by the middle ones so
/// that faults do not raise it. Terms and seasons make it large on a railway.
double spread_of_days(const Survey& survey, const Calendar& calendar) {
  constexpr double kDeviationsPerMedian = 1.4826;
  constexpr std::size_t kLeastDays = 14;
  std::array<std::vector<double>, 2> logs;
  for (const auto& [day, records] : survey.days) {
    if (records.records > 0) logs[calendar.is_workday(day)].push_back(std::log(records.records));
  }
  std::vector<double> distances;
  for (std::vector<double>& of_kind : logs) {
    const double usual = of_kind.empty() ? 0 : median(of_kind);
    for (const double value : of_kind) distances.push_back(std::abs(value - usual));
  }
  return distances.size() < kLeastDays ? 0 : kDeviationsPerMedian * median(distances);
}

/// On some days, by the station's share of all other days of their kinds. Its share of the days on which it
/// has any would make much of a halt with six tickets a year.
double due_records(const Survey& survey, const Calendar& calendar, std::size_t station, DayRange days) {
  std::array<double, 2> within{}, outside{}, at_station{};
  for (const auto& [day, records] : survey.days) {
    const bool kind = calendar.is_workday(day);
    (days.contains(day) ? within : outside)[kind] += static_cast<double>(records.records);
    at_station[kind] += static_cast<double>(records.count_at(station));
  }
  const auto due = [&](bool kind) { return at_station[kind] * within[kind] / std::max(outside[kind], 1.0); };
  return due(false) + due(true);
}

/// Whether a silent station is only a small one, or a thin day only the lull of a public holiday.
bool is_excused(const metro::Finding& finding, const Survey& survey, const Calendar& calendar,
                const metro::QualitySettings& settings) {
  if (finding.station)
    return due_records(survey, calendar, *finding.station, finding.days) < settings.least_records;
  const Break* holiday = calendar.break_at(finding.days.first);
  return finding.fault == metro::Fault::thin_day && holiday != nullptr &&
         holiday->days.contains(finding.days.last) &&
         static_cast<double>(finding.found) / static_cast<double>(finding.expected) >
             settings.thin_ratio * settings.thin_ratio;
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
void find_odd_names(const Context& context, const RecordInput& input, const Survey& survey,
                    std::vector<Row>& rows) {
  const auto& names = context.names().sorted[index(input.domain)];
  const std::vector<bool> listed = listed_stations(context, input.domain);
  const bool has_list = std::ranges::count(listed, true) > 0;
  std::vector<std::string> known;
  std::vector<Row> stations;
  for (std::size_t station = 0; station < names.size(); ++station) {
    const std::int64_t count = survey.total_at(station);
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
             setting("doubled_deviations", doubled_deviations_,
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
             max_taps_setting(max_taps_per_day_)},
        .tables = {{"data_quality",
                    "A row for each finding. The records stay in the results as they are.",
                    {text("input"), choice("check", kCheckNames), date("date"), date("last_date"),
                     text("station"), integer("count", "of records, or of what `check` names"),
                     integer("expected", "records, by the other days of that kind"),
                     text("suggestion", "the nearest known name, or the commoner spelling")}}}};
  }

  void add(Bucket& bucket, Totals& totals) override {
    for (std::size_t i = 0; i < kRecordInputs.size(); ++i) {
      if (bucket.space() == kRecordInputs[i].space)
        totals.surveys[i].add(bucket, kRecordInputs[i], max_taps_per_day_);
    }
    if (const PairedTrips* trips = bucket.find<PairedTrips>()) count_oddities(bucket, *trips, totals);
  }

  void merge(Totals& into, Totals from) override {
    for (std::size_t i = 0; i < into.surveys.size(); ++i) into.surveys[i].merge(from.surveys[i]);
    for (std::size_t i = 0; i < into.oddities.size(); ++i) {
      std::ranges::transform(into.oddities[i], from.oddities[i], into.oddities[i].begin(), std::plus{});
    }
  }

  void finish(Context& context, Totals totals) override {
    for (std::size_t i = 0; i < kRecordInputs.size(); ++i) {
      std::vector<Row> rows = findings(context, kRecordInputs[i], totals.surveys[i]);
      for (std::size_t check = 0; i < totals.oddities.size() && check < kCheckNames.size(); ++check) {
        if (totals.oddities[i][check] > 0)
          rows.push_back({static_cast<Check>(check), totals.oddities[i][check]});
      }
      write(context, kRecordInputs[i].name, rows);
    }
  }

 private:
  std::vector<Row> findings(const Context& context, const RecordInput& input, const Survey& survey) const {
    std::vector<Row> rows;
    const auto& names = context.names().sorted[index(input.domain)];
    metro::QualitySettings settings = settings_;
    settings.doubled_ratio = std::max(
        settings.doubled_ratio, std::exp(doubled_deviations_ * spread_of_days(survey, context.calendar())));
    for (const metro::Finding& found : find_faults(survey.days, context.calendar(), settings)) {
      if (is_excused(found, survey, context.calendar(), settings)) continue;
      rows.push_back({static_cast<Check>(found.fault), found.found, found.days,
                      found.station ? std::string_view(names[*found.station]) : "", found.expected});
    }
    find_odd_names(context, input, survey, rows);
    if (survey.outsized_ids > 0) rows.push_back({Check::outsized_ids, survey.outsized_ids});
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
  double doubled_deviations_ = 3;
  int max_taps_per_day_ = metro::PairingSettings{}.max_taps_per_day;
};

}  // namespace

std::unique_ptr<Stage> data_quality() { return std::make_unique<DataQuality>(); }

}  // namespace fareflow::stages
