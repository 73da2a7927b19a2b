#include <algorithm>

#include <fmt/format.h>

#include "bus/commuters/commuter.hpp"
#include "output/explain/story.hpp"

namespace fareflow::output {
namespace {

/// Tells a card's trips, journeys, commute and custom route from the stored tables.
class CardStory : Story {
 public:
  explicit CardStory(const Dossier& dossier) : Story(dossier) {}

  std::string tell() {
    const std::vector<Record> trips = dossier_.rows("trips");
    if (trips.empty()) return {};
    line("Card {}. A star marks what was filled in.", dossier_.id());
    for (const Record& trip : trips) tell_trip(trip);
    tell_journeys();
    tell_commute();
    return text_;
  }

 private:
  static std::string_view station(const Record& row, std::string_view column) {
    return row.text(column).empty() ? "an unknown station" : row.text(column);
  }

  /// `side` is entry or exit.
  static std::string describe_end(const Record& trip, const std::string& side, Inferred time_bit,
                                  Inferred station_bit) {
    const Seconds time = trip[side + "_time"];
    const auto mark = [&](Inferred bit) { return (trip["inferred"] & bit) != 0 ? "*" : ""; };
    return fmt::format("{}{} at {}{}", station(trip, side + "_station"), mark(station_bit),
                       time == kNoTime ? "an unknown time" : format_time(time), mark(time_bit));
  }

  void tell_trip(const Record& trip) {
    const bool by_bus = trip.code<Mode>("mode") == Mode::bus;
    std::string means(trip.text("mode"));
    if (by_bus && !trip.text("line").empty()) means += fmt::format(" {}", trip.text("line"));
    if (!trip.text("direction").empty()) means += fmt::format(", direction {}", trip.text("direction"));
    line("  {}: {} to {}{}", means, describe_end(trip, "entry", kEntryTime, kEntryStation),
         describe_end(trip, "exit", kExitTime, kExitStation),
         trip["confidence"] == kMissing ? ""
                                        : fmt::format(" ({:.0f}% sure)", 100 * trip.number("confidence")));
    by_bus ? tell_stops(trip) : tell_repairs(trip);
    constexpr std::pair<TripFlag, const char*> kFlags[] = {
        {kSameStation, "it ends where it began"},
        {kOutsideService, "a tap fell outside the hours of service"},
        {kSharedId, "the id has too many taps for one person, so its other trips are no evidence"},
        {kOddDuration, "it ends before it starts, or takes too long"},
        {kCompanion, "a second fare for the same bus, taken for a companion's"},
        {kContinued, "its entry lies in the results that this run updated"}};
    for (const auto& [flag, reason] : kFlags) {
      if ((trip["flags"] & flag) != 0) line("      flagged: {}", reason);
    }
  }

  void tell_repairs(const Record& trip) {
    const auto tell_end = [&](const std::string& side, Inferred time_bit, Inferred station_bit) {
      const bool lost = trip[side + "_time"] == kNoTime || (trip["inferred"] & time_bit) != 0;
      const bool filled = (trip["inferred"] & station_bit) != 0;
      if (!lost && !filled && !trip.text(side + "_station").empty()) return;
      const char* const gap = !lost ? "the record names no station"
                              : filled || trip.text(side + "_station").empty()
                                  ? "no tap pairs with the other one"
                                  : "the record has no time";
      const char* const cure =
          !filled ? ((trip["inferred"] & time_bit) != 0 ? "it is that of a usual trip" : "it stays open")
          : !lost && trip.number("confidence") == 1
              ? "its gate tells it"
              : "it is guessed from the card's other trips and from other riders'";
      line("      {}: {}; {}", side, gap, cure);
    };
    tell_end("entry", kEntryTime, kEntryStation);
    tell_end("exit", kExitTime, kExitStation);
  }

