#include "output/formats/parquet.hpp"

#include <future>
#include <stdexcept>

#include <arrow/array/array_base.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/util.h>
#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/writer.h>

#include "output/cells.hpp"

namespace fareflow::output {
namespace {

/// The writer holds a group of rows in memory, and a note on each group until the end.
constexpr std::int64_t kGroupRows = 1 << 20;
/// Of one column at a time. Arrow's default is so few that it shows in the time.
constexpr std::int64_t kEncodedRows = 1 << 13;

/// Arrow's own allocator takes fresh pages for every group of rows.
arrow::MemoryPool* pool() { return arrow::system_memory_pool(); }

void must(const arrow::Status& status) {
  if (!status.ok()) throw std::runtime_error("cannot write the Parquet file: " + status.ToString());
}

template <class T>
T must(arrow::Result<T> result) {
  must(result.status());
  return std::move(result).ValueUnsafe();
}

// Clock times are text, since Parquet's end at 24:00 and a service day does not.
std::shared_ptr<arrow::DataType> arrow_type_of(store::Type stored) {
  using enum store::Type;
  switch (stored) {
    case ordinal:
    case small:
      return arrow::int32();
    case integer:
      return arrow::int64();
    case real:
      return arrow::float64();
    case fraction:
      return arrow::float32();
    case time:
      return arrow::timestamp(arrow::TimeUnit::MILLI);
    case date:
      return arrow::date32();
    case name:
      return arrow::dictionary(arrow::int32(), arrow::utf8());
    default:
      return arrow::utf8();
  }
}

/// Makes Arrow's array of one column, batch after batch.
class ArrowColumn {
 public:
  ArrowColumn(const store::ColumnSchema& column, std::size_t place)
      : stored_(column.type), type_(arrow_type_of(column.type)), place_(place) {
    if (stored_ != store::Type::name) return;
    arrow::StringBuilder names(pool());
    for (const std::string& name : column.names) must(names.Append(as_utf8(name, utf8_)));
    names_ = must(names.Finish())->data();
  }

  std::shared_ptr<arrow::ArrayData> convert(const store::Batch& batch) {
    using enum store::Type;
    switch (stored_) {
      case ordinal:
      case small:
      case date:
      case name:
        return numbers<std::int32_t>(batch, std::identity());
      case integer:
        return numbers<std::int64_t>(batch, std::identity());
      case time:
        return numbers<std::int64_t>(batch, [](Value seconds) { return seconds * 1000; });
      case real:
        return numbers<double>(batch, to_number);
      case fraction:
        return numbers<float>(batch, to_number);
      default:
        return texts(batch);
    }
  }

 private:
  template <class Number, class Convert>
  std::shared_ptr<arrow::ArrayData> numbers(const store::Batch& batch, Convert convert) const {
    const auto rows = static_cast<std::int64_t>(batch.rows());
    const std::shared_ptr<arrow::Buffer> known = must(arrow::AllocateBitmap(rows, pool()));
    const std::shared_ptr<arrow::Buffer> buffer = must(arrow::AllocateBuffer(rows * sizeof(Number), pool()));
    std::uint8_t* bits = known->mutable_data();
    auto* out = buffer->mutable_data_as<Number>();
    const Value least = stored_ == store::Type::name ? 0 : kMissing + 1;
    const std::size_t width = batch.schema->columns.size();
    std::int64_t nulls = 0;
    std::fill_n(bits, known->size(), 0xFF);
    for (std::int64_t row = 0; row < rows; ++row) {
      const Value value = batch.values[row * width + place_];
      out[row] = value >= least ? static_cast<Number>(convert(value)) : 0;
      if (value >= least) continue;
      bits[row / 8] ^= 1 << (row % 8);
      ++nulls;
    }
    auto data = arrow::ArrayData::Make(type_, rows, {nulls > 0 ? known : nullptr, buffer}, nulls);
    data->dictionary = names_;
    return data;
  }

  std::shared_ptr<arrow::ArrayData> texts(const store::Batch& batch) {
    arrow::StringBuilder builder(pool());
    must(builder.Reserve(static_cast<std::int64_t>(batch.rows())));
    std::string_view text;
    for (std::size_t row = 0, rows = batch.rows(); row < rows; ++row) {
      if (row == 0 || batch.value(row, place_) != batch.value(row - 1, place_)) {
        cell_.clear();
        append_cell(cell_, batch, row, place_);
        text = as_utf8(cell_, utf8_);
      }
      must(text.empty() ? builder.AppendNull() : builder.Append(text));
    }
    return must(builder.Finish())->data();
  }

  store::Type stored_;
  std::shared_ptr<arrow::DataType> type_;
  std::size_t place_;
  std::shared_ptr<arrow::ArrayData> names_;
  std::string cell_;
  std::string utf8_;
};

}  // namespace

void write_parquet(Selection& table, const std::string& path) {
  parquet::WriterProperties::Builder properties;
  properties.memory_pool(pool())->compression(parquet::Compression::SNAPPY)->max_row_group_length(kGroupRows);
  properties.write_batch_size(kEncodedRows);
  arrow::FieldVector fields;
  std::vector<ArrowColumn> columns;
  for (const store::ColumnSchema& column : table.schema().columns) {
    using enum store::Type;
    fields.push_back(arrow::field(column.name, arrow_type_of(column.type)));
    columns.emplace_back(column, columns.size());
    // Dictionaries do not pay for values that seldom repeat, and nobody skips groups by names that lie
    // anywhere.
    if (column.type == time || column.type == real || column.type == fraction || column.type == text)
      properties.disable_dictionary(column.name);
    if (column.type == time) {  // smaller and quicker than compressing them
      properties.encoding(column.name, parquet::Encoding::DELTA_BINARY_PACKED)
          ->compression(column.name, parquet::Compression::UNCOMPRESSED);
    }
    if (is_text(column.type) || column.type == flags) properties.disable_statistics(column.name);
  }
  const auto schema = arrow::schema(fields);
  const auto file = must(arrow::io::FileOutputStream::Open(path));
  const auto writer = must(parquet::arrow::FileWriter::Open(
      *schema, pool(), file, properties.build(),
      parquet::ArrowWriterProperties::Builder().set_use_threads(true)->build()));
  std::future<void> written;  // of the batch before, while the next is converted
  table.for_each_batch([&](const store::Batch& batch) {
    arrow::ArrayDataVector arrays;
    for (ArrowColumn& column : columns) arrays.push_back(column.convert(batch));
    auto rows = arrow::RecordBatch::Make(schema, static_cast<std::int64_t>(batch.rows()), std::move(arrays));
    if (written.valid()) written.get();
    written = std::async(std::launch::async, [&, rows] { must(writer->WriteRecordBatch(*rows)); });
  });
  if (written.valid()) written.get();
  must(writer->Close());
  must(file->Close());
}

}  // namespace fareflow::output
