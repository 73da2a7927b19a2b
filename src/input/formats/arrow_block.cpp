#include "input/formats/arrow_block.hpp"

#include <algorithm>
#include <limits>

#include <arrow/array.h>
#include <arrow/array/builder_binary.h>
#include <arrow/compute/cast.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "input/formats/arrow_errors.hpp"
#include "input/parse_number.hpp"

namespace fareflow::input {
namespace {

using ArrayPointer = std::shared_ptr<arrow::Array>;

/// Arrow would write an exact id of eleven digits with an exponent.
template <class Numbers>
ArrayPointer numbers_as_text(const Numbers& numbers, const InputFile& file) {
  using Number = typename Numbers::value_type;
  constexpr auto kExactBelow = static_cast<double>(1LL << std::numeric_limits<Number>::digits);
  arrow::StringBuilder builder;
  for (const std::optional<Number> number : numbers)
    check(builder.Append(number ? spell_number(*number, kExactBelow, fmt::to_string(*number)) : ""), file);
  return checked(builder.Finish(), file);
}

ArrayPointer cast(const ArrayPointer& array, const std::shared_ptr<arrow::DataType>& type,
                  const InputFile& file) {
  return array->type()->Equals(type)
             ? array
             : checked(arrow::compute::Cast(*array, type, arrow::compute::CastOptions::Unsafe()), file);
}

ArrayPointer as_text(const ArrayPointer& array, const InputFile& file) {
  if (array->type_id() == arrow::Type::STRING) return array;
  if (array->type_id() == arrow::Type::DOUBLE)
    return numbers_as_text(static_cast<const arrow::DoubleArray&>(*array), file);
  if (array->type_id() == arrow::Type::FLOAT)
    return numbers_as_text(static_cast<const arrow::FloatArray&>(*array), file);
  return checked(arrow::compute::Cast(*array, arrow::utf8()), file);
}

std::string_view text_at(const ArrayPointer& texts, std::int64_t row) {
  return row < 0 || texts->IsNull(row) ? "" : static_cast<const arrow::StringArray&>(*texts).GetView(row);
}

/// `empty` where the array has a null.
template <class Stored, class Result, class Convert>
void copy(const arrow::Array& array, std::vector<Result>& results, Result empty, Convert convert) {
  const Stored* stored = array.data()->GetValues<Stored>(1);
  results.resize(array.length());
  std::transform(stored, stored + results.size(), results.begin(), convert);
  for (std::int64_t row = 0; array.null_count() > 0 && row < array.length(); ++row) {
    if (array.IsNull(row)) results[row] = empty;
  }
}

template <Seconds kTicks>
void to_seconds(const arrow::Array& stamps, std::vector<Seconds>& times) {
  copy<std::int64_t>(stamps, times, kNoTime,
                     [](std::int64_t tick) { return tick / kTicks - (tick % kTicks < 0 ? 1 : 0); });
}

}  // namespace

void ArrowBlock::reset(const std::shared_ptr<arrow::RecordBatch>& batch, const std::vector<int>& columns) {
  size_ = batch->num_rows();
  for (auto& entry : columns_) entry.second.array = entry.second.as_text = nullptr;
  for (int i = 0; i < batch->num_columns(); ++i) columns_[columns[i]].array = batch->column(i);
}

std::span<const std::string_view> ArrowBlock::cells(int column) {
  Column& entry = columns_[column];
  if (!entry.array) {
    entry.cells.assign(size_, {});
  } else if (!entry.as_text) {
    const bool is_coded = entry.array->type_id() == arrow::Type::DICTIONARY;
    entry.as_text = is_coded ? read_dictionary(entry) : as_text(entry.array, file_);
    entry.cells.resize(size_);
    const auto& texts = static_cast<const arrow::StringArray&>(*entry.as_text);
    if (is_coded || texts.null_count() > 0) {
      for (std::size_t row = 0; row < size_; ++row)
        entry.cells[row] =
            text_at(entry.as_text, is_coded ? entry.codes[row] : static_cast<std::int64_t>(row));
    } else {
      const auto* const bytes = reinterpret_cast<const char*>(texts.raw_data());
      for (const std::int32_t* start = texts.raw_value_offsets(); std::string_view& cell : entry.cells) {
        cell = {bytes + start[0], bytes + start[1]};
        ++start;
      }
    }
  }
  return entry.cells;
}

ArrayPointer ArrowBlock::read_dictionary(Column& column) const {
  const auto& array = static_cast<const arrow::DictionaryArray&>(*column.array);
  copy<std::int32_t>(*cast(array.indices(), arrow::int32(), file_), column.codes, -1, std::identity{});
  // Arrow's own check is slow, so it is asked only to say what is wrong.
  std::uint32_t highest = 0;
  for (const std::uint32_t code : column.codes) highest = std::max(highest, code + 1);
  if (highest > array.dictionary()->length()) check(array.ValidateFull(), file_);
  if (!column.dictionary || !column.dictionary->Equals(array.dictionary())) {
    check(array.dictionary()->ValidateFull(), file_);
    column.dictionary = array.dictionary();
    column.dictionary_texts = as_text(column.dictionary, file_);
  }
  return column.dictionary_texts;
}

CodedCells ArrowBlock::coded(int column) {
  Column& entry = columns_[column];
  if (!entry.array || size_ == 0) return {};
  if (entry.array->type_id() == arrow::Type::DICTIONARY) {
    const ArrayPointer texts = read_dictionary(entry);
    return {entry.codes, static_cast<std::size_t>(texts->length()),
            [texts](std::int32_t code) { return std::string(text_at(texts, code)); }, texts};
  }
  if (!arrow::is_integer(entry.array->type_id()) || entry.array->type_id() == arrow::Type::UINT64) return {};
  // Small numbers are their own codes.
  constexpr std::int32_t kMostCodes = 1 << 17;
  copy<std::int64_t>(*cast(entry.array, arrow::int64(), file_), entry.codes, -1, [](std::int64_t number) {
    return number >= 0 && number < kMostCodes ? static_cast<std::int32_t>(number) : kMostCodes;
  });
  const std::int32_t largest = std::ranges::max(entry.codes);
  if (largest == kMostCodes) return {};
  return {entry.codes, static_cast<std::size_t>(largest + 1),
          [](std::int32_t code) { return std::to_string(code); }};
}

std::span<const double> ArrowBlock::numbers(int column) {
  Column& entry = columns_[column];
  if (!entry.array ||
      !(arrow::is_integer(entry.array->type_id()) || entry.array->type_id() == arrow::Type::DOUBLE))
    return {};
  copy<double>(*cast(entry.array, arrow::float64(), file_), entry.numbers,
               std::numeric_limits<double>::quiet_NaN(), std::identity{});
  return entry.numbers;
}

TimeCells ArrowBlock::times(int column) {
  Column& entry = columns_[column];
  if (entry.array && entry.array->type_id() == arrow::Type::DATE32) {
    copy<Day>(*entry.array, entry.times, kNoTime, [](Day day) { return start_of(day); });
    return {entry.times};
  }
  if (!entry.array || entry.array->type_id() != arrow::Type::TIMESTAMP) return {};
  const auto& type = static_cast<const arrow::TimestampType&>(*entry.array->type());
  if (type.unit() == arrow::TimeUnit::SECOND) to_seconds<1>(*entry.array, entry.times);
  if (type.unit() == arrow::TimeUnit::MILLI) to_seconds<1'000>(*entry.array, entry.times);
  if (type.unit() == arrow::TimeUnit::MICRO) to_seconds<1'000'000>(*entry.array, entry.times);
  if (type.unit() == arrow::TimeUnit::NANO) to_seconds<1'000'000'000>(*entry.array, entry.times);
  return {entry.times, type.timezone()};
}

}  // namespace fareflow::input
