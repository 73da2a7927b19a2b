#include <algorithm>

#include "engine/stage.hpp"
#include "rail/history.hpp"
#include "stages/rail/previous_homes.hpp"
#include "stages/rail/products.hpp"
#include "stages/rail/ticket_sieve.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

/// A later arrival is a placeholder, such as 2099-12-31.
constexpr Seconds kLongestRide = 14 * kDay;

/// What a person's rows agree on; kMissing if they give nothing, or contradict each other.
template <class Read>
Value agreed(const BucketRows& rows, std::size_t person, Read read) {
  Value known = kMissing;
  for (std::size_t row = rows.starts[person]; row < rows.starts[person + 1]; ++row) {
    const Value value = read(row);
    if (value != kMissing && known != kMissing && value != known) return kMissing;
    known = std::max(known, value);
  }
  return known;
}

class Tickets : public BucketStage {
 public:
  Declaration declare() override {
    return {
        .name = "tickets",
        .about = "Leaves out refunds and repeats, and puts each passenger's tickets in the order of travel.",
        .visits = {kPassengers},
        .needs = {from_stage("railway")},
        .uses = {from_input("tickets"), from_input("passengers"), from_input("residence_labels"),
                 from_input("ring_labels"), job_sets("previous")}};
  }

  void begin(Context& context) override {
    if (!context.job().previous.empty()) previous_.emplace(context);
  }

  void visit(Bucket& bucket) override {
    read_tickets(bucket);
    read_passengers(bucket);
    account_for_strangers(bucket);
    if (previous_) previous_->add_to(histories_, bucket);
    bucket.provide(histories_);
  }

 private:
  void account_for_strangers(const Bucket& bucket) const {
    for (const char* input : {"residence_labels", "ring_labels"}) {
      const BucketRows& rows = bucket.rows(input);
      std::size_t unmatched = 0;
      for (std::size_t person = 0; rows.size > 0 && person < bucket.people().size(); ++person) {
        if (histories_.tickets[person].empty()) unmatched += rows.starts[person + 1] - rows.starts[person];
      }
      bucket.account(input, Outcome::ignored, "the passenger has no ticket",
                     static_cast<std::int64_t>(unmatched));
    }
  }

  void read_tickets(const Bucket& bucket) {
    using enum TicketSieve::Fate;
    const BucketRows& rows = bucket.rows("tickets");
    const auto& fates = sieve_.sift(rows);
    bucket.account("tickets", Outcome::ignored, "refunded", std::ranges::count(fates, refunded));
    bucket.account("tickets", Outcome::ignored, "repeated", std::ranges::count(fates, repeated));

    const auto& city_of = bucket.context().get<Cities>().of_station;
    const input::Column departure = rows["departure"], arrival = rows["arrival"], from = rows["from_station"],
                        to = rows["to_station"], train = rows["train"], type = rows["ticket_type"];
    ByPerson<Ticket>& tickets = histories_.tickets;
    tickets.clear();
    std::int64_t endless_rides = 0;
    for (std::size_t person = 0; person < bucket.people().size(); ++person) {
      for (std::size_t row = rows.starts[person]; row < rows.starts[person + 1]; ++row) {
        if (fates[row] != used) continue;
        const bool endless = arrival[row] > departure[row] + kLongestRide;
        endless_rides += endless;
        tickets.items.push_back({departure[row], endless ? kNoTime : arrival[row], city_of[from[row]],
                                 city_of[to[row]], from.code<RailStation>(row), to.code<RailStation>(row),
                                 train.code<Train>(row), type.code(row, TicketType::adult)});
      }
      sorter_.sort(tickets.open());
      tickets.close();
    }
    bucket.account("tickets", Outcome::repaired, "arrival left out, as over two weeks after the departure",
                   endless_rides);
  }

  void read_passengers(const Bucket& bucket) {
    const BucketRows& rows = bucket.rows("passengers");
    const input::Column native = rows["native_city"], birth_year = rows["birth_year"];
    histories_.passengers.assign(bucket.people().size(), {});
    std::int64_t repeats = 0;
    const std::vector<City>& meant = bucket.context().get<Cities>().meant;
    for (std::size_t person = 0; rows.size > 0 && person < bucket.people().size(); ++person) {
      const Value city = agreed(rows, person, [&](std::size_t row) {
        return native.has(row) ? static_cast<Value>(meant[native[row]]) : kMissing;
      });
      const Value year = agreed(rows, person, [&](std::size_t row) { return birth_year[row]; });
      histories_.passengers[person] = {city == kMissing ? City::none : static_cast<City>(city),
                                       year == kMissing ? 0 : static_cast<int>(year)};
      repeats += std::max<std::int64_t>(
          static_cast<std::int64_t>(rows.starts[person + 1] - rows.starts[person]) - 1, 0);
    }
    bucket.account("passengers", Outcome::ignored, "the passenger has another row", repeats);
  }

  std::optional<PreviousHomes> previous_;
  TicketSieve sieve_;
  rail::HistorySorter sorter_;
  Histories histories_;
};

}  // namespace

std::unique_ptr<Stage> tickets() { return std::make_unique<Tickets>(); }

}  // namespace fareflow::stages
