#include "engine/shapes.hpp"
#include "rail/overriding.hpp"
#include "stages/rail/products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

/// By call: the latest time of day at which a ticket leaves it, or -1.
using CallClocks = std::vector<Seconds>;

class TrainRuns : public ReduceStage<CallClocks> {
 public:
  Declaration declare() override {
    return {.name = "train_runs",
            .about = "Lists each train's calls, and finds from the tickets which of them lie past midnight.",
            .visits = {kPassengers},
            .needs = {from_stage("tickets"), from_input("timetable")}};
  }

  void begin(Context& context) override {
    const input::Rows& rows = context.rows("timetable");
    const input::Column train = rows["train"], station = rows["station"], seats = rows["seats"];
    std::vector<rail::Call> calls;
    for (std::size_t row = 0; row < rows.size; ++row) {
      // A train keeps its seats until a row gives others.
      const bool same_train = row > 0 && train[row] == train[row - 1];
      calls.push_back({train.code<Train>(row), station.code<RailStation>(row),
                       context.get<Cities>().of_station[station[row]],
                       !seats.has(row) && same_train ? calls.back().seats : seats[row]});
    }
    timetable_.emplace(std::move(calls), context.names().count<Train>());
  }

  CallClocks start(Context& /*context*/) override { return CallClocks(timetable_->calls().size(), -1); }

  void add(Bucket& bucket, CallClocks& clocks) override {
    for (const Ticket& ticket : bucket.get<Histories>().tickets.items) {
      const Seconds clock = time_of_day(ticket.departure);
      // Midnight is how a date alone is read.
      if (const auto call = timetable_->call_of(ticket); call && clock > 0)
        clocks[*call] = std::max(clocks[*call], clock);
    }
  }

  void merge(CallClocks& into, CallClocks from) override {
    std::ranges::transform(into, from, into.begin(), std::ranges::max);
  }

  void finish(Context& context, CallClocks clocks) override {
    timetable_->count_midnights(clocks);
    context.provide(std::move(*timetable_));
  }

 private:
  std::optional<rail::Timetable> timetable_;
};

}  // namespace

std::unique_ptr<Stage> train_runs() { return std::make_unique<TrainRuns>(); }

}  // namespace fareflow::stages
