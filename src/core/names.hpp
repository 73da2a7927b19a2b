#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/codes.hpp"

namespace fareflow {

/// A kind of name. All columns of one kind, in whichever input, share their codes.
/// Manifests store these numbers, so a new kind goes at the end.
enum class Domain { city, rail_station, train, station, stop, line, device, vehicle, label };
inline constexpr std::size_t kDomains = index(Domain::label) + 1;

constexpr Domain domain_of(City) { return Domain::city; }
constexpr Domain domain_of(RailStation) { return Domain::rail_station; }
constexpr Domain domain_of(Train) { return Domain::train; }
constexpr Domain domain_of(Station) { return Domain::station; }
constexpr Domain domain_of(Stop) { return Domain::stop; }
constexpr Domain domain_of(Line) { return Domain::line; }
constexpr Domain domain_of(Device) { return Domain::device; }
constexpr Domain domain_of(Vehicle) { return Domain::vehicle; }
constexpr Domain domain_of(Label) { return Domain::label; }

/// Every name that the inputs hold, sorted by kind. A name's code is its place.
struct Names {
  std::array<std::vector<std::string>, kDomains> sorted;

  template <class Code>
  const std::vector<std::string>& all() const {
    return sorted[index(domain_of(Code::none))];
  }

  template <class Code>
  std::size_t count() const {
    return all<Code>().size();
  }

  /// Empty for `none`.
  template <class Code>
  std::string_view of(Code code) const {
    return code == Code::none ? std::string_view{} : all<Code>()[index(code)];
  }

  /// `none` if no input holds the name.
  template <class Code>
  Code find(std::string_view name) const {
    const auto found = std::ranges::lower_bound(all<Code>(), name);
    return found != all<Code>().end() && *found == name ? static_cast<Code>(found - all<Code>().begin())
                                                        : Code::none;
  }
};

}  // namespace fareflow
