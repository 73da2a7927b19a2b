#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include "core/hash.hpp"
#include "output/sorter.hpp"
#include "store/results.hpp"

namespace fareflow::output {

/// Adds up rows that agree in some columns, in bounded memory however many groups there are.
class Totals {
 public:
  using Visit = std::function<void(std::span<const std::string_view> cells, std::span<const double> sums)>;

  /// `width` sums for each group.
  Totals(std::size_t width, const Spill& spill) : width_(width), budget_(spill.past_bytes), sorter_(spill) {}
  Totals(const Totals&) = delete;
  Totals& operator=(const Totals&) = delete;

  /// Before the rows of each table: the columns that name a row's group.
  void group_by(const store::TableSchema& table, std::vector<std::size_t> columns);
  /// What to add the row to: valid until the next call.
  std::span<double> of(const store::Batch& batch, std::size_t row);
  /// Once, at the end: each group in the order of its cells' bytes.
  void drain(const Visit& visit);

 private:
  /// Hashes and compares a group by its key, which lies in `texts_` alone.
  struct ByKey {
    using is_transparent = void;
    const Totals* totals;

    static std::string_view key(std::string_view text) { return text; }
    std::string_view key(std::uint32_t group) const { return totals->texts_[totals->keys_[group - 1]]; }
    std::size_t operator()(auto group) const { return hash_bytes(key(group)); }
    bool operator()(auto one, auto other) const { return key(one) == key(other); }
  };

  /// Spells the row's group in `key_`.
  std::string_view key_of(const store::Batch& batch, std::size_t row);
  /// The group's number, from 1.
  std::uint32_t find_or_add(std::string_view key);
  void move_to_sorter();

  std::size_t width_;
  std::size_t budget_;
  std::vector<std::size_t> columns_;
  std::string key_;
  std::string cell_;
  // The groups in memory.
  TextPool texts_;
  std::vector<Value> keys_;  ///< in `texts_`
  std::vector<double> sums_;
  boost::unordered_flat_set<std::uint32_t, ByKey, ByKey> groups_{0, ByKey{this}, ByKey{this}};
  std::vector<std::uint32_t> by_codes_;  ///< a short cut to them, where a few names make up all keys
  Sorter sorter_;
};

}  // namespace fareflow::output
