#include "input/formats/parquet_file.hpp"

#include <algorithm>
#include <numeric>

#include <arrow/io/file.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/exception.h>

#include "input/formats/arrow_block.hpp"
#include "input/formats/arrow_errors.hpp"
#include "input/formats/bytes.hpp"

namespace fareflow::input {
namespace {

constexpr std::int64_t kBatchRows = 16384;

class ParquetFile final : public BlockStream {
 public:
  ParquetFile(const InputFile& file, const InputSchema& schema, const Layout& layout, std::int64_t begin,
              std::int64_t end)
      : file_(file), unpacked_(file), block_(file) {
    open({});
    std::vector<std::string> names;
    for (const auto& field : reader_->manifest().schema_fields) names.push_back(field.field->name());
    binding_ = bind_names(names, file, schema, layout);
    // Lists and structs are no cells of a table.
    const auto nested = [&](int column) { return !reader_->manifest().schema_fields[column].is_leaf(); };
    std::erase_if(binding_.unused, nested);
    if (const auto column = std::ranges::find_if(binding_.used, nested); column != binding_.used.end()) {
      throw InputError(file.name + ": column '" + binding_.header[*column] +
                       "' is a list or a struct, not a plain value");
    }
    open(repetitive_leaves(schema));
    choose_row_groups(begin, end);
  }

  const Binding& binding() const override { return binding_; }
  double progress() const override {
    return groups_.empty() ? 1 : static_cast<double>(next_group_) / std::ssize(groups_);
  }

  void leave_out(const Stretches& lines) override {
    std::erase_if(groups_, [&](const Group& group) { return lines.cover(group.first_line, group.end_line); });
  }

  Block* next(bool all_columns) override {
    while (true) {
      if (const auto batch = batches_ ? checked(batches_->Next(), file_) : nullptr) {
        block_.reset(batch, columns_);
        block_.first_line = std::exchange(next_line_, next_line_ + batch->num_rows());
        return &block_;
      }
      if (next_group_ == groups_.size()) return nullptr;
      open_row_group(all_columns);
    }
  }

 private:
  struct Group {
    int number;
    std::int64_t first_line;
    std::int64_t end_line;
  };

  void open(const std::vector<int>& as_dictionaries) {
    // Arrow's own allocator hands each batch's memory back to the system, and has to fault it in again.
    parquet::ReaderProperties properties(arrow::system_memory_pool());
    properties.enable_buffered_stream();
    properties.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties arrow_properties(/*use_threads=*/false);
    arrow_properties.set_batch_size(kBatchRows);
    arrow_properties.set_pre_buffer(false);
    for (const int leaf : as_dictionaries) arrow_properties.set_read_dictionary(leaf, true);
    parquet::arrow::FileReaderBuilder builder;
    check(builder.Open(checked(arrow::io::ReadableFile::Open(unpacked_.path), file_), properties,
                       reader_ ? reader_->parquet_reader()->metadata() : nullptr),
          file_);
    reader_ =
        checked(builder.memory_pool(properties.memory_pool())->properties(arrow_properties)->Build(), file_);
  }

  /// The columns of text that have few different values, each of which is then converted once.
  std::vector<int> repetitive_leaves(const InputSchema& schema) const {
    std::vector<int> leaves;
    for (std::size_t role = 0; role < schema.roles.size(); ++role) {
      const Kind kind = schema.roles[role].kind;
      for (const int column : binding_.roles[role].columns) {
        if (kind == Kind::id || kind == Kind::text || kind == Kind::time || column >= binding_.width)
          continue;
        const auto& field = reader_->manifest().schema_fields[column];
        if (field.field->type()->id() == arrow::Type::STRING ||
            field.field->type()->id() == arrow::Type::LARGE_STRING)
          leaves.push_back(field.column_index);
      }
    }
    return leaves;
  }

  /// Groups are placed by their sizes, since writers disagree on what their offsets mean.
  void choose_row_groups(std::int64_t begin, std::int64_t end) {
    const auto metadata = reader_->parquet_reader()->metadata();
    std::int64_t start = 0;
    std::int64_t line = 1;
    for (int number = 0; number < metadata->num_row_groups(); ++number) {
      const auto group = metadata->RowGroup(number);
      if (start >= begin && (start < end || end >= file_.bytes))
        groups_.push_back({number, line, line + group->num_rows()});
      for (int column = 0; column < group->num_columns(); ++column)
        start += group->ColumnChunk(column)->total_compressed_size();
      line += group->num_rows();
    }
  }

  void open_row_group(bool all_columns) {
    columns_ = binding_.used;
    if (all_columns) columns_.insert(columns_.end(), binding_.unused.begin(), binding_.unused.end());
    std::ranges::sort(columns_);
    std::vector<int> leaves;
    leaves.reserve(columns_.size());
    for (const int column : columns_)
      leaves.push_back(reader_->manifest().schema_fields[column].column_index);
    const Group group = groups_[next_group_++];
    next_line_ = group.first_line;
    batches_ = checked(reader_->GetRecordBatchReader({group.number}, leaves), file_);
  }

  const InputFile& file_;
  Unpacked unpacked_;
  std::unique_ptr<parquet::arrow::FileReader> reader_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  Binding binding_;
  std::vector<Group> groups_;
  std::size_t next_group_ = 0;
  std::vector<int> columns_;
  std::int64_t next_line_ = 1;
  ArrowBlock block_;
};

}  // namespace

std::unique_ptr<BlockStream> open_parquet(const InputFile& file, const InputSchema& schema,
                                          const Layout& layout, std::int64_t begin, std::int64_t end) {
  try {
    return std::make_unique<ParquetFile>(file, schema, layout, begin, end);
  } catch (const parquet::ParquetException& error) {
    check(arrow::Status::IOError(error.what()), file);
    throw;
  }
}

}  // namespace fareflow::input
