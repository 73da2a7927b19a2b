#pragma once

#include <cstdint>
#include <memory>

#include "input/block.hpp"

namespace fareflow::input {

/// The row groups of a Parquet file that start between the bytes `begin` and `end`. A row's line is its
/// number.
std::unique_ptr<BlockStream> open_parquet(const InputFile& file, const InputSchema& schema,
                                          const Layout& layout, std::int64_t begin, std::int64_t end);

}  // namespace fareflow::input
