#pragma once

#include <array>
#include <string_view>

#include "rail/context.hpp"

namespace fareflow::rail {

/// What may hold of a pause away from home. Each multiplies its length by a weight.
enum class Term : std::uint8_t {
  unconnected,  ///< the next ticket leaves from another city
  far_gap,      ///< and the way there is no shorter than the way home or from home
  touring,      ///< or it does so amid a long run of tickets that avoid home
  commuting,    ///< a night where neighbouring tickets show day trips
  overstay,     ///< over twice as long as the neighbouring stays in that city, outside vacations
  holiday,      ///< both tickets lie around the same public holiday
  vacation,     ///< most of the pause lies in a holiday or vacation
  student,      ///< a student ticket, or a passenger of a student's age
  retired,
  native,  ///< the pause begins and ends in the native city
};
inline constexpr std::array<std::string_view, 10> kTermNames = {
    "unconnected", "far_gap",  "touring", "commuting", "overstay",
    "holiday",     "vacation", "student", "retired",   "native"};
inline constexpr std::size_t kTerms = kTermNames.size();
/// A bit for each Term.
using Terms = std::uint16_t;

/// The distance between neighbouring tickets is the pause in days times the weight of each term that holds.
struct RingDistance {
  float threshold_days = 90;  ///< the paper's d0: a link this long or longer is cut
  std::array<float, kTerms> weights = {8, 1.5F, 0.15F, 15, 2, 0.5F, 0.8F, 0.7F, 0.7F, 0.8F};

  /// The product of the weights of some terms.
  float weight_of(Terms terms) const;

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

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & method & distance & plain_threshold_days & transfer_seconds & outing_seconds & student_age &
        retired_age;
  }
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

  bool has(City city) const { return (city == at_start) | (city == at_next_ticket); }
};

/// Measures the link between neighbouring tickets.
class LinkMeter {
 public:
  /// Unless `all_terms` is set, a link has its terms only if they might cut it.
  LinkMeter(const Context& context, const RingSettings& settings, bool all_terms);

  /// From ticket `i` to the next. `opens_ring` says whether `i` is the first of its ring.
  void measure(std::span<const Ticket> history, int i, Homes homes, bool opens_ring,
               const Passenger& passenger, Link& link) const {
    const Ticket &before = history[i], &after = history[i + 1];
    const Seconds pause = pause_between(before, after);
    const bool arrived = homes.has(before.to), left = homes.has(after.from), barrier = arrived | left;
    // Nearly every link is at home or a short pause. Those are told apart without a branch to guess.
    constexpr std::array kReasons = {Reason::short_pause, Reason::arrived_home, Reason::left_home,
                                     Reason::arrived_home};
    constexpr std::array kBarriers = {0.0F, std::numeric_limits<float>::infinity()};
    link.reason = kReasons[arrived + 2 * left];
    link.terms = 0;
    link.pause_days = in_days(pause);
    link.distance = in_days(pause) + kBarriers[barrier];
    const Seconds heeded = heeded_seconds_[before.to != after.from           ? kUnconnected
                                           : history.size() >= kHabitTickets ? kHabitual
                                                                             : kConnected];
    if ((!barrier & (pause >= heeded)) | (after.from == after.to) | (settings_.method == RingMethod::plain)) {
      look_closer(history, i, homes, opens_ring, passenger, link);
    }
  }

 private:
  /// A shorter history shows no habit.
  static constexpr std::size_t kHabitTickets = 8;
  enum Kind { kConnected, kHabitual, kUnconnected };

  void look_closer(std::span<const Ticket> history, int i, Homes homes, bool opens_ring,
                   const Passenger& passenger, Link& link) const;
  Terms terms_of(std::span<const Ticket> history, int i, City home, const Passenger& passenger) const;

  const Context& context_;
  RingSettings settings_;
  std::array<Seconds, 3> heeded_seconds_{};  ///< by Kind: no terms can bring a shorter pause to the threshold
  std::array<float, 1U << kTerms> weight_of_{};
};

}  // namespace fareflow::rail
