#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <ranges>
#include <span>
#include <string_view>
#include <vector>

namespace fareflow::comm {
class Exchange;
}

namespace fareflow::engine {

/// An array of counts that may be too large for any one rank, such as days by origins by destinations.
struct TallyShape {
  static constexpr std::size_t kMostAxes = 6;

  std::vector<std::int64_t> axes;  ///< the length of each
  int measures = 1;                ///< counts in each cell
  /// Keeps all cells of one place on the first axis in one bucket, and visits it even if none was counted.
  bool by_first_axis = false;
  /// About what the visiting stages will write, if that is much. It is then written in several waves.
  std::int64_t table_bytes = 0;
};

/// The cells of one bucket that were counted in, in the order of their places. The buckets follow that order
/// too.
class Cells {
 public:
  std::size_t size() const { return places_.size(); }
  /// Along each axis.
  std::array<std::int32_t, TallyShape::kMostAxes> place(std::size_t cell) const;
  std::int64_t count(std::size_t cell, int measure = 0) const {
    return counts_[cell * shape_->measures + measure];
  }
  /// With `by_first_axis`, the bucket's places on that axis.
  std::ranges::iota_view<std::int64_t, std::int64_t> first_axis() const { return first_axis_; }

 private:
  friend class Tally;

  const TallyShape* shape_ = nullptr;
  std::ranges::iota_view<std::int64_t, std::int64_t> first_axis_;
  std::vector<std::uint64_t> places_;
  std::vector<std::int64_t> counts_;
};

/// Collects counts on their way to the buckets of their cells.
class Tally {
 public:
  explicit Tally(TallyShape shape);

  /// An integer or a code, from 0 up to its axis's length.
  struct Coordinate {
    template <class T>
    Coordinate(T place) : value(static_cast<std::int64_t>(place)) {}
    std::int64_t value;
  };

  void add(std::initializer_list<Coordinate> place, std::int64_t count = 1, int measure = 0) {
    std::uint64_t cell = 0;
    const std::int64_t* length = shape_.axes.data();
    for (const auto [coordinate] : place) {
      if (static_cast<std::uint64_t>(coordinate) >= static_cast<std::uint64_t>(*length)) refuse_place();
      cell = cell * *length++ + coordinate;
    }
    pending_.push_back({cell << measure_bits_ | measure, count});
  }

  std::int64_t table_bytes() const { return shape_.table_bytes; }
  /// Whether the bucket is visited even if nothing was counted in it.
  bool always_visits(int bucket) const { return first_place(bucket) < first_place(bucket + 1); }

  /// Moves the counts so far into the exchange.
  void pack(comm::Exchange& exchange);
  /// Adds up what a bucket received.
  const Cells& unpack(int bucket, std::string_view bytes);

 private:
  struct Count {
    std::uint64_t key;
    std::int64_t count;
  };

  [[noreturn]] static void refuse_place();
  std::int64_t first_place(int bucket) const;
  std::uint64_t first_key(int bucket) const;
  int bucket_of_key(std::uint64_t key) const;
  void append(std::uint64_t key, std::int64_t count);

  TallyShape shape_;
  int measure_bits_;
  int bucket_shift_;                  ///< a key's bucket is its highest bits, unless `by_first_axis`
  std::uint64_t keys_per_place_ = 0;  ///< of the first axis
  std::vector<Count> pending_;
  std::vector<Count> received_;
  std::vector<std::int64_t> dense_;
  std::vector<std::uint64_t> touched_;
  Cells cells_;
};

}  // namespace fareflow::engine
