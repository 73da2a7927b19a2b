// The mean working day and day off at each station and on each section, for the report.
#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "core/days.hpp"
#include "engine/stage.hpp"
#include "metro/patterns/station_flows.hpp"
#include "stages/metro/route_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

/// Means of the riders at some places. Periods that start within one hour are joined.
class MeanDays {
 public:
  struct Mean {
    std::size_t place;
    bool day_off;
    Seconds start, end;  ///< kNoTime for the whole day
    double riders, peak;
  };

  /// `totals` are the riders of each day. The nearly empty days at the edges of an export are left out.
  MeanDays(const Calendar& calendar, const std::map<Day, double>& totals, std::size_t places)
      : calendar_(calendar), days_(full_days(totals)), sums_(places) {
    for (const Day day : days_) ++counts_[!calendar.is_workday(day)];
  }

  const std::vector<Day>& days() const { return days_; }

  /// `start` is kNoTime for riders without a time, who count only in the whole day.
  void add(std::size_t place, Day day, Seconds start, Seconds end, double riders) {
    if (riders == 0) return;
    sums_[place].resize(2 * kSlots);
    Sum* const sums = &sums_[place][calendar_.is_workday(day) ? 0 : kSlots];
    sums[kWholeDay].add(riders);
    if (start == kNoTime) return;
    const auto hour = std::min<std::size_t>(start / kHour, kWholeDay - 1);
    sums[hour].add(riders);
    auto& [first, last] = spans_[hour];
    first = first == kNoTime ? start : std::min(first, start);
    last = std::max(last, end);
  }

  std::vector<Mean> means() const {
    std::vector<Mean> all;
    for (std::size_t place = 0; place < sums_.size(); ++place) {
      for (std::size_t i = 0; i < sums_[place].size(); ++i) {
        const auto [riders, peak] = sums_[place][i];
        const auto [start, end] = spans_[i % kSlots];
        if (riders > 0) all.push_back({place, i >= kSlots, start, end, riders / counts_[i / kSlots], peak});
      }
    }
    return all;
  }

 private:
  static constexpr std::size_t kWholeDay = 48, kSlots = kWholeDay + 1;  // a service day ends on the next date

  struct Sum {
    double riders = 0, peak = 0;

    void add(double more) {
      riders += more;
      peak = std::max(peak, more);
    }
  };
  struct Span {
    Seconds first = kNoTime, last = kNoTime;
  };

  const Calendar& calendar_;
  std::vector<Day> days_;
  std::array<int, 2> counts_{};  ///< of working days and days off
  std::vector<std::vector<Sum>> sums_;
  std::array<Span, kSlots> spans_;
};

std::vector<column::Column> with_mean(std::vector<column::Column> columns) {
  using namespace column;
  columns.insert(columns.end(),
                 {choice("days", {"workday", "day_off"}), column::clock("start", "empty for the whole day"),
                  column::clock("end"), fraction("passengers", "on the mean day"),
                  fraction("peak", "the most in one period of one day")});
  return columns;
}

class ReportStations : public GlobalStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "report_stations",
            .about = "Finds each metro station's mean working day and day off.",
            .needs = {from_stage("station_flows")},
            .tables = {
                {"report_stations", "A row for each station, way through the gates, kind of day and period.",
                 with_mean({name<Station>("station"), choice("gate", {"entries", "exits"})})},
                {"report_days",
                 "A row for each service day.",
                 {date("date"), integer("entries", "with the inferred ones"),
                  integer("peak", "the most in one period")}}}};
  }

  void run(Context& context) override {
    const auto& flows = context.get<metro::StationFlows>();
    const metro::Periods& periods = flows.periods();
    const auto stations = static_cast<std::int32_t>(context.names().count<Station>());
    std::map<Day, double> totals;
    for (const Day day : flows.ledger.days()) totals[day] = flows.ledger.total(day);
    MeanDays mean(context.calendar(), totals, 2 * stations);

    for (const auto& [day, total] : totals) {
      const bool counts = std::ranges::binary_search(mean.days(), day);
      std::vector<std::int64_t> by_period(periods.count() + 1);
      for (std::int32_t code = 0; code < stations; ++code) {
        for (int next = 0; const metro::StationFlow& flow : flows.flows(day, Station{code})) {
          const int period = next++;
          by_period[period] += flow.entries + flow.inferred_entries;
          if (!counts) continue;
          const bool timed = period < periods.count();
          const Seconds start = timed ? periods.start(period) : kNoTime,
                        end = timed ? periods.end(period) : 0;
          mean.add(2 * code, day, start, end, flow.entries + flow.inferred_entries);
          mean.add(2 * code + 1, day, start, end, flow.exits + flow.inferred_exits);
        }
      }
      context.table("report_days")
          .add(day, std::reduce(by_period.begin(), by_period.end()), std::ranges::max(by_period));
    }
    store::Table& table = context.table("report_stations");
    for (const MeanDays::Mean& m : mean.means())
      table.add(m.place / 2, m.place % 2, m.day_off, m.start, m.end, m.riders, m.peak);
  }
};

class ReportSections : public GlobalStage {
 public:
  Declaration declare() override {
    return {.name = "report_sections",
            .about = "Finds each section's load on the mean working day and day off.",
            .needs = {from_stage("section_loads")},
            .tables = {{"report_sections", "A row for each section, kind of day and period.",
                        with_mean({column::integer("section", "a row of `sections`, from 0")})}}};
  }

  void run(Context& context) override {
    const auto& [loads, period_seconds] = context.get<PeriodLoads>();
    const std::size_t sections = context.get<network::MetroGraph>().sections().size();
    std::map<Day, double> totals;
    for (const auto& [period, parts] : loads.riders)
      totals[period.day] += std::accumulate(parts.begin(), parts.end(), 0.0);
    MeanDays mean(context.calendar(), totals, sections);

    for (const auto& [period, parts] : loads.riders) {
      if (!std::ranges::binary_search(mean.days(), period.day)) continue;
      const Seconds start =
          period.number == metro::LoadPeriod::kUntimed ? kNoTime : period.number * period_seconds;
      for (std::size_t i = 0; i < sections; ++i)
        mean.add(i, period.day, start, start + period_seconds,
                 static_cast<double>(parts[i]) / metro::kRiderParts);
    }
    store::Table& table = context.table("report_sections");
    for (const MeanDays::Mean& m : mean.means())
      table.add(m.place, m.day_off, m.start, m.end, m.riders, m.peak);
  }
};

}  // namespace

std::unique_ptr<Stage> report_stations() { return std::make_unique<ReportStations>(); }
std::unique_ptr<Stage> report_sections() { return std::make_unique<ReportSections>(); }

}  // namespace fareflow::stages
