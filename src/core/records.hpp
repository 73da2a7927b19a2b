#pragma once

#include <cstdint>
#include <limits>

#include "core/codes.hpp"
#include "core/time.hpp"

namespace fareflow {

inline constexpr double kNoNumber = std::numeric_limits<double>::quiet_NaN();

enum class TicketType : std::uint8_t { adult, student, child };

/// A railway ticket that was used. A history is a passenger's tickets in the order of travel.
struct Ticket {
  Seconds departure = kNoTime;
  Seconds arrival = kNoTime;  ///< may be unknown
  City from = City::none;
  City to = City::none;
  RailStation from_station = RailStation::none;
  RailStation to_station = RailStation::none;
  Train train = Train::none;
  TicketType type = TicketType::adult;
};

enum class Action : std::uint8_t { entry, exit, board, alight };
enum class Mode : std::uint8_t { metro, bus };
inline constexpr std::size_t kModes = 2;
constexpr Mode mode_of(Action action) { return action <= Action::exit ? Mode::metro : Mode::bus; }
enum class CardType : std::uint8_t { single, stored, unknown };

/// One stop of one bus line in one direction, or a metro station: a place in bus::StopMap.
enum class LineStop : std::int32_t { none = -1 };
/// What told the stop of a bus tap.
enum class Placing : std::uint8_t { none, tap, position, vehicle };
/// What a bus tap leaves open. Its LineStop is then one of several at that place.
enum class Doubt : std::uint8_t { none, direction, line };
/// What told where a bus ride ended.
enum class Alighting : std::uint8_t { none, tap, transfer, next_boarding, first_boarding, other_days, crowd };

/// A card held to a gate or a bus's reader.
struct Tap {
  static constexpr std::int64_t kUnordered = std::numeric_limits<std::int64_t>::min();

  Seconds time = kNoTime;
  std::int64_t order = kUnordered;  ///< among the card's taps of that time
  double fare = kNoNumber;
  Station station = Station::none;
  Line line = Line::none;
  Device device = Device::none;
  Action action = Action::entry;
  Mode mode = Mode::metro;
  CardType card_type = CardType::unknown;
  bool station_derived = false;    ///< from its device, position or vehicle
  LineStop stop = LineStop::none;  ///< of a bus tap, as are the next two
  Placing placing = Placing::none;
  Doubt doubt = Doubt::none;

  bool starts_trip() const { return action == Action::entry || action == Action::board; }
};

/// The bits of Trip::inferred.
enum Inferred : std::uint8_t { kEntryTime = 1, kEntryStation = 2, kExitTime = 4, kExitStation = 8 };

/// The bits of Trip::flags.
enum TripFlag : std::uint8_t {
  kSameStation = 1,
  kOutsideService = 2,  ///< a tap fell when no service runs
  kSharedId = 4,        ///< a staff or default id, used by many people
  kOddDuration = 8,     ///< it came ready-made, and ends before it starts or takes too long
  kCompanion = 16,      ///< a second fare for the bus that the card has just boarded
  kContinued = 32,      ///< a lone exit in an update, whose entry the earlier results hold
  kReadyMade = 64,      ///< from the `trips` input, not from taps
};

/// One ride of a card. At least one of its times is known; any other field may be missing.
struct Trip {
  Seconds entry_time = kNoTime;
  Seconds exit_time = kNoTime;
  double fare = kNoNumber;
  Station entry_station = Station::none;
  Station exit_station = Station::none;
  Line line = Line::none;
  /// That the inferred stations are right, or for a bus near. A metro's guess stays below 1, and chaining
  /// gives NaN.
  float confidence = 1;
  Mode mode = Mode::metro;
  CardType card_type = CardType::unknown;
  std::uint8_t inferred = 0;
  std::uint8_t derived = 0;  ///< those of the inferred stations that a device, a position or a vehicle told
  std::uint8_t flags = 0;
  // Of bus rides only.
  Placing placing = Placing::none;
  Doubt doubt = Doubt::none;
  Alighting alighting = Alighting::none;
  LineStop entry_stop = LineStop::none;
  LineStop exit_stop = LineStop::none;

  Seconds known_time() const { return entry_time != kNoTime ? entry_time : exit_time; }
  /// Whether a model chose the station.
  bool guessed(Inferred station) const { return (inferred & ~derived & station) != 0; }
  bool same_station() const { return entry_station != Station::none && entry_station == exit_station; }
  /// Whether the card's other trips are the same person's. A single-journey token passes between strangers.
  bool personal() const { return card_type != CardType::single && (flags & kSharedId) == 0; }
};

}  // namespace fareflow
