#pragma once

#include <cstdint>
#include <span>

#include "input/dictionary.hpp"
#include "input/rows.hpp"

namespace fareflow::comm {
class Exchange;
}

// Rows travel and wait as bytes: two that say which roles follow, then each role in as few as its kind needs.
// A ticket with an id of 16 characters takes 36.
namespace fareflow::engine {

/// Writes each row into the exchange, for the bucket in `buckets`. Names must have their shared numbers.
void pack_rows(const input::Rows& rows, std::span<const std::uint16_t> buckets, comm::Exchange& exchange);

/// Reads the `count` rows that lie packed in `rows.texts`, and gives their names their codes.
void unpack_rows(std::size_t count, const input::Dictionary::Codes& codes, input::Rows& rows);

}  // namespace fareflow::engine
