#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "metro/trips/history.hpp"

// A card's rides as they are stored with a repair model: about eight bytes each.
namespace fareflow::metro {

/// The result lies in `buffer`. It is empty if the rides are no evidence, as those of a token are not.
std::string_view pack_rides(std::span<const Ride> rides, std::string& buffer);

/// Replaces `rides`. `codes` holds today's code for each station of the run that packed them.
void unpack_rides(std::string_view bytes, std::span<const Station> codes, const ServiceDays& days,
                  std::vector<Ride>& rides);

}  // namespace fareflow::metro
