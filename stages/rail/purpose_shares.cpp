#include <numeric>
#include <utility>

#include "engine/stage.hpp"
#include "stages/rail/products.hpp"
#include "stages/rail/purpose_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

enum By { kYear, kMonth, kHoliday, kTrain, kCityPair, kWays };

/// The tally has a row of keys for each year: those of each way of dividing the tickets, end to end.
class PurposeShares : public TallyStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "purpose_shares",
            .about = "Counts tickets by purpose for each year, month, holiday, train and pair of cities.",
            .visits = {kPassengers},
            .needs = {from_stage("purposes")},
            .tables = {{"purpose_shares",
                        "A row for each group and purpose with a ticket. Of the columns that name a group, "
                        "`by` says which are filled.",
                        {small("year"), choice("by", {"year", "month", "holiday", "train", "city_pair"}),
                         small("month"), text("holiday", "with its bridge days"), date("holiday_start"),
                         name<Train>("train"), name<City>("origin"), name<City>("destination"),
                         choice("purpose", rail::kPurposeNames), integer("tickets"),
                         real("share", "of the group's tickets")}}}};
  }

  TallyShape tally_shape(Context& context) override {
    days_ = context.reported({"tickets"});
    first_year_ = year_of(days_.first);
    years_ = days_.size() == 0 ? 0 : year_of(days_.last) - first_year_ + 1;
    cities_ = std::ssize(context.names().all<City>());
    const auto holidays = std::ssize(context.calendar().breaks());
    firsts_ = {0, 1, 12, holidays, std::ssize(context.names().all<Train>()), cities_};
    std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
    by_date_.resize(years_ * firsts_[kTrain]);
    return {{years_, firsts_[kWays], cities_}, rail::kPurposes};
  }

  void count(Bucket& bucket, Tally& tally) override {
    const auto& railway = bucket.context().get<rail::Context>();
    const Histories& histories = bucket.get<Histories>();
    const Rings& rings = bucket.get<Rings>();
    const rail::Purpose* purposes = bucket.get<Purposes>().data();
    for (std::size_t person = 0; person < rings.people(); ++person) {
      for (const rail::Ring& ring : rings[person]) {
        const int purpose = static_cast<int>(*purposes++);
        for (const Ticket& ticket : ring.of(histories.tickets[person])) {
          if (!days_.contains(day_of(ticket.departure))) continue;
          const rail::DayFacts& day = railway.at(ticket.departure);
          const int year = day.year - first_year_;
          ByPurpose* const dates = &by_date_[year * firsts_[kTrain]];
          ++dates[kYear][purpose];
          ++dates[firsts_[kMonth] + day.month - 1][purpose];
          dates[firsts_[kHoliday] + day.holiday - 1][purpose] += day.holiday != 0 ? 1 : 0;
          if (ticket.train != Train::none)
            tally.add({year, firsts_[kTrain] + index(ticket.train), 0}, 1, purpose);
          tally.add({year, firsts_[kCityPair] + index(ticket.from), ticket.to}, 1, purpose);
        }
      }
    }
    for (std::int64_t key = 0; key < std::ssize(by_date_); ++key) {
      for (int purpose = 0; purpose < std::ssize(by_date_[key]); ++purpose) {
        const std::int64_t tickets = std::exchange(by_date_[key][purpose], 0);
        if (tickets > 0) tally.add({key / firsts_[kTrain], key % firsts_[kTrain], 0}, tickets, purpose);
      }
    }
  }

  void visit(Bucket& bucket) override {
    const Cells& cells = bucket.cells();
    store::Table& table = bucket.table("purpose_shares");
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      const auto place = cells.place(cell);
      const auto by = std::ranges::upper_bound(firsts_, place[1]) - firsts_.begin() - 1;
      const std::int64_t key = place[1] - firsts_[by];
      const Break* holiday = by == kHoliday ? &bucket.context().calendar().breaks()[key] : nullptr;
      ByPurpose tickets;
      for (int purpose = 0; purpose < std::ssize(tickets); ++purpose)
        tickets[purpose] = cells.count(cell, purpose);
      const std::int64_t all = std::reduce(tickets.begin(), tickets.end());
      for (std::size_t purpose = 0; purpose < tickets.size(); ++purpose) {
        if (tickets[purpose] == 0) continue;
        table.add(first_year_ + place[0], by, by == kMonth ? key + 1 : kMissing,
                  holiday != nullptr ? std::string_view(holiday->name) : "",
                  holiday != nullptr ? holiday->days.first : kMissing, by == kTrain ? key : -1,
                  by == kCityPair ? key : -1, by == kCityPair ? place[2] : -1, purpose, tickets[purpose],
                  share_of(tickets[purpose], all));
      }
    }
  }

 private:
  using ByPurpose = std::array<std::int64_t, rail::kPurposes>;

  DayRange days_;
  int first_year_ = 0;
  std::int64_t years_ = 0, cities_ = 0;
  std::array<std::int64_t, kWays + 1> firsts_{};  ///< of each way's keys
  std::vector<ByPurpose> by_date_;                ///< the few keys before the trains', summed here first
};

}  // namespace

std::unique_ptr<Stage> purpose_shares() { return std::make_unique<PurposeShares>(); }

}  // namespace fareflow::stages
