#include <fmt/format.h>

#include "stages/metro/ledger_stage.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class DaySamples : public LedgerStage<metro::DayLedgers> {
 public:
  DaySamples() : LedgerStage("day_samples") {}

  Declaration declare() override {
    using namespace column;
    return {
        .name = "day_samples",
        .about = "Counts each day's passengers on every line and direction, and in the whole network.",
        .visits = {kCards, kCounts},
        .updates = true,
        .needs = {from_stage("trips") | from_input("od_counts") | from_input("station_counts"),
                  from_stage("line_legs")},
        .settings = {clock_setting("service_start", settings_.service_start, "Earlier entries are left out."),
                     setting("max_matrix_stations", settings_.max_matrix_stations,
                             "A larger network keeps no daily matrix, which only the paper's method needs."),
                     method_setting(method_)},
        .tables = {{"day_samples",
                    "Observed passengers: a row for each line, direction, day and station with any.",
                    {line_column(), direction_column(), date("date"), name<Station>("station"),
                     integer("boardings"), integer("alightings")}}}};
  }

  void begin(Context& context) override {
    settings_.day_start = context.job().service_day_start;
    if (method_ == DayMethod::paper) settings_.max_matrix_stations = std::numeric_limits<int>::max();
    book_.emplace(context.get<metro::LineLegs>(), context.names().count<Station>(), settings_);
  }

  void count(std::span<const metro::DayTrip> trips, metro::DayLedgers& into) override {
    book_->legs().prefetch(trips);
    for (const metro::DayTrip& trip : trips) book_->count(trip, into);
  }

  std::string basis(const Context& context) const override {
    return fmt::format("{} {} {}", context.get<LegsDigest>().value, settings_.service_start,
                       settings_.max_matrix_stations);
  }

  void adopt(const Context& context, metro::DayLedgers& kept, std::span<const Station> codes) const override {
    kept.stations.recode_rows(codes);
    if (!book_->keeps_matrix()) kept.matrix = {};
    kept.matrix.recode_rows(codes);
    kept.matrix.recode_columns(codes, context.names().count<Station>());
  }

  void finish(Context& context, metro::DayLedgers ledgers) override {
    book_->ledgers = std::move(ledgers);
    const metro::DayBook& book = context.provide(std::move(*book_));
    if (!context.writing()) return;
    store::Table& table = context.table("day_samples");
    for (const metro::Series series : book.series()) {
      const SeriesName name(context, book.legs(), series);
      const std::vector<Station> stations = book.stations(series);
      const metro::DayCounts counts = book.counts(series);
      for (std::size_t i = 0; i < counts.days.size(); ++i) {
        for (std::size_t j = 0; j < stations.size(); ++j) {
          const auto on = static_cast<Value>(counts.boardings(i, j)),
                     off = static_cast<Value>(counts.alightings(i, j));
          if (on + off > 0) table.add(name.line, name.direction, counts.days[i], stations[j], on, off);
        }
      }
    }
  }

 private:
  metro::DayBookSettings settings_;
  DayMethod method_ = DayMethod::shares;
  std::optional<metro::DayBook> book_;
};

}  // namespace

std::unique_ptr<Stage> day_samples() { return std::make_unique<DaySamples>(); }

}  // namespace fareflow::stages
