#pragma once

#include <cstddef>
#include <string>

namespace fareflow::store {

/// From now on the process keeps to about `budget_bytes` of memory, whatever its stages ask for. A large
/// array that the heap has no room for is laid in an unnamed file in `scratch_folder` instead, and only a
/// window of such arrays stays resident. That is slower than the piles' own spilling, and is there for what
/// cannot be cut up: one id with millions of rows, a large model, a "small" input that is not.
void overflow_past(std::size_t budget_bytes, const std::string& scratch_folder);

inline constexpr std::size_t kHugePageBytes = 2 << 20;

/// For the whole huge pages within an array. A fault for each 4 KiB would often take as long as the work on
/// it.
void ask_for_huge_pages(char* array, std::size_t bytes);

}  // namespace fareflow::store
