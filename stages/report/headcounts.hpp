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
  ~Headcounts();

  /// All that is added until the next call is one person's.
  void next_person() { ++person_; }
  void add(std::size_t row, std::size_t column, std::int64_t amount = 1) {
    Cell& cell = at(row, column);
    cell.amount += amount;
    cell.people += cell.last_person != person_;
    cell.last_person = person_;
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
    archive & all;
    if (Archive::is_loading::value) add_others(all);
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

  std::size_t columns_;
  std::vector<Cell> dense_;  ///< empty for a large grid, most of whose cells stay empty
  std::unique_ptr<Sparse> sparse_;
  std::uint32_t person_ = 0;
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
