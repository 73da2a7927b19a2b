#include "input/formats/arrow_block.hpp"

#include <cmath>

#include <arrow/array.h>
#include <arrow/array/builder_binary.h>
#include <arrow/compute/cast.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "input/formats/arrow_errors.hpp"

namespace fareflow::input {
namespace {

/// Arrow would write an exact id of eleven digits with an exponent, and 1.234 looks like a thousand and more.
template <class Numbers>
std::shared_ptr<arrow::Array> numbers_as_text(const Numbers& numbers, const InputFile& file) {
  using Number = typename Numbers::value_type;
  constexpr auto kExactBelow = static_cast<Number>(1LL << std::numeric_limits<Number>::digits);
  arrow::StringBuilder builder;
  for (const std::optional<Number> number : numbers) {
    std::string text;
    if (number) {
      text = std::abs(*number) < kExactBelow ? fmt::to_string(*number) : fmt::format("{:e}", *number);
      if (text.size() > 4 && text[text.size() - 4] == '.') text += '0';
    }
    check(builder.Append(text), file);
  }
  return checked(builder.Finish(), file);
}

std::shared_ptr<arrow::Array> as_text(const std::shared_ptr<arrow::Array>& array, const InputFile& file) {
  if (array->type_id() == arrow::Type::STRING) return array;
  if (array->type_id() == arrow::Type::DOUBLE)
    return numbers_as_text(static_cast<const arrow::DoubleArray&>(*array), file);
  if (array->type_id() == arrow::Type::FLOAT)
    return numbers_as_text(static_cast<const arrow::FloatArray&>(*array), file);
  return checked(arrow::compute::Cast(*array, arrow::utf8()), file);
}

template <Seconds kTicks>
void to_seconds(const arrow::TimestampArray& stamps, std::vector<Seconds>& times) {
  const std::int64_t* tick = stamps.raw_values();
  for (Seconds& time : times) {
    time = *tick / kTicks - (*tick % kTicks < 0 ? 1 : 0);
    ++tick;
  }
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
    entry.as_text = as_text(entry.array, file_);
    const auto& texts = static_cast<const arrow::StringArray&>(*entry.as_text);
    entry.cells.resize(size_);
    for (std::int64_t row = 0; row < texts.length(); ++row)
      entry.cells[row] = texts.IsNull(row) ? "" : texts.GetView(row);
  }
  return entry.cells;
}

TimeCells ArrowBlock::times(int column) {
  Column& entry = columns_[column];
  if (!entry.array || entry.array->type_id() != arrow::Type::TIMESTAMP) return {};
  const auto& stamps = static_cast<const arrow::TimestampArray&>(*entry.array);
  const auto& type = static_cast<const arrow::TimestampType&>(*stamps.type());
  entry.times.resize(size_);
  if (type.unit() == arrow::TimeUnit::SECOND) to_seconds<1>(stamps, entry.times);
  if (type.unit() == arrow::TimeUnit::MILLI) to_seconds<1'000>(stamps, entry.times);
  if (type.unit() == arrow::TimeUnit::MICRO) to_seconds<1'000'000>(stamps, entry.times);
  if (type.unit() == arrow::TimeUnit::NANO) to_seconds<1'000'000'000>(stamps, entry.times);
  for (std::int64_t row = 0; stamps.null_count() > 0 && row < stamps.length(); ++row) {
    if (stamps.IsNull(row)) entry.times[row] = kNoTime;
  }
  return {entry.times, type.timezone()};
}

}  // namespace fareflow::input
