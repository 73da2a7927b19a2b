#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "input/dictionary.hpp"
#include "input/rows.hpp"

namespace fareflow::comm {
class Exchange;
}

// Rows travel and wait as bytes: two that say which roles follow, then each role in as few as its kind needs.
// A ticket with an id of 16 characters takes 32.
namespace fareflow::engine {

/// Writes each row into the exchange, for the bucket in `buckets`. Names must have their shared numbers.
void pack_rows(const input::Rows& rows, std::span<const std::uint16_t> buckets, comm::Exchange& exchange);

/// A packed row, with as much of it as a first sort needs.
struct RowKey {
  std::uint64_t hash;  ///< of the id; 0 if the input has none
  Value lead;          ///< the first value after the id if that is a time or a date, else missing
  const char* row;
  std::uint32_t id_size;
  std::uint16_t id_offset;
  std::uint16_t input;

  std::string_view id() const { return {row + id_offset, id_size}; }
};

/// Appends a key for each of the rows that lie packed in `rows.texts`, which must then stay where they are.
void list_rows(input::Rows& rows, int input, std::vector<RowKey>& keys);

/// A packed row, and its place among the unpacked ones.
struct RowMove {
  const char* row;
  std::size_t place;
};

/// Makes these the values of `rows`, but for their ids, and gives their names their codes.
void unpack_rows(std::span<const RowMove> packed, const input::Dictionary::Codes& codes, input::Rows& rows);

}  // namespace fareflow::engine
