#include "store/splice.hpp"

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "store/folder.hpp"
#include "store/read_only_file.hpp"
#include "store/results.hpp"
#include "store/wave.hpp"

namespace fareflow::store {
namespace {

namespace fs = std::filesystem;

/// Past this the table is written whole once more, so that daily updates leave no heap of files.
constexpr std::size_t kMostSourceFiles = 32;

/// A stored table, as far as cutting it by date needs.
class DatedTable {
 public:
  DatedTable(const std::string& folder, const StageEntry& stage)
      : name_(stage.file),
        file_(folder + "/" + name_),
        reader_(folder + "/" + name_, stage.tables[0], nullptr) {
    file_.checking([&] {
      const hdf5::Handle index = file_.dataset(schema().name + "/.parts");
      parts_.resize(hdf5::size_of(index) / 3);
      hdf5::read(index, hdf5::kInt64, 0, 3 * std::ssize(parts_), parts_.data());
      dates_ = file_.dataset(schema().name + "/date");
    });
    for (const Part& part : parts_) first_rows_[part.bucket + 1] = part.rows;
    std::partial_sum(first_rows_.begin(), first_rows_.end(), first_rows_.begin());
  }

  const TableSchema& schema() const { return reader_.schema(); }
  std::int64_t first_row(int bucket) const { return first_rows_[bucket]; }
  /// kBuckets past the last row.
  int bucket_of_row(std::int64_t row) const {
    return static_cast<int>(std::ranges::upper_bound(first_rows_, row) - first_rows_.begin()) - 1;
  }

  std::int64_t rows_before(Day day) const {
    const auto is_before = [&](std::int64_t row) {
      std::int64_t date = 0;
      file_.checking([&] { hdf5::read(dates_, hdf5::kInt64, row, 1, &date); });
      return date < day;
    };
    const auto rows = std::views::iota(std::int64_t{0}, first_rows_.back());
    return std::ranges::partition_point(rows, is_before) - rows.begin();
  }

  /// Appends the rows from `first` up to `end`: where they lie, and their parts of the index.
  void append(std::int64_t first, std::int64_t end, std::vector<hdf5::Stretch>& stretches,
              std::vector<Part>& parts) {
    std::vector<hdf5::Stretch> own = hdf5::stretches_of(dates_);
    if (own.empty()) own.push_back({name_, 0, first_rows_.back()});
    for (std::int64_t start = 0; const hdf5::Stretch& stretch : own) {
      const std::int64_t from = std::max(first, start), to = std::min(end, start + stretch.count);
      if (from < to) stretches.push_back({stretch.file, stretch.first + from - start, to - from});
      start += stretch.count;
    }
    for (const Part& part : parts_) {
      const std::int64_t start = first_rows_[part.bucket];
      const std::int64_t from = std::max(first, start), to = std::min(end, start + part.rows);
      if (from < to) parts.push_back(to - from == part.rows ? part : cut(part, from - start, to - from));
    }
  }

 private:
  Part cut(const Part& part, std::int64_t skipped, std::int64_t rows) {
    const auto bucket = static_cast<int>(part.bucket);
    const Batch& batch = reader_.read_buckets(bucket, bucket + 1);
    const std::size_t width = schema().columns.size();
    const auto values = std::span(batch.values).subspan(skipped * width, rows * width);
    return {bucket, rows, Digester(schema()).digest(values, batch.texts, {})};
  }

