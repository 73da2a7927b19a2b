#include "store/digest.hpp"

#include <stdexcept>

#include "core/hash.hpp"

namespace fareflow::store {
namespace {

[[noreturn]] void refuse_code() { throw std::out_of_range("a table holds a code without a name"); }

inline std::uint64_t look_up(std::span<const std::uint64_t> hashes, Value place) {
  if (static_cast<std::size_t>(place) >= hashes.size()) refuse_code();
  return hashes[place];
}

}  // namespace

Digester::Digester(const TableSchema& schema) {
  for (const ColumnSchema& column : schema.columns) {
    types_.push_back(column.type);
    auto& hashes = name_hashes_.emplace_back(1, 0);
    for (const std::string& name : column.names) hashes.push_back(hash_bytes(name));
  }
}

std::uint64_t Digester::digest(std::span<const Value> values, const TextPool& texts,
                               std::span<const std::uint64_t> id_hashes) {
  const std::size_t width = types_.size();
  rows_.assign(values.size() / width, kGoldenRatio);
  for (std::size_t column = 0; column < width; ++column) {
    const auto absorb = [&, width](auto meaning) {
      const Value* value = values.data() + column;
#pragma GCC unroll 4
      for (std::uint64_t& row : rows_) {
        row = (std::rotl(row, 23) ^ static_cast<std::uint64_t>(meaning(*value))) * kGoldenRatio;
        value += width;
      }
    };
    const std::span<const std::uint64_t> names = name_hashes_[column];
    switch (types_[column]) {
      case Type::person:
        absorb([=](Value person) { return look_up(id_hashes, person); });
        break;
      case Type::name:
        absorb([=](Value code) { return look_up(names, code + 1); });
        break;
      case Type::text:
        absorb([&](Value text) { return hash_bytes(texts[text]); });
        break;
      case Type::fraction:
        absorb([](Value number) { return from_number(static_cast<float>(to_number(number))); });
        break;
      default:
        absorb([](Value value) { return value; });
    }
  }
  std::uint64_t sum = 0;
  for (const std::uint64_t row : rows_) sum += mix(row);
  return sum;
}

}  // namespace fareflow::store
