#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "input/block.hpp"

namespace fareflow::input {

/// Cuts lines of UTF-8 into a block.
class RecordParser {
 public:
  virtual ~RecordParser() = default;

  /// Takes the whole records at the start of `text`, and returns how many bytes those are.
  virtual std::size_t parse(std::string_view text) = 0;
  /// Of the last text.
  virtual std::int64_t lines() const = 0;
  virtual Block& block() = 0;
  virtual const Binding& binding() const = 0;
};

std::unique_ptr<RecordParser> delimited_parser(char delimiter, Binding binding);

/// An object on each line. Its keys are the columns, and those of an object within it are joined by dots.
/// `head` must hold every required key.
std::unique_ptr<RecordParser> json_parser(std::string_view head, const InputFile& file,
                                          const InputSchema& schema, const Layout& layout);

}  // namespace fareflow::input
