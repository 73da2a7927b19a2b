#pragma once

#include <cstdint>
#include <map>

#include "input/account.hpp"
#include "input/stretches.hpp"

namespace fareflow::input {

/// How far the files of an input have been read. Another number of ranks can go on from it.
struct Bookmark {
  /// The plain text files are read one after the other, and all ranks know where they stand.
  struct Text {
    std::int64_t bytes = 0;  ///< dealt out, of all of them
    std::int64_t end = 0;    ///< where, in its file, the last record that is certain ended,
    std::int64_t line = 0;   ///< and on which line the next starts
  } text;
  /// The blocks that were read of every other file.
  std::map<FileKey, Stretches> streams;

  void merge(const Bookmark& other) {
    for (const auto& [file, stretches] : other.streams) {
      for (const auto& [first, end] : stretches.ends) streams[file].add(first, end);
    }
  }
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & text.bytes & text.end & text.line & streams;
  }
};

}  // namespace fareflow::input
