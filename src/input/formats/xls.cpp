#include <fmt/format.h>
#include <freexl.h>

#include "core/error.hpp"
#include "input/formats/bytes.hpp"
#include "input/formats/sheet.hpp"

namespace fareflow::input {
namespace {

class Xls final : public Workbook {
 public:
  explicit Xls(const InputFile& file) : name_(file.name) {
    const void* handle = nullptr;
    const int status = freexl_open(Unpacked(file).path.c_str(), &handle);
    book_.reset(handle);
    check(status);
    unsigned password = 0;
    check(freexl_get_info(handle, FREEXL_BIFF_PASSWORD, &password));
    if (password == FREEXL_BIFF_OBFUSCATED) check(FREEXL_BIFF_OBFUSCATED);
  }

  std::vector<Sheet> sheets() const override {
    unsigned count = 0;
    check(freexl_get_worksheets_count(book_.get(), &count));
    std::vector<Sheet> sheets;
    for (unsigned sheet = 0; sheet < count; ++sheet) {
      const char* name = nullptr;
      check(freexl_get_worksheet_name(book_.get(), sheet, &name));
      sheets.push_back({name != nullptr ? name : ""});
    }
    return sheets;
  }

  NextRow rows(int sheet) override {
    unsigned rows = 0;
    unsigned short columns = 0;
    check(freexl_select_active_worksheet(book_.get(), sheet));
    check(freexl_worksheet_dimensions(book_.get(), &rows, &columns));
    return [=, this, row = 0U](std::vector<std::string>& cells) mutable -> std::int64_t {
      if (row == rows) return 0;
      cells.resize(columns);
      for (unsigned short column = 0; column < columns; ++column) cells[column] = cell(row, column);
      return ++row;
    };
  }

 private:
  std::string cell(unsigned row, unsigned short column) const {
    FreeXL_CellValue cell{};
    check(freexl_get_cell_value(book_.get(), row, column, &cell));
    if (cell.type == FREEXL_CELL_INT) return std::to_string(cell.value.int_value);
    if (cell.type == FREEXL_CELL_DOUBLE) return spell_cell(cell.value.double_value);
    return cell.type == FREEXL_CELL_NULL || cell.value.text_value == nullptr ? "" : cell.value.text_value;
  }

  void check(int status) const {
    if (status == FREEXL_OK) return;
    throw InputError(
        fmt::format("cannot read {} (is it cut off, damaged or under a password?): FreeXL gives {}. Save it "
                    "again as xlsx",
                    name_, status));
  }

  std::string name_;
  std::unique_ptr<const void, decltype(&freexl_close)> book_{nullptr, freexl_close};
};

}  // namespace

std::unique_ptr<Workbook> open_xls(const InputFile& file) { return std::make_unique<Xls>(file); }

}  // namespace fareflow::input
