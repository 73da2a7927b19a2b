#include <fmt/format.h>

#include "output/explain/story.hpp"
#include "rail/rings.hpp"
#include "stages/rail/purpose_products.hpp"
#include "stages/rail/saved.hpp"

namespace fareflow::output {
namespace {

using namespace rail;

std::string span_of(float days) {
  return days < 2 ? fmt::format("{:.1f} hours", days * 24) : fmt::format("{:.1f} days", days);
}

/// Retraces a run's steps for one passenger, from the tickets, settings and models that it stored.
class Retracing : Story {
 public:
  explicit Retracing(const Dossier& dossier) : Story(dossier) {}

  std::string tell() {
    const std::vector<Record> stored_homes = dossier_.rows("residence");
    read_history();
    if (history_.empty() && stored_homes.empty()) return {};
    cities_ = names_in("residence", "city");
    line("Passenger {}", dossier_.id());
    read_passenger();
    if (history_.empty()) {
      for (const Record& home : stored_homes)
        line("Home in {}: {}, confidence {:.3f}", home["year"], home.text("city"), home.number("confidence"));
      line("The evidence and the rings need the stage rings, which this run left out.");
      return text_;
    }
    context_ = dossier_.model<Context>("railway").value();
    tell_rings(tell_homes(dossier_.model<stages::SavedResidence>("residence").value(), stored_homes));
    for (const Record& chain : dossier_.rows("chains"))
      line("\nChain of {}: {}", chain["year"], chain.text("type"));
    return text_;
  }

 private:
  std::vector<std::string> names_in(std::string_view table, std::string_view column) const {
    const auto reader = dossier_.results().open(table);
    return reader->schema().columns[reader->column(column)].names;
  }
  const std::string& name(City city) const { return cities_[index(city)]; }

  void read_history() {
    const auto saved = dossier_.model<stages::SavedRings>("rings");
    if (!saved) return;
    // In the order of the rings: tickets that have only a date cannot be sorted again.
    std::vector<Record> legs = dossier_.rows("outside_legs");
    const std::vector<Record> reported = dossier_.rows("ring_legs");
    const auto later = std::ranges::find_if(legs, [&](const Record& leg) {
      return leg["leg"] == 1 && day_of(leg["departure"]) > saved->period.last;
    });
    legs.insert(later, reported.begin(), reported.end());
    for (const Record& leg : legs) {
      if (leg["departure"] == kNoTime) continue;
      // Stations are not stored. They matter only to whether a same-city leg returns, and then it is the
      // second leg of its ring.
      history_.push_back({.departure = leg["departure"],
                          .arrival = leg["arrival"],
                          .from = leg.code<City>("from_city"),
                          .to = leg.code<City>("to_city"),
                          .to_station = leg.code<RailStation>("leg"),
                          .type = leg.code<TicketType>("ticket_type")});
    }
  }

  void read_passenger() {
    for (const Record& facts : dossier_.rows("passenger_facts")) {
      passenger_.native = facts.code<City>("native_city");
      if (passenger_.native != City::none) line("Native place: {}", name(passenger_.native));
      if (facts["birth_year"] == kMissing) continue;
      passenger_.birth_year = static_cast<int>(facts["birth_year"]);
      line("Born: {}", passenger_.birth_year);
    }
    for (const Record& row : dossier_.rows("previous_residence")) {
      const Residence& home = passenger_.previous = residence_of(row);
      line("Home in {}, by the previous run: {}, confidence {:.3f}", home.year,
           home.city == City::none ? "a city that this run lacks" : name(home.city), home.confidence);
    }
  }

  static Residence residence_of(const Record& row) {
    return {static_cast<int>(row["year"]), row.code<City>("city"),
            static_cast<float>(row.number("confidence"))};
  }

  std::vector<Residence> tell_homes(const stages::SavedResidence& saved, const std::vector<Record>& stored) {
    ResidenceBatch batch(context_, saved.settings, saved.model);
    batch.add(history_, passenger_);
    batch.decide();
    std::vector<Residence> homes(batch.homes(0).begin(), batch.homes(0).end());
    ResidenceFinder finder(context_, saved.settings);
    finder.find(history_, passenger_);
    for (std::size_t i = 0; i < homes.size(); ++i) {
      for (const Record& row : stored) {
        if (row["year"] == homes[i].year) homes[i] = residence_of(row);
      }
      line("\nHome in {}: {}, confidence {:.3f}", homes[i].year, name(homes[i].city), homes[i].confidence);
      tell_candidates(finder.evidence(), finder.evidence().years()[i], saved.model);
    }
    return homes;
  }

