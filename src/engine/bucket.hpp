#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/context.hpp"
#include "engine/people.hpp"
#include "engine/tally.hpp"

namespace fareflow::engine {

/// What a stage did with some rows of an input, for `accounting`. Ignored rows no longer count as used.
enum class Outcome { ignored, repaired };

/// The bucket that the stages of a pass are visiting: whole histories of some people, or a tally's cells.
/// A bucket with many people comes in several slices, one after the other and under one number.
class Bucket {
 public:
  int number() const { return number_; }
  /// Which set of buckets it belongs to, such as kCards.
  const std::string& space() const { return space_; }
  Context& context() const { return *context_; }

  const People& people() const { return people_; }
  /// An input of this space. No rows if the job lacks it.
  const BucketRows& rows(std::string_view input) const;
  /// In a tally's space.
  const Cells& cells() const { return *cells_; }

  /// Shows a member of the stage to the later stages of this visit. Nothing is copied.
  template <class T>
  void provide(const T& product) {
    put(typeid(T), &product);
  }
  template <class T>
  const T* find() const {
    return static_cast<const T*>(find(typeid(T)));
  }
  template <class T>
  const T& get() const {
    return Products::required(find<T>());
  }

  store::Table& table(std::string_view name) const { return context_->table(name); }
  /// See Context::writing().
  bool writing() const { return context_->writing(); }
  void account(std::string_view input, Outcome outcome, std::string_view reason, std::int64_t rows) const;

 private:
  friend class BucketLoader;
  friend class StageRun;

  void put(const std::type_info& type, const void* product);
  const void* find(const std::type_info& type) const;

  int number_ = 0;
  std::string space_;
  Context* context_ = nullptr;
  People people_;
  std::vector<std::string> inputs_;
  std::vector<BucketRows> rows_;
  const Cells* cells_ = nullptr;
  Products products_;
};

/// A product with a row of items for each person of a bucket, such as their tickets or their rings.
template <class Item>
class ByPerson {
 public:
  /// The items of all people so far; add the next person's, then call close().
  std::vector<Item> items;

  void close() { starts_.push_back(items.size()); }
  /// The items since the last close().
  std::span<Item> open() { return std::span(items).subspan(starts_.back()); }
  void add(std::span<const Item> row) {
    items.insert(items.end(), row.begin(), row.end());
    close();
  }
  void clear() {
    items.clear();
    starts_.resize(1);
  }

  std::size_t people() const { return starts_.size() - 1; }
  std::span<const Item> operator[](std::size_t person) const {
    return std::span(items).subspan(starts_[person], starts_[person + 1] - starts_[person]);
  }

 private:
  std::vector<std::size_t> starts_{0};
};

}  // namespace fareflow::engine
