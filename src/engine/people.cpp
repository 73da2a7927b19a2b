#include "engine/people.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/hash.hpp"

namespace fareflow::engine {
namespace {

bool has_ids(const input::Rows& rows) { return rows.schema->roles[0].kind == input::Kind::id; }

}  // namespace

std::uint32_t People::meet(std::string_view id) {
  const std::uint64_t hash = hash_bytes(id);
  for (std::size_t probe = hash;; ++probe) {
    std::uint32_t& slot = slots_[probe & (slots_.size() - 1)];
    if (slot == 0) {
      met_.push_back({hash, id, static_cast<std::uint32_t>(met_.size())});
      slot = met_.size();
      return slot - 1;
    }
    if (met_[slot - 1].hash == hash && met_[slot - 1].id == id) return slot - 1;
  }
}

void People::gather(std::span<input::Rows> unsorted, std::span<BucketRows> sorted) {
  std::size_t rows = 0;
  for (input::Rows& input : unsorted) {
    rows += input.size;
    input.texts.bytes.reserve(sizeof(std::string));  // on the heap, where the views of ids survive a swap
  }
  met_.clear();
  slots_.assign(std::bit_ceil(rows + rows / 2 + 1), 0);
  met_by_row_.resize(rows);

  std::uint32_t* met = met_by_row_.data();
  for (const input::Rows& input : unsorted) {
    for (std::size_t row = 0; row < input.size; ++row)
      *met++ = has_ids(input) ? meet(input.texts[input.values[0][row]]) : 0;
  }

  std::ranges::sort(
      met_, [](const Met& a, const Met& b) { return a.hash != b.hash ? a.hash < b.hash : a.id < b.id; });
  ids_.clear();
  hashes_.clear();
  person_by_number_.assign(std::max<std::size_t>(met_.size(), 1), 0);
  for (const Met& person : met_) {
    person_by_number_[person.number] = ids_.size();
    ids_.push_back(person.id);
    hashes_.push_back(person.hash);
  }

  met = met_by_row_.data();
  for (std::size_t i = 0; i < unsorted.size(); met += unsorted[i++].size) {
    sort_rows(unsorted[i], met, sorted[i]);
    sorted[i].texts.bytes.swap(unsorted[i].texts.bytes);
  }
}

void People::sort_rows(const input::Rows& unsorted, const std::uint32_t* met, BucketRows& sorted) {
  std::vector<std::size_t>& starts = sorted.starts;
  starts.assign(person_by_number_.size() + 2, 0);
  for (std::size_t row = 0; row < unsorted.size; ++row) ++starts[person_by_number_[met[row]] + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  const std::size_t lead = has_ids(unsorted) ? 1 : 0;
  const bool lead_orders =
      unsorted.schema->roles[lead].kind != input::Kind::text && !unsorted.values[lead].empty();
  keys_.resize(unsorted.size);
  for (std::uint32_t row = 0; row < unsorted.size; ++row) {
    keys_[starts[person_by_number_[met[row]] + 1]++] = {lead_orders ? unsorted.values[lead][row] : 0, row};
  }
  starts.pop_back();

  const auto before = [&](const Key& a, const Key& b) {
    return a.first_value != b.first_value ? a.first_value < b.first_value
                                          : unsorted.compare(a.row, b.row) < 0;
  };
  for (std::size_t person = 0; person + 1 < starts.size(); ++person) {
    const auto first = keys_.begin() + starts[person];
    const auto end = keys_.begin() + starts[person + 1];
    if (!std::is_sorted(first, end, before)) std::sort(first, end, before);
  }

  sorted.size = unsorted.size;
  for (std::size_t role = 0; role < unsorted.values.size(); ++role) {
    const std::vector<Value>& from = unsorted.values[role];
    sorted.values[role].resize(from.size());
    Value* to = sorted.values[role].data();
    for (std::size_t row = 0; row < from.size(); ++row) to[row] = from[keys_[row].row];
  }
}

std::optional<std::size_t> People::find(std::string_view id) const {
  const auto [first, end] = std::equal_range(hashes_.begin(), hashes_.end(), hash_bytes(id));
  for (auto hash = first; hash != end; ++hash) {
    if (ids_[hash - hashes_.begin()] == id) return hash - hashes_.begin();
  }
  return std::nullopt;
}

}  // namespace fareflow::engine