  void tell_stops(const Record& trip) {
    // In the order of Placing and of Alighting.
    constexpr const char* kEntries[] = {"no stop of bus_stops fits the tap", nullptr,
                                        "the stop nearest to the tap's position",
                                        "where its vehicle was at the time"};
    constexpr const char* kExits[] = {
        "nothing tells it",
        nullptr,
        "the card boards near there just after the bus would arrive",
        "the card next sets out from near there",
        "it is the day's last ride, and the day began near there",
        "the card sets out from near there at other times",
        "none of the card's places fits, so it is where riders of this line go"};
    if (!dossier_.results().has("stop_groups")) return;
    if (const char* reason = kEntries[trip["entry_by"] + 1]) line("      entry: {}", reason);
    if (const char* reason = kExits[trip["exit_by"] + 1]) line("      exit: {}", reason);
  }

  void tell_journeys() {
    const std::vector<Record> journeys = dossier_.rows("journeys");
    if (std::ranges::none_of(journeys, [](const Record& journey) { return journey["rides"] > 1; })) return;
    line("\nJourneys with a change: the next ride starts soon and near, and leads further on.");
    for (const Record& journey : journeys) {
      if (journey["rides"] == 1) continue;
      line("  {}  {} to {}, {} rides",
           journey["start_time"] == kNoTime ? "" : format_time(journey["start_time"]),
           station(journey, "origin"), station(journey, "destination"), journey["rides"]);
    }
  }

  void tell_commute() {
    for (const Record& row : dossier_.rows("commuter_verdicts")) {
      // In the order of bus::Verdict.
      constexpr const char* kReasons[] = {"",
                                          "the id is a token, or is shared by many people",
                                          "it travels on too few working days",
                                          "it travels between no two places often enough",
                                          "its commonest journey keeps to a usual time on too few days",
                                          "its stays at the other end are too short for work"};
      static_assert(std::size(kReasons) == bus::kVerdictNames.size());
      line("\nNo commuter: {}{}.", kReasons[row["verdict"]],
           row["days"] > 0 ? fmt::format(" (seen on {} days)", row["days"]) : "");
    }
    for (const Record& row : dossier_.rows("commuters")) {
      line("\nCommuter: travels between the same two places, at its usual times, on {} working days.",
           row["days"]);
      for (const auto& [place, clock] : {std::pair("home", "outbound_time"), {"work", "return_time"}}) {
        const std::string name = place;
        line("  {}: {}{}, {}", name, row.text(name),
             row[name + "_lat"] == kMissing
                 ? ""
                 : fmt::format(" ({:.5f}, {:.5f})", row.number(name + "_lat"), row.number(name + "_lon")),
             row[clock] == kMissing ? "never seen to leave for the other"
                                    : "left at about " + format_minute(row[clock]));
      }
      if (row["outbound_time"] == kMissing || row["return_time"] == kMissing) {
        line("  It rides one way only, so the time of day tells home from work.");
      } else {
        line("  It leaves work {:.1f} hours after leaving home.",
             static_cast<double>(time_of_day(row["return_time"] - row["outbound_time"])) / kHour);
      }
      tell_route();
    }
  }

  void tell_route() {
    if (!dossier_.results().has("bus_routes")) return;
    const std::vector<Record> seats = dossier_.rows("bus_route_riders");
    if (seats.empty())
      return line(
          "No custom route: none stops near both places without a long detour, or it sets out at another "
          "hour.");
    std::array<std::string, 2> stops;
    const auto routes = dossier_.results().open("bus_routes");
    routes->for_each_batch([&](const store::Batch& batch) {
      for (std::size_t row = 0; row < batch.rows(); ++row) {
        if (batch.value(row, routes->column("route")) != seats[0]["route"]) continue;
        for (std::size_t end = 0; const char* column : {"board_sequence", "alight_sequence"}) {
          if (batch.value(row, routes->column("sequence")) == seats[0][column])
            stops[end] =
                fmt::format("{} (stop {})", batch.text(row, routes->column("station")), seats[0][column]);
          ++end;
        }
      }
    });
    line("Custom route {} is the first that serves it: from {} to {}, with {} m of walking.",
         seats[0]["route"], stops[0], stops[1], seats[0]["walk_metres"]);
  }
};

}  // namespace

std::string explain_card(const Dossier& dossier) { return CardStory(dossier).tell(); }

}  // namespace fareflow::output
