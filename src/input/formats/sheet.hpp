#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "input/block.hpp"

namespace fareflow::input {

/// Gives the next row's cells and returns its line, or 0 at the end. Empty cells at its end may be left out.
using NextRow = std::function<std::int64_t(std::vector<std::string>&)>;

class Workbook {
 public:
  struct Sheet {
    std::string name;
    bool hidden = false;
  };

  virtual ~Workbook() = default;
  virtual std::vector<Sheet> sheets() const = 0;
  /// One sheet at a time, and only as long as the workbook lives.
  virtual NextRow rows(int sheet) = 0;
};

std::unique_ptr<Workbook> open_xlsx(const InputFile& file);
std::unique_ptr<Workbook> open_xls(const InputFile& file);
inline std::unique_ptr<Workbook> open_workbook(const InputFile& file) {
  return file.format == Format::xlsx ? open_xlsx(file) : open_xls(file);
}

/// The first rows that are not empty, filled up to one width.
struct SheetHead {
  Grid cells;
  std::vector<std::int64_t> lines;
};
SheetHead read_head(const NextRow& next);

/// Rows that come one by one, below any titles and a header.
std::unique_ptr<BlockStream> open_rows(NextRow next, const InputFile& file, const InputSchema& schema,
                                       const Layout& layout);

}  // namespace fareflow::input
