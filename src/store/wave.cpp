#include "store/wave.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <utility>

namespace fareflow::store {
namespace {

template <class Work>
void with_integer_of(int bytes, Work work) {
  if (bytes == 1) work(std::int8_t{});
  if (bytes == 2) work(std::int16_t{});
  if (bytes == 4) work(std::int32_t{});
  if (bytes == 8) work(std::int64_t{});
}

[[noreturn]] void refuse_value(const ColumnSchema& column) {
  throw std::range_error("a value is too large for column " + column.name);
}

}  // namespace

Wave::Wave(const TableSchema& schema)
    : schema_(&schema), digester_(schema), columns_(schema.columns.size()) {}

void Wave::add(int bucket, const Table& table, std::span<const std::uint64_t> id_hashes,
               std::int64_t people_before) {
  if (table.values().empty()) return;
  if (parts_.empty() || parts_.back().bucket != bucket) parts_.push_back({bucket, 0, 0});
  Part& part = parts_.back();
  part.rows += static_cast<std::int64_t>(table.values().size() / columns_.size());
  // Both steps walk the rows once for each column, so they take only as many as stay in the nearest cache.
  const std::size_t step = 256 * columns_.size();
  for (std::size_t first = 0; first < table.values().size(); first += step) {
    const auto values = table.values().subspan(first, std::min(step, table.values().size() - first));
    part.digest += digester_.digest(values, table.texts(), id_hashes);
    narrow_rows(values, table.texts(), people_before);
  }
}

void Wave::narrow_rows(std::span<const Value> values, const TextPool& texts, std::int64_t people_before) {
  const std::size_t width = columns_.size();
  const auto rows = static_cast<std::int64_t>(values.size() / width);

  for (std::size_t c = 0; c < width; ++c) {
    const ColumnSchema& schema = schema_->columns[c];
    Column& column = columns_[c];
    const std::size_t needed = (rows_ + rows) * schema.bytes;
    if (column.elements.size() < needed) column.elements.resize(needed + needed / 4);
    const auto store = [&, width](auto narrow) {
      const Value* value = values.data() + c;
      char* out = column.elements.data() + rows_ * schema.bytes;
#pragma GCC unroll 4
      for (std::int64_t left = rows; left > 0; --left, value += width) {
        const auto element = narrow(*value);
        std::memcpy(out, &element, sizeof element);
        out += sizeof element;
      }
    };
    if (schema.type == Type::real) {
      store([](Value number) { return to_number(number); });
    } else if (schema.type == Type::fraction) {
      store([](Value number) { return static_cast<float>(to_number(number)); });
    } else if (schema.type == Type::text) {
      // A column's texts mostly follow each other in the pool, and are then copied together.
      std::string_view run;
      store([&](Value place) {
        const std::string_view text = texts[place];
        if (text.data() != run.end()) column.bytes.append(std::exchange(run, text.substr(0, 0)));
        run = {run.data(), run.size() + text.size()};
        return static_cast<std::int64_t>(column.bytes.size() + run.size());
      });
      column.bytes.append(run);
    } else if (schema.type == Type::person || schema.type == Type::name) {
      // The digest has looked each of them up, and the width holds all that there are.
      with_integer_of(schema.bytes, [&]<class Integer>(Integer) {
        const Value start = schema.type == Type::person ? people_before : 0;
        store([start](Value code) { return static_cast<Integer>(code + start); });
      });
    } else {
      with_integer_of(schema.bytes, [&]<class Integer>(Integer) {
        constexpr Integer kLeast = std::numeric_limits<Integer>::min();
        store([&schema](Value value) {
          if (value == kMissing) return kLeast;
          if (value <= kLeast || value > std::numeric_limits<Integer>::max()) refuse_value(schema);
          return static_cast<Integer>(value);
        });
      });
    }
  }
  rows_ += rows;
}

void Wave::shift(std::size_t column, std::int64_t start) {
  with_integer_of(schema_->columns[column].bytes, [&]<class Integer>(Integer) {
    for (auto& element : std::span(reinterpret_cast<Integer*>(columns_[column].elements.data()), rows_))
      element += start;
  });
}

void Wave::clear() {
  for (Column& column : columns_) column.bytes.clear();
  parts_.clear();
  rows_ = 0;
}

}  // namespace fareflow::store