  std::string name_;
  ReadOnlyFile file_;
  TableReader reader_;
  hdf5::Handle dates_ = -1;
  std::vector<Part> parts_;
  std::vector<std::int64_t> first_rows_ = std::vector<std::int64_t>(kBuckets + 1);
};

/// Deals the parts to the buckets anew, in order, and gives `table` their totals. Digests add up.
std::vector<Part> renumber(const std::vector<Part>& parts, TableEntry& table) {
  table.rows = 0;
  table.digest = 0;
  for (const Part& part : parts) table.rows += part.rows;
  std::vector<Part> joined;
  for (std::int64_t before = 0; const Part& part : parts) {
    const std::int64_t bucket = std::exchange(before, before + part.rows) * kBuckets / table.rows;
    if (joined.empty() || joined.back().bucket != bucket) joined.push_back({bucket, 0, 0});
    joined.back().rows += part.rows;
    joined.back().digest += part.digest;
    table.digest += part.digest;
  }
  return joined;
}

/// A file's name holds its fingerprint, so one that is there already has the same rows.
void link_or_copy(const fs::path& from, const fs::path& to) {
  std::error_code failed;
  if (fs::file_size(to, failed) == fs::file_size(from)) return;
  fs::remove(to);
  fs::create_hard_link(from, to, failed);
  if (!failed) return;
  fs::copy_file(from, to);
  File(to, O_RDONLY).sync();
}

void write_joined(const std::string& path, const std::string& fresh_path, const StageEntry& entry,
                  const std::vector<hdf5::Stretch>& stretches, const std::vector<Part>& parts) try {
  const ReadOnlyFile fresh(fresh_path);
  const TableSchema& table = entry.tables[0].schema;
  fs::remove(path);
  const hdf5::Handle file = hdf5::create_file(path, false);
  const std::int64_t size = 3 * std::ssize(parts);
  hdf5::write(hdf5::create_dataset(file, table.name + "/.parts", hdf5::kInt64, size), 0, size, parts.data());
  const auto copy = [&](const std::string& dataset) { hdf5::copy(fresh.dataset(dataset), file, dataset); };
  for (const ColumnSchema& column : table.columns) {
    const std::string dataset = table.name + "/" + column.name;
    hdf5::create_virtual(file, dataset, hdf5::element_of(column), stretches);
    if (column.type == Type::name || column.type == Type::flags) copy(dataset + ".names");
  }
  if (entry.model_hash) copy(".model");
  hdf5::close_file(file);
  File(path, O_RDONLY).sync();
} catch (const hdf5::Error& error) {
  throw std::runtime_error(fmt::format("cannot write {} (is the disk full?): {}", path, error.what()));
}

}  // namespace

Splice::Splice(std::string earlier_folder, const std::string& stage, const Names& names, DayRange period,
               DayRange changed)
    : earlier_folder_(std::move(earlier_folder)),
      earlier_(*Results(earlier_folder_).manifest().find(stage)),
      period_(period) {
  const DatedTable table(earlier_folder_, earlier_);
  const auto same_codes = [&](const ColumnSchema& column) {
    return !column.domain || column.names == names.sorted[index(*column.domain)];
  };
  if (earlier_.sources.size() < kMostSourceFiles && std::ranges::all_of(table.schema().columns, same_codes)) {
    // With no day changed, the cut lies after the last row.
    const std::int64_t first = table.rows_before(changed.size() > 0 ? changed.first : period.last + 1);
    const std::int64_t end = changed.size() > 0 ? table.rows_before(changed.last + 1) : first;
    first_bucket_ = table.bucket_of_row(first);
    end_bucket_ = std::max(table.bucket_of_row(end - 1) + 1, first_bucket_);
  }
  rows_left_ = table.first_row(end_bucket_) - table.first_row(first_bucket_);
}

std::int64_t Splice::bytes_left() const {
  std::int64_t row_bytes = 0;
  for (const ColumnSchema& column : earlier_.tables[0].schema.columns) row_bytes += column.bytes;
  return rows_left_ * row_bytes;
}

void Splice::join(const std::string& folder, StageEntry& entry) const {
  if (rows_left_ == earlier_.tables[0].rows) return;
  std::vector<hdf5::Stretch> stretches;
  std::vector<Part> parts;
  DatedTable earlier(earlier_folder_, earlier_);
  const std::int64_t first = earlier.rows_before(period_.first), end = earlier.rows_before(period_.last + 1);
  earlier.append(first, std::min(earlier.first_row(first_bucket_), end), stretches, parts);
  DatedTable(folder, entry).append(0, entry.tables[0].rows, stretches, parts);
  earlier.append(std::max(earlier.first_row(end_bucket_), first), end, stretches, parts);
  if (std::ranges::count(stretches, entry.file, &hdf5::Stretch::file) == std::ssize(stretches)) return;

  const std::string fresh =
      std::exchange(entry.file, stage_file_name(entry.name + "-all", entry.fingerprint));
  for (const hdf5::Stretch& stretch : stretches) {
    if (stretch.file != fresh)
      link_or_copy(fs::path(earlier_folder_) / stretch.file, fs::path(folder) / stretch.file);
    entry.sources[stretch.file] = static_cast<std::int64_t>(fs::file_size(fs::path(folder) / stretch.file));
  }
  parts = renumber(parts, entry.tables[0]);
  write_joined(folder + "/" + entry.file, folder + "/" + fresh, entry, stretches, parts);
}

}  // namespace fareflow::store
