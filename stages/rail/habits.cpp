#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/shapes.hpp"
#include "stages/rail/products.hpp"
#include "stages/rail/purpose_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

/// After these come the tickets of each purpose.
enum Habit {
  kPassengerCount,
  kRegulars,
  kOnlyThen,
  kTickets,
  kOnDaysOff,
  kByStudents,
  kElsewhere,
  kByPurpose
};
constexpr std::array<std::string_view, kByPurpose> kMeasureNames = {
    "passengers",          "regular_passengers", "passengers_only_then",   "tickets",
    "tickets_on_days_off", "student_tickets",    "their_tickets_elsewhere"};

/// Before and after.
using HabitCounts = std::array<std::array<std::int64_t, 2>, kByPurpose + rail::kPurposes>;
/// Of all other tickets, which show what would have happened anyway, and of the chosen ones.
using Sides = std::array<HabitCounts, 2>;

class Habits : public ReduceStage<Sides> {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "habits",
        .about =
            "Compares travel on a train or between two cities before and after a date, such as that of a "
            "discount.",
        .visits = {kPassengers},
        .needs = {from_stage("purposes"), job_sets("habits.date")},
        .settings =
            {date_setting("date", date_, "The first day after the change."),
             setting("trains", train_names_, "The trains to look at."),
             setting("cities", city_names_,
                     "Or two cities, for the tickets between them both ways. With trains, both must fit."),
             setting("weeks", weeks_, "On either side, as far as the records reach on both.", {1, 520}),
             setting("regular_tickets", regular_tickets_,
                     "The fewest that a regular passenger has on one side.", kFromOne)},
        .tables = {{"habits",
                    "A row for each measure.",
                    {text("measure"), integer("days", "on either side"), integer("before"), integer("after"),
                     real("change", "0.1 is a tenth more"),
                     real("change_elsewhere", "of the same measure over all other tickets"),
                     real("net_change", "beyond that")}}}};
  }

  void begin(Context& context) override {
    if (city_names_.empty() ? train_names_.empty() : city_names_.size() != 2)
      throw InputError("habits needs `trains`, or `cities` with two names");
    trains_ = codes_of<Train>(train_names_, "trains", context.names());
    cities_ = codes_of<City>(city_names_, "cities", context.names());
    // Whole weeks, so that both sides hold each weekday equally often.
    const DayRange known = context.watched({"tickets"}).within(context.job().period);
    days_ = 7 * std::min({weeks_, (date_ - known.first) / 7, (known.last + 1 - date_) / 7});
    if (days_ <= 0) {
      throw InputError(
          fmt::format("habits.date needs a week of tickets on either side, and they run from {} to {}",
                      format_date(known.first), format_date(known.last)));
    }
  }

  void add(Bucket& bucket, Sides& sides) override {
    const Histories& histories = bucket.get<Histories>();
    const Rings& rings = bucket.get<Rings>();
    const Calendar& calendar = bucket.context().calendar();
    const rail::Purpose* purposes = bucket.get<Purposes>().data();
    for (std::size_t person = 0; person < rings.people(); ++person) {
      std::array<std::array<int, 2>, 2> tickets{};
      for (const rail::Ring& ring : rings[person]) {
        const rail::Purpose purpose = *purposes++;
        for (const Ticket& ticket : ring.of(histories.tickets[person])) {
          const Day day = day_of(ticket.departure);
          if (day < date_ - days_ || day >= date_ + days_) continue;
          const bool side = chosen(ticket), after = day >= date_;
          ++tickets[side][after];
          sides[side][kOnDaysOff][after] += calendar.is_workday(day) ? 0 : 1;
          sides[side][kByStudents][after] += ticket.type == TicketType::student ? 1 : 0;
          ++sides[side][kByPurpose + index(purpose)][after];
        }
      }
      for (const int side : {0, 1}) add_passenger(tickets[side], tickets[1 - side], sides[side]);
    }
  }

  void merge(Sides& into, Sides from) override {
    for (const int side : {0, 1}) {
      for (std::size_t measure = 0; measure < from[side].size(); ++measure) {
        for (const int after : {0, 1}) into[side][measure][after] += from[side][measure][after];
      }
    }
  }

  void finish(Context& context, Sides sides) override {
    const auto& [others, ours] = sides;
    for (std::size_t measure = 0; measure < ours.size(); ++measure) {
      const auto [before, after] = ours[measure];
      const auto& control = others[measure == kElsewhere ? kTickets : static_cast<Habit>(measure)];
      const double growth = share_of(after, before), anyway = share_of(control[1], control[0]);
      const std::string name = measure < kByPurpose
                                   ? std::string(kMeasureNames[measure])
                                   : fmt::format("{}_tickets", rail::kPurposeNames[measure - kByPurpose]);
      context.table("habits").add(name, days_, before, after, growth - 1, anyway - 1,
                                  anyway > 0 ? growth / anyway - 1 : kNoNumber);
    }
  }

 private:
  template <class Code>
  static std::vector<Code> codes_of(const std::vector<std::string>& given, std::string_view key,
                                    const Names& names) {
    std::vector<Code> codes;
    for (const std::string& name : given) {
      if (codes.emplace_back(names.find<Code>(normalise(name))) != Code::none) continue;
      const std::string near = nearest(name, names.all<Code>());
      throw InputError(fmt::format("habits.{}: the inputs have no '{}'{}", key, name,
                                   near.empty() ? "" : "; the nearest is '" + near + "'"));
    }
    return codes;
  }

  bool chosen(const Ticket& ticket) const {
    return (trains_.empty() || std::ranges::count(trains_, ticket.train) > 0) &&
           (cities_.empty() || std::minmax(ticket.from, ticket.to) == std::minmax(cities_[0], cities_[1]));
  }

  void add_passenger(std::array<int, 2> tickets, std::array<int, 2> elsewhere, HabitCounts& counts) const {
    for (const int after : {0, 1}) {
      counts[kPassengerCount][after] += tickets[after] > 0 ? 1 : 0;
      counts[kRegulars][after] += tickets[after] >= regular_tickets_ ? 1 : 0;
      counts[kOnlyThen][after] += tickets[after] > 0 && tickets[1 - after] == 0 ? 1 : 0;
      counts[kTickets][after] += tickets[after];
      counts[kElsewhere][after] += tickets[0] + tickets[1] > 0 ? elsewhere[after] : 0;
    }
  }

  Day date_ = 0;
  std::vector<std::string> train_names_, city_names_;
  int weeks_ = 13, regular_tickets_ = 4, days_ = 0;
  std::vector<Train> trains_;
  std::vector<City> cities_;
};

}  // namespace

std::unique_ptr<Stage> habits() { return std::make_unique<Habits>(); }

}  // namespace fareflow::stages
