#pragma once

#include <cstdint>
#include <vector>

#include "core/records.hpp"

namespace fareflow::bus {

/// A vehicle's halt at a stop. A large city makes ten million a day, so it is packed into 8 bytes.
class Call {
 public:
  Call() = default;
  Call(Seconds time, LineStop stop, Doubt doubt)
      : bits_(static_cast<std::uint64_t>(time + kTimeBias) << kTimeShift | (index(stop) + 1) << 2 |
              index(doubt)) {}

  Seconds time() const { return static_cast<Seconds>(bits_ >> kTimeShift) - kTimeBias; }
  /// `none` for a stop that is not on the map.
  LineStop stop() const {
    return static_cast<LineStop>(static_cast<std::int32_t>(bits_ % (1 << kTimeShift) >> 2) - 1);
  }
  Doubt doubt() const { return static_cast<Doubt>(bits_ & 3); }
  /// By time.
  auto operator<=>(const Call&) const = default;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & bits_;
  }

 private:
  static constexpr int kTimeShift = 30;
  static constexpr Seconds kTimeBias = Seconds{1} << 32;

  std::uint64_t bits_ = 0;
};

/// By vehicle, each in order of time.
using VehicleCalls = std::vector<std::vector<Call>>;

}  // namespace fareflow::bus
