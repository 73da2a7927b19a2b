#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "core/buckets.hpp"
#include "core/hash.hpp"
#include "store/read_only_file.hpp"
#include "store/results.hpp"
#include "store/wave.hpp"

namespace fareflow::store {
namespace {

constexpr std::int64_t kBatchRows = 1 << 16;

void expect(bool condition, const char* otherwise) {
  if (!condition) throw hdf5::Error(otherwise);
}

std::vector<std::string> read_names(hdf5::Handle dataset) {
  const int width = hdf5::element_bytes(dataset);
  const std::int64_t count = hdf5::size_of(dataset);
  std::string padded(count * width, '\0');
  hdf5::read(dataset, {hdf5::Element::text, width}, 0, count, padded.data());
  std::vector<std::string> names(count);
  for (std::int64_t i = 0; i < count; ++i) {
    names[i] = padded.substr(i * width, width);
    names[i].erase(names[i].find_last_not_of('\0') + 1);
  }
  return names;
}

}  // namespace

std::string_view Batch::text(std::size_t row, std::size_t column) const {
  const Value cell = value(row, column);
  const ColumnSchema& about = schema->columns[column];
  if (about.type == Type::name) return cell < 0 ? std::string_view{} : about.names[cell];
  return texts[about.type == Type::person ? ids[cell] : cell];
}

std::ranges::iota_view<std::size_t, std::size_t> Batch::rows_of(std::size_t column,
                                                                std::span<const std::uint64_t> hashes) const {
  if (hashes.empty()) return {};
  const auto all = std::views::iota(std::size_t{0}, rows());
  const auto hash_at = [&](std::size_t row) { return hash_bytes(text(row, column)); };
  return std::views::iota(*std::ranges::lower_bound(all, hashes.front(), {}, hash_at),
                          *std::ranges::upper_bound(all, hashes.back(), {}, hash_at));
}

struct TableReader::State {
  ReadOnlyFile file;
  TableSchema schema;
  std::unique_ptr<TableReader> ids;
  std::vector<hdf5::Handle> elements;
  std::vector<hdf5::Handle> bytes;
  std::vector<std::int64_t> first_rows = std::vector<std::int64_t>(kBuckets + 1);  ///< by bucket
  std::vector<std::uint64_t> digests = std::vector<std::uint64_t>(kBuckets);
  std::optional<Digester> digester;
  Batch batch;
  std::optional<std::pair<int, int>> in_batch;  ///< its buckets
  std::vector<Value> column;
  std::vector<std::uint64_t> id_hashes;

  explicit State(const std::string& path) : file(path) {}

  void open(const TableEntry& entry) {
    schema = entry.schema;
    batch.schema = &schema;
    for (ColumnSchema& about : schema.columns) {
      const std::string path = schema.name + "/" + about.name;
      elements.push_back(file.dataset(path));
      bytes.push_back(about.type == Type::text ? file.dataset(path + ".bytes") : -1);
      if (about.type == Type::name || about.type == Type::flags)
        about.names = read_names(file.dataset(path + ".names"));
    }
    digester.emplace(schema);

    const hdf5::Handle index = file.dataset(schema.name + "/.parts");
    std::vector<Part> parts(hdf5::size_of(index) / 3);
    hdf5::read(index, hdf5::kInt64, 0, 3 * std::ssize(parts), parts.data());
    for (const Part& part : parts) {
      expect(part.bucket >= 0 && part.bucket < kBuckets && part.rows > 0 && part.rows <= entry.rows,
             "its index is broken");
      first_rows[part.bucket + 1] = part.rows;
      digests[part.bucket] = part.digest;
    }
    std::partial_sum(first_rows.begin(), first_rows.end(), first_rows.begin());
    expect(first_rows.back() == entry.rows && std::reduce(digests.begin(), digests.end()) == entry.digest,
           "it differs from the manifest");
  }

  void take_ids(const Batch& people) {
    batch.ids = people.values;
    batch.texts = people.texts;
    for (const Value id : batch.ids) id_hashes.push_back(hash_bytes(batch.texts[id]));
  }

  void read_texts(std::size_t c, std::int64_t first) {
    std::int64_t start = 0;
    if (first > 0) hdf5::read(elements[c], hdf5::kInt64, first - 1, 1, &start);
    expect(start >= 0 && start <= column.back() && column.back() <= hdf5::size_of(bytes[c]),
           "its texts are broken");
    std::string& pool = batch.texts.bytes;
    const std::int64_t shift = std::ssize(pool) - start;
    pool.resize(shift + column.back());
    hdf5::read(bytes[c], hdf5::kByte, start, column.back() - start, &pool[shift + start]);
    for (Value& end : column) {
      expect(start <= end && end <= std::ssize(pool) - shift, "its texts are broken");
      start = std::exchange(end, TextPool::place(shift + start, end - start));
    }
  }

  /// Leaves the column's values in `column`.
  void read_column(std::size_t c, std::int64_t first, Value first_id) {
    const ColumnSchema& about = schema.columns[c];
    const auto kind = hdf5::element_of(about).kind;
    hdf5::read(elements[c], {kind, 8}, first, std::ssize(column), column.data());
    if (about.type == Type::text) return read_texts(c, first);
    const Value unknown = kMissing >> (64 - 8 * about.bytes);
    const Value first_person = about.type == Type::person ? first_id : 0;
    for (Value& value : column) {
      if (kind == hdf5::Element::number) {
        value = from_number(std::bit_cast<double>(value));
      } else {
        value = value == unknown ? kMissing : value - first_person;
      }
    }
  }

