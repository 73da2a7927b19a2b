#pragma once

#include <cstdint>
#include <memory>

#include "input/block.hpp"

namespace fareflow::input {

/// How the ranks can share a file.
enum class Sharing {
  ranges,  ///< plain text, as a TextFile's byte ranges
  parts,   ///< open_stream() takes any part of its bytes
  whole,
};

Sharing sharing_of(const InputFile& file, const Layout& layout);

/// The file must come from tables_in(), which knows its format.
std::unique_ptr<BlockStream> open_stream(const InputFile& file, const InputSchema& schema,
                                         const Layout& layout, std::int64_t begin, std::int64_t end,
                                         std::size_t block_bytes);

/// About how large it would be as plain text.
std::int64_t text_bytes_of(const InputFile& file);

}  // namespace fareflow::input