  void tell_candidates(const Evidence& evidence, const TravelYear& year, const ResidenceModel& model) {
    CandidateRows running;
    running.add(context_, evidence, year, history_, passenger_, model.doubt);
    ForestScorer scorer;
    const bool asked = !model.forest.empty() && running.cities.size() > 1;
    const auto votes =
        asked ? scorer.vote(model.forest, running.values, kSettledHomeShare) : std::span<const ClassShares>();
    line("  {}", asked ? "The scores left doubt, so the forest decided." : "The highest score decided.");
    line(
        "    score  forest   stay   open  ordinary  weekend  visits  holiday  school  pauses  other years  "
        "city");
    std::vector<Candidate> candidates(evidence.of(year).begin(), evidence.of(year).end());
    std::ranges::stable_sort(candidates, std::greater{}, &Candidate::score);
    for (const Candidate& c : candidates) {
      const std::size_t place = std::ranges::find(running.cities, c.city) - running.cities.begin();
      line(
          "  {:7.2f} {:>7} {:6.1f} {:6.1f} {:9.0f} {:8.0f} {:7.0f} {:8.0f} {:7.0f} {:7.1f} {:12.1f}  "
          "{}{}{}{}",
          c.score(), place < votes.size() ? fmt::format("{:.0f}%", 100 * votes[place][1]) : "", c.stay_days,
          c.open_days, c.ordinary_days, c.weekend_nights, c.visits, c.holiday_ends, c.school_days,
          c.pause_log_odds, c.other_years, name(c.city), c.city == passenger_.native ? ", native place" : "",
          c.city == history_[year.first_ticket].from ? ", first origin" : "",
          c.city == history_[year.first_ticket + year.tickets - 1].to ? ", last destination" : "");
    }
  }

  void tell_rings(const std::vector<Residence>& homes) {
    const auto saved = dossier_.model<stages::SavedRings>("rings").value();
    const std::vector<std::string> purposes = purposes_told();
    RingFinder finder(context_, saved.settings, true);
    std::size_t number = 0;
    for (const Ring& ring : finder.find(history_, homes, passenger_)) {
      const bool reported = saved.period.contains(day_of(ring.start));
      line("\n{}: {} {}", reported ? fmt::format("Ring {}", ++number) : "Ring outside the period",
           kTopologyNames[index(ring.topology)], letters_of(ring));
      if (reported && number <= purposes.size()) line("  purpose {}", purposes[number - 1]);
      const Ticket* const last = &ring.of(history_).back();
      const auto why = [&](const Ticket* ticket) {
        return reason_for(finder.links()[ticket - history_.data()], saved.settings);
      };
      for_each_edge(ring, history_, [&](City from, City to, const Ticket* ticket) {
        if (ticket == nullptr) return line("  {:19}  {} ... {}, by other means", "gap", name(from), name(to));
        line("  {}  {} -> {}{}{}", format_time(ticket->departure), name(from), name(to),
             ticket->arrival == kNoTime ? "" : ", arriving " + format_time(ticket->arrival),
             ticket->type == TicketType::student ? ", student ticket" : "");
        if (ticket != last) line("      joined: {}", why(ticket));
      });
      line("      cut: {}", why(last));
    }
  }

  std::vector<std::string> purposes_told() const {
    const auto saved = dossier_.model<stages::SavedPurposes>("purposes");
    std::vector<std::string> told;
    for (const Record& row : dossier_.rows("purposes")) {
      const Value rule = row["rule"];
      told.push_back(rule == kMissing ? fmt::format("{}, by the learnt model", row.text("purpose"))
                                      : fmt::format("{}, by rule {}: {}", row.text("purpose"), rule,
                                                    saved->rule_names.at(rule - 1)));
    }
    return told;
  }

  static std::string reason_for(const Link& link, const RingSettings& settings) {
    const std::string pause = span_of(link.pause_days);
    switch (link.reason) {
      case Reason::same_city_change:
        return "a same-city leg follows in " + pause;
      case Reason::same_city_return:
        return "a same-city leg returns in " + pause;
      case Reason::arrived_home:
        return "it arrives home";
      case Reason::left_home:
        return "the next ticket leaves from home, " + pause + " later";
      case Reason::last_ticket:
        return "it is the last ticket";
      case Reason::short_pause:
      case Reason::long_pause:
        break;
    }
    const char* const side = link.cut() ? "at least" : "under";
    if (settings.method == RingMethod::plain) {
      return fmt::format("the next departure is {} later, {} {:.3g} days", span_of(link.distance), side,
                         settings.plain_threshold_days);
    }
    std::string weights;
    for (std::size_t term = 0; term < kTerms; ++term) {
      if ((link.terms >> term & 1) != 0)
        weights += fmt::format(" x {:.3g} ({})", settings.distance.weights[term], kTermNames[term]);
    }
    if (!weights.empty()) weights += " = " + span_of(link.distance);
    return fmt::format("a pause of {}{}, {} {:.3g} days", pause, weights, side,
                       settings.distance.threshold_days);
  }

  Context context_;
  std::vector<std::string> cities_;
  std::vector<Ticket> history_;
  Passenger passenger_;
};

}  // namespace

std::string explain_passenger(const Dossier& dossier) { return Retracing(dossier).tell(); }

}  // namespace fareflow::output
