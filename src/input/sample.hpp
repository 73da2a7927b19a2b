#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "input/converter.hpp"

namespace fareflow::input {

// Reading on one rank alone.

/// Adds a file's blocks to the harvest, and calls `go_on` after each. False if that stopped it early.
bool read_alone(const Layout& layout, FileKey file, Spelling spelling, Dictionary& dictionary,
                Harvest& harvest, const std::function<bool(const Binding&)>& go_on);

/// The first rows of each of an input's files, read as a run would read them.
struct Sample {
  Harvest harvest;
  std::map<FileKey, Binding> bindings;
  bool whole = true;
  std::string doubt;  ///< why a run stops, unless the rows past the sample settle a spelling
};

Sample read_sample(const InputSchema& schema, const std::vector<Layout>& layouts, Dictionary& dictionary,
                   std::int64_t rows);

/// A table's first rows, with no meaning given to its columns.
struct Preview {
  std::vector<std::string> names;  ///< empty unless the format keeps them apart from the rows
  Grid rows;
};

Preview read_preview(const InputFile& file, Layout layout, std::size_t rows);
/// Has no roles, so any table fits it.
const InputSchema& any_table();

}  // namespace fareflow::input