  /// Returns the rows' digest. `people` are the ids from the one numbered `first_id`.
  std::uint64_t read_rows(std::int64_t first, std::int64_t end, const Batch* people, Value first_id) {
    const std::size_t width = schema.columns.size();
    in_batch = {};
    column.resize(end - first);
    batch.values.resize(column.size() * width);
    batch.texts.bytes.clear();
    batch.ids.clear();
    id_hashes.clear();
    if (column.empty()) return 0;
    if (people != nullptr) take_ids(*people);
    for (std::size_t c = 0; c < width; ++c) {
      read_column(c, first, first_id);
      for (std::size_t row = 0; row < column.size(); ++row) batch.values[row * width + c] = column[row];
    }
    return digester->digest(batch.values, batch.texts, id_hashes);
  }

  std::uint64_t digest_of(std::ptrdiff_t first_bucket, std::ptrdiff_t end_bucket) const {
    return std::reduce(digests.begin() + first_bucket, digests.begin() + end_bucket);
  }

  void read(int first_bucket, int end_bucket) {
    const std::int64_t first = first_rows[first_bucket], end = first_rows[end_bucket];
    const Batch* people = ids && first < end ? &ids->read_buckets(first_bucket, end_bucket) : nullptr;
    const Value first_id = ids ? ids->state_->first_rows[first_bucket] : 0;
    expect(read_rows(first, end, people, first_id) == digest_of(first_bucket, end_bucket),
           "a checksum differs");
  }

  /// Reads at most kBatchRows rows from `first`, over at most as many ids, and ends with a bucket if it can.
  /// `digest` is that of all rows before, and grows by these.
  void read_piece(std::int64_t first, std::uint64_t& digest) {
    std::int64_t end = std::min(first + kBatchRows, first_rows.back());
    Value first_id = 0, last_id = 0;
    if (ids) {
      column.resize(end - first);
      read_column(
          std::ranges::find(schema.columns, Type::person, &ColumnSchema::type) - schema.columns.begin(),
          first, 0);
      first_id = last_id = column[0];
      for (end = first; const Value id : column) {
        expect(id >= 0 && id < ids->state_->first_rows.back(), "its people are broken");
        if (std::max(last_id, id) - std::min(first_id, id) >= kBatchRows) break;
        first_id = std::min(first_id, id);
        last_id = std::max(last_id, id);
        ++end;
      }
      // The rows' digest covers their ids too.
      ids->state_->file.checking([&] { ids->state_->read_rows(first_id, last_id + 1, nullptr, 0); });
    }
    const auto boundary = std::ranges::upper_bound(first_rows, end) - 1;
    if (*boundary > first) end = *boundary;
    digest += read_rows(first, end, ids ? &ids->state_->batch : nullptr, first_id);
    if (end != *boundary || digest == digest_of(0, boundary - first_rows.begin())) return;
    if (ids) ids->for_each_piece([](const Batch&) {});  // the damage may lie in their file
    throw hdf5::Error("a checksum differs");
  }
};

TableReader::TableReader(const std::string& path, const TableEntry& entry, std::unique_ptr<TableReader> ids)
    : state_(std::make_unique<State>(path)) {
  state_->ids = std::move(ids);
  state_->file.checking([&] { state_->open(entry); });
}

TableReader::~TableReader() = default;

const TableSchema& TableReader::schema() const { return state_->schema; }

std::size_t TableReader::column(std::string_view name) const {
  const auto found = std::ranges::find(schema().columns, name, &ColumnSchema::name);
  if (found == schema().columns.end())
    throw InputError(fmt::format("table {} has no column '{}'", schema().name, name));
  return found - schema().columns.begin();
}

const Batch& TableReader::read_buckets(int first, int end) {
  if (state_->in_batch == std::pair(first, end)) return state_->batch;
  state_->in_batch = {};
  state_->file.checking([&] { state_->read(first, end); });
  state_->in_batch = {first, end};
  return state_->batch;
}

void TableReader::for_each_batch(const std::function<void(const Batch&)>& visit, int first_bucket,
                                 int end_bucket) {
  const auto large = [](const State* table, int first, int end) {
    return table != nullptr && table->first_rows[end] - table->first_rows[first] >= kBatchRows;
  };
  const State* ids = state_->ids ? state_->ids->state_.get() : nullptr;
  for (int first = first_bucket, end = first + 1; first < end_bucket; ++end) {
    if (end < end_bucket && !large(state_.get(), first, end) && !large(ids, first, end)) continue;
    const Batch& batch = read_buckets(std::exchange(first, end), end);
    if (!batch.values.empty()) visit(batch);
  }
}

void TableReader::for_each_piece(const std::function<void(const Batch&)>& visit) {
  std::uint64_t digest = 0;
  for (std::int64_t first = 0; first < state_->first_rows.back();
       first += static_cast<std::int64_t>(state_->batch.rows())) {
    state_->file.checking([&] { state_->read_piece(first, digest); });
    visit(state_->batch);
  }
}

}  // namespace fareflow::store
