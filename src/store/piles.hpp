#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.hpp"

namespace fareflow::store {

/// The bytes that this rank holds for its buckets, in one pile for each input or tally. They stay in memory
/// within the budget; past it, all go to a single scratch file, and the memory is used again.
class Piles {
 public:
  Piles(std::size_t budget_bytes, std::string scratch_folder);

  /// The number of a new, empty pile.
  int add_pile();
  void append(int pile, int bucket, std::string_view bytes);
  /// Appends a bucket's bytes to `out`, in the order in which they came, but for the first `skipped`.
  void load(int pile, int bucket, std::string& out, std::size_t skipped = 0) const;
  void clear(int pile);
  /// If the piles have spilled, all of them go to the disk and they keep to half their budget from then on.
  /// Little was left in memory anyway, and the stages can make better use of it.
  void make_room();

  std::size_t size(int pile, int bucket) const { return piles_[pile][bucket].size; }

 private:
  struct Extent {
    std::int64_t offset;
    std::size_t size;
  };
  struct Heap {
    char* cursor = nullptr;
    std::size_t room = 0;  ///< in the last page
    std::size_t size = 0;
    std::vector<char*> pages;
    std::vector<Extent> spilled;
  };

  void read_ahead(int pile, int bucket) const;
  char* take_page();
  void spill();
  void release(Heap& heap);
  static void copy_pages(const Heap& heap, std::string& out, std::size_t skipped = 0);

  std::size_t budget_bytes_;
  std::string scratch_folder_;
  std::vector<std::vector<Heap>> piles_;
  std::vector<std::unique_ptr<char, decltype(&std::free)>> slabs_;
  std::vector<char*> free_pages_;
  std::size_t used_pages_ = 0;
  std::optional<File> scratch_;
  std::int64_t spilled_bytes_ = 0;
};

}  // namespace fareflow::store
