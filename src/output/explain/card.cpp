#include <fmt/format.h>

#include "core/records.hpp"
#include "output/explain/dossier.hpp"

namespace fareflow::output {
namespace {

/// `side` is entry or exit.
std::string describe_end(const Record& trip, const std::string& side, Inferred time_bit,
                         Inferred station_bit) {
  const Seconds time = trip[side + "_time"];
  const std::string_view station = trip.text(side + "_station");
  const auto mark = [&](Inferred bit) { return (trip["inferred"] & bit) != 0 ? "*" : ""; };
  return fmt::format("{}{} at {}{}", station.empty() ? "an unknown station" : station, mark(station_bit),
                     time == kNoTime ? "an unknown time" : format_time(time), mark(time_bit));
}

}  // namespace

std::string explain_card(const Dossier& dossier) {
  std::string text;
  for (const Record& trip : dossier.rows("trips")) {
    text += fmt::format("  {}: {} to {}", trip.text("mode"),
                        describe_end(trip, "entry", kEntryTime, kEntryStation),
                        describe_end(trip, "exit", kExitTime, kExitStation));
    if (trip["confidence"] != kMissing)
      text += fmt::format(" ({:.0f}% sure)", 100 * trip.number("confidence"));
    text += '\n';
  }
  return text.empty() ? text
                      : fmt::format("Card {}. A star marks what was filled in.\n{}", dossier.id(), text);
}

}  // namespace fareflow::output
