#include "output/totals.hpp"

#include <algorithm>
#include <cstring>

#include "output/cells.hpp"

namespace fareflow::output {
namespace {

// A key is its cells, each ended by two zero bytes. A zero within a cell becomes 0 1, which keeps the order.
void split_key(std::string_view key, std::string& text, std::vector<std::string_view>& cells) {
  text.resize(key.size());
  cells.clear();
  char* start = text.data();
  char* end = start;
  for (std::size_t at = 0; at < key.size(); ++at) {
    const char byte = key[at];
    if (byte == '\0' && key[++at] == '\0') {
      cells.emplace_back(start, end);
      start = end;
    } else {
      *end++ = byte;
    }
  }
}

}  // namespace

std::string_view Totals::key_of(const store::Batch& batch, std::size_t row) {
  std::size_t size = 0;
  for (const std::size_t column : columns_) {
    std::string_view cell;
    if (is_text(batch.schema->columns[column].type)) {
      cell = batch.text(row, column);
    } else {
      cell_.clear();
      append_cell(cell_, batch, row, column);
      cell = cell_;
    }
    if (const std::size_t room = size + 2 * cell.size() + 2; key_.size() < room) key_.resize(room);
    char* out = &key_[size];
    for (const char byte : cell) {
      *out++ = byte;
      if (byte == '\0') *out++ = '\1';
    }
    size = std::fill_n(out, 2, '\0') - key_.data();
  }
  return {key_.data(), size};
}

std::uint32_t Totals::find_or_add(std::string_view key) {
  if (texts_.bytes.size() + (keys_.size() + sums_.size() + groups_.bucket_count() / 2) * sizeof(Value) >
      budget_)
    move_to_sorter();
  if (const auto known = groups_.find(key); known != groups_.end()) return *known;
  keys_.push_back(texts_.add(key));
  sums_.resize(sums_.size() + width_);
  return *groups_.insert(static_cast<std::uint32_t>(keys_.size())).first;
}

void Totals::group_by(const store::TableSchema& table, std::vector<std::size_t> columns) {
  columns_ = std::move(columns);
  std::size_t combinations = 1;
  for (const std::size_t place : columns_) {
    const store::ColumnSchema& column = table.columns[place];
    combinations *= column.type == store::Type::name ? column.names.size() + 1 : 0;
    if (combinations * sizeof(std::uint32_t) > budget_ / 4) combinations = 0;
  }
  by_codes_.assign(combinations, 0);
}

std::span<double> Totals::of(const store::Batch& batch, std::size_t row) {
  std::uint32_t unlisted = 0;
  std::uint32_t* group = &unlisted;
  if (!by_codes_.empty()) {
    std::size_t place = 0;
    for (const std::size_t column : columns_)
      place = place * (batch.schema->columns[column].names.size() + 1) +
              std::max<Value>(batch.value(row, column), -1) + 1;
    group = &by_codes_[place];
  }
  if (*group == 0) *group = find_or_add(key_of(batch, row));
  return {&sums_[(*group - 1) * width_], width_};
}

void Totals::move_to_sorter() {
  for (std::size_t group = 0; group < keys_.size(); ++group)
    sorter_.add(texts_[keys_[group]],
                {reinterpret_cast<const char*>(&sums_[group * width_]), width_ * sizeof(double)});
  texts_.bytes.clear();
  keys_.clear();
  sums_.clear();
  groups_.clear();
  std::ranges::fill(by_codes_, 0);
}

void Totals::drain(const Visit& visit) {
  move_to_sorter();
  std::string text;
  std::vector<std::string_view> cells;
  std::vector<double> part(width_);
  const auto finish_group = [&] {
    if (sums_.empty()) return;
    split_key(key_, text, cells);
    visit(cells, sums_);
  };
  sorter_.drain([&](std::string_view key, std::string_view payload) {
    if (sums_.empty() || key != key_) {
      finish_group();
      key_ = key;
      sums_.assign(width_, 0);
    }
    std::memcpy(part.data(), payload.data(), payload.size());
    std::ranges::transform(sums_, part, sums_.begin(), std::plus());
  });
  finish_group();
}

}  // namespace fareflow::output
