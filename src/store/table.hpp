#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/columns.hpp"
#include "store/schema.hpp"

namespace fareflow::store {

/// The rows that a stage adds to one of its tables for one bucket.
class Table {
 public:
  explicit Table(const TableSchema& schema);

  /// One argument for each column, in order: a floating-point number for a real or a fraction, a string for
  /// a text, else an integer, a bool or a code. Unknown values are kMissing, NaN, `none` and "".
  template <class... Cells>
  void add(const Cells&... cells) {
    constexpr std::uint64_t kSignature = signature({kind_of<Cells>()...});
    if (kSignature != signature_) refuse_row();
    if (used_ + sizeof...(cells) > values_.size()) values_.resize(2 * values_.size() + 64 * sizeof...(cells));
    Value* value = values_.data() + used_;
    used_ += sizeof...(cells);
    ((*value++ = encode(cells)), ...);
  }

  /// Row by row.
  std::span<const Value> values() const { return {values_.data(), used_}; }
  const TextPool& texts() const { return texts_; }
  void clear() {
    used_ = 0;
    texts_.bytes.clear();
  }

 private:
  enum Kind : std::uint64_t { kInteger = 1, kNumber = 2, kText = 3 };

  template <class Cell>
  static constexpr Kind kind_of() {
    return std::is_floating_point_v<Cell>                  ? kNumber
           : std::is_convertible_v<Cell, std::string_view> ? kText
                                                           : kInteger;
  }

  static constexpr std::uint64_t signature(const std::vector<Kind>& kinds) {
    std::uint64_t signature = 0;
    for (const Kind kind : kinds) signature = signature * 5 + kind;
    return signature;
  }

  template <class Cell>
  Value encode(const Cell& cell) {
    if constexpr (kind_of<Cell>() == kNumber) {
      return from_number(cell);
    } else if constexpr (kind_of<Cell>() == kText) {
      return texts_.add(cell);
    } else {
      return static_cast<Value>(cell);
    }
  }

  [[noreturn]] void refuse_row() const;

  std::string name_;
  std::uint64_t signature_;
  std::vector<Value> values_;
  std::size_t used_ = 0;
  TextPool texts_;
};

}  // namespace fareflow::store
