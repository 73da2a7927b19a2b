#include "input/formats/sheet.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.hpp"
#include "input/formats/cell_block.hpp"

namespace fareflow::input {
namespace {

constexpr std::size_t kBlockCells = 1 << 16;

class RowStream final : public BlockStream {
 public:
  RowStream(NextRow next, const InputFile& file, const InputSchema& schema, const Layout& layout)
      : next_(std::move(next)), head_(read_head(next_)) {
    Heading heading = find_heading(head_.cells, schema, layout);
    if (!heading.problem.empty()) {
      throw InputError(fmt::format("{} line {}: {}", file.name,
                                   head_.lines.empty() ? 1 : head_.lines[heading.row], heading.problem));
    }
    head_row_ = heading.first_record();
    binding_ = std::move(heading.binding);
    block_.first_line = 0;
  }

  const Binding& binding() const override { return binding_; }
  double progress() const override { return 0; }

  Block* next(bool /*all_columns*/) override {
    block_.clear();
    for (; head_row_ < head_.cells.size(); ++head_row_) add(head_.cells[head_row_], head_.lines[head_row_]);
    while (block_.size() * binding_.width < kBlockCells) {
      const std::int64_t line = next_(cells_);
      if (line == 0) break;
      add(cells_, line);
    }
    return block_.size() > 0 ? &block_ : nullptr;
  }

 private:
  void add(const std::vector<std::string>& cells, std::int64_t line) {
    block_.add_row(line);
    for (int column = 0; column < std::min<int>(binding_.width, cells.size()); ++column)
      block_.set(column, cells[column]);
  }

  NextRow next_;
  SheetHead head_;
  std::size_t head_row_ = 0;
  Binding binding_;
  std::vector<std::string> cells_;
  CellBlock block_;
};

}  // namespace

SheetHead read_head(const NextRow& next) {
  SheetHead head;
  std::size_t width = 0;
  for (std::vector<std::string> cells; head.cells.size() < kHeadRows;) {
    const std::int64_t line = next(cells);
    if (line == 0) break;
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (cells.empty()) continue;
    width = std::max(width, cells.size());
    head.cells.push_back(cells);
    head.lines.push_back(line);
  }
  for (auto& cells : head.cells) cells.resize(width);
  return head;
}

std::unique_ptr<BlockStream> open_rows(NextRow next, const InputFile& file, const InputSchema& schema,
                                       const Layout& layout) {
  return std::make_unique<RowStream>(std::move(next), file, schema, layout);
}

}  // namespace fareflow::input
