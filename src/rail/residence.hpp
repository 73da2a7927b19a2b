#pragma once

#include <span>
#include <vector>

#include "rail/evidence.hpp"

namespace fareflow::rail {

/// The weights are log odds: what a city gains by holding all of one kind of evidence.
struct ResidenceSettings {
  EvidenceSettings evidence;
  float pause_weight = 1;
  float ordinary_weight = 3;
  float weekend_weight = 5;
  float visits_weight = 1;
  float origin_weight = 0.3F;
  float holiday_weight = 2;
  float native_weight = 1;
  float school_weight = 3;
  float move_share = 0.05F;  ///< of passengers: those who move from one year to the next

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & evidence & pause_weight & ordinary_weight & weekend_weight & visits_weight & origin_weight &
        holiday_weight & native_weight & school_weight & move_share;
  }
};

/// Finds homes without labels. Keep one for many passengers: it reuses its buffers.
class ResidenceFinder {
 public:
  explicit ResidenceFinder(const Context& context, const ResidenceSettings& settings = {})
      : settings_(settings), evidence_(context, settings.evidence) {}

  /// A home for each year in which a ticket departs, in order. It is valid until the next call.
  std::span<const Residence> find(std::span<const Ticket> history, const Passenger& passenger = {});

  /// Behind the last answer.
  const Evidence& evidence() const { return evidence_; }

 private:
  void score(const TravelYear& year, City native);
  void share_between_years(const Residence& previous);

  ResidenceSettings settings_;
  Evidence evidence_;
  CityNumbers numbers_;
  std::vector<Candidate> belief_;
  std::vector<Residence> homes_;
};

}  // namespace fareflow::rail
