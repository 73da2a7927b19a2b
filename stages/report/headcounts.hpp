#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/shapes.hpp"

namespace fareflow::stages {

/// A grid of sums, each with the number of people behind it. The report hides groups by their people, and
/// 200 tickets may be one commuter's.
class Headcounts {
 public:
  struct Entry {
    std::int32_t row, column;
    std::int64_t amount, people;

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
      archive & row & column & amount & people;
    }
  };

  Headcounts() : Headcounts(0, 0) {}
  Headcounts(std::size_t rows, std::size_t columns);
  Headcounts(Headcounts&&) noexcept;
  Headcounts& operator=(Headcounts&&) noexcept;
  ~Headcounts();

  /// All that is added until the next call is one person's.
  void next_person() { ++person_; }
  void add(std::size_t row, std::size_t column, std::int64_t amount = 1) {
    Cell& cell = at(row, column);
    cell.amount += amount;
    cell.people += cell.last_person != person_;
    cell.last_person = person_;
  }
  /// Says that add() will soon come to this cell.
  void prefetch(std::size_t row, std::size_t column) const {
    if (!dense_.empty()) __builtin_prefetch(&dense_[row * columns_ + column], 1);
  }
  /// Calls `count` for each item, as its person's. Histories are short, so a loop for each person would
  /// mispredict its end and keep the grid's cache misses from overlapping.
  template <class Item, class Count>
  void for_each_of(const engine::ByPerson<Item>& rows, Count count) {
    starts_.assign(rows.items.size() + 1, 0);
    for (std::size_t person = 0; person < rows.people(); ++person)
      starts_[rows[person].data() - rows.items.data()] = 1;
    for (std::size_t i = 0; i < rows.items.size(); ++i) {
      person_ += starts_[i];
      count(rows.items[i]);
    }
  }
  /// Adds other people's entries.
  void add_others(const std::vector<Entry>& entries);
  /// Adds a group that may be the same people as those before, so that the largest group counts.
  void add_overlapping(const Entry& group);

  /// The cells with anybody in them, by row and then column.
  std::vector<Entry> entries() const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    std::vector<Entry> all = entries();
    archive & rows_ & columns_ & all;
    if (Archive::is_saving::value) return;
    *this = Headcounts(rows_, columns_);
    add_others(all);
  }

 private:
  struct Cell {
    std::int64_t amount = 0;
    std::uint32_t people = 0, last_person = 0;
  };
  struct Sparse;

  Cell& at(std::size_t row, std::size_t column) {
    return dense_.empty() ? sparse_at(row, column) : dense_[row * columns_ + column];
  }
  Cell& sparse_at(std::size_t row, std::size_t column);

  std::size_t rows_, columns_;
  std::vector<Cell> dense_;  ///< empty for a large grid, most of whose cells stay empty
  std::unique_ptr<Sparse> sparse_;
  std::uint32_t person_ = 0;
  std::vector<std::uint8_t> starts_;  ///< by item: 1 for a person's first
};

/// Counts people into one table.
class HeadcountStage : public engine::ReduceStage<Headcounts> {
 public:
  virtual void write(engine::Context& context, const Headcounts::Entry& entry) = 0;

  void merge(Headcounts& into, Headcounts from) final { into.add_others(from.entries()); }
  void finish(engine::Context& context, Headcounts total) final {
    for (const Headcounts::Entry& entry : total.entries()) write(context, entry);
  }
};

}  // namespace fareflow::stages

BOOST_IS_BITWISE_SERIALIZABLE(fareflow::stages::Headcounts::Entry)
