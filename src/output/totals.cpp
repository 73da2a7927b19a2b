#include "output/totals.hpp"

#include <algorithm>
#include <cstring>

#include "output/cells.hpp"

namespace fareflow::output {
namespace {

constexpr std::size_t kNodeBytes = 96;  // what the map spends on an entry

// A key is its cells, each ended by two zero bytes. A zero within a cell becomes 0 1, which keeps the order.
constexpr std::string_view kCellEnd{"\0\0", 2};
constexpr std::string_view kInnerZero{"\0\1", 2};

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

std::span<double> Totals::of(const store::Batch& batch, std::size_t row,
                             std::span<const std::size_t> columns) {
  if (bytes_ > budget_) move_to_sorter();
  key_.clear();
  for (const std::size_t column : columns) {
    std::size_t at = key_.size();
    append_cell(key_, batch, row, column);
    for (; (at = key_.find('\0', at)) != std::string::npos; at += 2) key_.replace(at, 1, kInnerZero);
    key_ += kCellEnd;
  }
  const auto [entry, is_new] = places_.try_emplace(key_, sums_.size());
  if (is_new) {
    sums_.resize(sums_.size() + width_);
    bytes_ += kNodeBytes + key_.size() + width_ * sizeof(double);
  }
  return {&sums_[entry->second], width_};
}

void Totals::move_to_sorter() {
  for (const auto& [key, place] : places_)
    sorter_.add(key, {reinterpret_cast<const char*>(&sums_[place]), width_ * sizeof(double)});
  places_.clear();
  sums_.clear();
  bytes_ = 0;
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
