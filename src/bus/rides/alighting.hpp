#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "bus/rides/exits.hpp"
#include "bus/rides/places.hpp"

namespace fareflow::bus {

enum class Tracing { habits, chaining };

struct AlightingSettings {
  Tracing method = Tracing::habits;
  double walk_metres = 1000;   ///< the furthest from a stop to where its rider is seen next
  double place_metres = 700;   ///< a card's stops this near to each other serve one place
  double spread_metres = 220;  ///< of the walk between a stop and a door, along each axis
  double right_metres = 400;   ///< an answer this near to the truth counts as right
  Seconds wait_seconds = 45 * kMinute;
  double speed_kmh = 18;  ///< where the taps do not tell it
  Seconds day_start = 3 * kHour;
};

/// A reason to think that a ride ends near some point. The model learns a weight for each.
enum class Lead : std::uint8_t {
  transfer,        ///< the next boarding, if it follows soon
  next_today,      ///< the place of the next boarding, later that day
  first_and_next,  ///< on a day's last ride, the place where this day and the next begin
  first_today,
  next_day,
  frequent,  ///< another place, from which the card often travels
  seen_twice,
  seen_once,
  unseen,  ///< no place of the card's: where other riders go
};
inline constexpr std::size_t kLeads = index(Lead::unseen) + 1;

/// What tracing learns from the run's own boardings.
struct AlightingModel {
  AlightingModel() = default;
  AlightingModel(const StopMap& map, const AlightingSettings& settings);

  std::array<float, kLeads> weights{};
  UsualRides usual;
  float seconds_per_metre = 0;
};

struct Traced {
  LineStop from = LineStop::none;  ///< which settles a doubt about the line or direction
  LineStop to = LineStop::none;
  float metres = 0;
  float confidence = 0;  ///< that the ride ended within `right_metres` of there
  Alighting by = Alighting::none;
};

/// Infers where one card's rides end. Only boardings are evidence, never exits or other guesses. The model
/// must not change while it lasts.
class Tracer {
 public:
  Tracer(const StopMap& map, const AlightingModel& model, const AlightingSettings& settings);

  /// Fills the exit of each bus ride that has none. `trips` are one card's, in order of time.
  void complete(std::span<Trip> trips);

  void start(std::span<const Trip> trips);
  /// One of the trips of start(). A metro trip may end at any station.
  Traced trace(std::size_t ride);

  // What the last trace() by habits weighed, for learning.
  const Exits& exits() const { return exits_; }
  /// How many of each there were.
  std::array<float, kLeads> leads(std::size_t ride) const;
  float lead_chance(Lead lead) const { return lead_chances_[index(lead)] * scale_; }
  /// The chance that the ride went to a place which the card is seen at only once.
  float rare_chance() const { return rare_chance_ * scale_; }

 private:
  struct Boarding {
    LineStop stop;
    Day day;
    int place;
    std::size_t first_today;
    std::size_t next;  ///< the first later ride that is no companion's; past the last if there is none
  };

  /// One of the card's places, as the end of a ride.
  struct Goal {
    Point centre;
    float variance;  ///< of the walk to its door, in square metres
    Lead usual_lead;
    Lead lead;  ///< for the ride at hand
  };

  /// All that a ride's end depends on, but for the length of a pause.
  struct Situation {
    LineStop stop;
    Doubt doubt;
    Line line;
    int next_place;
    int first_place;    ///< on a day's last ride; else -2
    LineStop transfer;  ///< the next boarding, if it may be one

    bool operator==(const Situation&) const = default;
  };
  /// The lengths of the rides after which the next boarding can be a change of bus.
  struct Lengths {
    float least_metres;
    float most_metres;
  };

  /// Null after the last ride.
  const Boarding* next_of(std::size_t ride) const {
    return boardings_[ride].next < boardings_.size() ? &boardings_[boardings_[ride].next] : nullptr;
  }
  bool ends_day(std::size_t ride) const {
    return next_of(ride) == nullptr || next_of(ride)->day != boardings_[ride].day;
  }
  /// As trace(), but a commuter's repeated ride is weighed only once.
  Traced recall(std::size_t ride);
  std::optional<Lengths> before_transfer(std::size_t ride) const;
  void list_exits(const Trip& trip);
  void put_on_one_line(Trip& trip);
  Traced chain(std::size_t ride) const;
  /// Gives the places that the next and the day's first boarding point to their leads for this ride.
  void mark_leads(std::size_t ride);
  /// Returns the chance that it added.
  float weigh(Lead lead, Point target, float variance, Lengths lengths);
  Traced decide();
  float walk_variance() const {
    return static_cast<float>(settings_.spread_metres * settings_.spread_metres);
  }

  const StopMap& map_;
  const AlightingModel& model_;
  AlightingSettings settings_;
  std::span<const Trip> trips_;
  std::vector<Boarding> boardings_;
  Places places_;
  std::vector<Goal> goals_;  ///< by place
  std::vector<int> reached_;
  Exits exits_;
  std::vector<std::pair<Situation, Traced>> recalled_;
  bool weighed_transfer_ = false;
  std::array<float, kLeads> lead_chances_{};
  float rare_chance_ = 0;
  float scale_ = 1;  ///< that makes the chances add up to 1
};

}  // namespace fareflow::bus
