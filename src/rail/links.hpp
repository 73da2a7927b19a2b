#pragma once

#include <array>
#include <string_view>

#include "rail/context.hpp"

namespace fareflow::rail {

/// What may hold of a pause away from home. Each multiplies its length by a weight.
enum class Term : std::uint8_t {
  unconnected,  ///< the next ticket leaves from another city
  far_gap,      ///< and the way there is no shorter than the way home or from home
  commuting,    ///< the next ticket repeats the one before
  holiday,      ///< both tickets lie around the same public holiday
  vacation,     ///< most of the pause lies in a holiday or vacation
  student,      ///< a student ticket, or a passenger of a student's age
  retired,
  native,  ///< the pause begins and ends in the native city
};
inline constexpr std::array<std::string_view, 8> kTermNames = {
    "unconnected", "far_gap", "commuting", "holiday", "vacation", "student", "retired", "native"};
inline constexpr std::size_t kTerms = kTermNames.size();
/// A bit for each Term.
using Terms = std::uint8_t;

/// The distance between neighbouring tickets is the pause in days times the weight of each term that holds.
struct RingDistance {
  float threshold_days = 90;  ///< the paper's d0: a link this long or longer is cut
  std::array<float, kTerms> weights = {4, 1.5F, 2, 0.5F, 0.8F, 0.7F, 0.7F, 0.8F};

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & threshold_days & weights;
  }
};

enum class RingMethod : std::uint8_t {
  residence,  ///< the distance above, with a barrier at home
  plain,      ///< the baseline: DBSCAN on the time of departure alone
};

struct RingSettings {
  RingMethod method = RingMethod::residence;
  RingDistance distance;
  float plain_threshold_days = 7;
  Seconds transfer_seconds = 4 * kHour;  ///< a same-city leg this soon after coming home ends that ring
  Seconds outing_seconds = 24 * kHour;   ///< a same-city leg and its return this soon are one ring
  int student_age = 22;                  ///< the oldest
  int retired_age = 60;                  ///< the youngest
};

/// Why two neighbouring tickets are joined or cut. The cuts come last.
enum class Reason : std::uint8_t {
  short_pause,
  same_city_change,
  same_city_return,
  long_pause,
  arrived_home,
  left_home,
  last_ticket
};

struct Link {
  Reason reason;
  Terms terms = 0;
  float pause_days = 0;
  float distance = 0;  ///< infinite at the barrier

  bool cut() const { return reason >= Reason::long_pause; }
  /// Whether the distance decided, rather than a rule about home.
  bool weighed() const { return reason == Reason::short_pause || reason == Reason::long_pause; }
};

/// The homes at which a ring may end. They differ only once a mover's ring has crossed New Year.
struct Homes {
  City at_start, at_next_ticket;

  bool has(City city) const { return city == at_start || city == at_next_ticket; }
};

/// Measures the link between neighbouring tickets.
class LinkMeter {
 public:
  LinkMeter(const Context& context, const RingSettings& settings);

  /// `opens_ring` says whether `before` is the first ticket of its ring.
  Link measure(const Ticket& before, const Ticket& after, Homes homes, bool opens_ring,
               const Passenger& passenger) const {
    constexpr float kBarrier = std::numeric_limits<float>::infinity();
    if (settings_.method == RingMethod::plain) {
      const float days = in_days(after.departure - before.departure);
      return {days < settings_.plain_threshold_days ? Reason::short_pause : Reason::long_pause, 0, days,
              days};
    }
    const Seconds pause = pause_between(before, after);
    if (homes.has(before.to)) {
      if (after.from == after.to && after.from == before.to) {
        if (pause <= settings_.transfer_seconds) return {Reason::same_city_change, 0, in_days(pause)};
        if (opens_ring && before.from == before.to && pause <= settings_.outing_seconds &&
            after.to_station != before.to_station) {
          return {Reason::same_city_return, 0, in_days(pause)};
        }
      }
      return {Reason::arrived_home, 0, in_days(pause), kBarrier};
    }
    if (homes.has(after.from)) return {Reason::left_home, 0, in_days(pause), kBarrier};
    const Terms terms = terms_of(before, after, homes.at_start, passenger);
    const float distance = in_days(pause) * weight_of_[terms];
    return {distance < settings_.distance.threshold_days ? Reason::short_pause : Reason::long_pause, terms,
            in_days(pause), distance};
  }

 private:
  Terms terms_of(const Ticket& before, const Ticket& after, City home, const Passenger& passenger) const;

  const Context& context_;
  RingSettings settings_;
  std::array<float, 1U << kTerms> weight_of_{};
};

}  // namespace fareflow::rail
