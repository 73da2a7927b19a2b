// Workbooks of Excel 95 to 2003, after Microsoft's [MS-XLS]. FreeXL would give a formula as empty and a time
// that is shown as a date without its clock, both in silence, and conda-forge has no other reader.
#include <bit>
#include <map>
#include <optional>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "input/formats/bytes.hpp"
#include "input/formats/sheet.hpp"
#include "input/formats/sheet_cells.hpp"
#include "input/formats/xls_records.hpp"

namespace fareflow::input {
namespace {

enum class Biff : std::uint16_t {
  formula = 0x06,
  end = 0x0A,
  date_1904 = 0x22,
  password = 0x2F,
  code_page = 0x42,
  sheet = 0x85,
  short_numbers = 0xBD,
  formatted_text = 0xD6,
  style = 0xE0,
  merged_cells = 0xE5,
  shared_texts = 0xFC,
  shared_text = 0xFD,
  number = 0x203,
  text = 0x204,
  truth_or_error = 0x205,
  formula_text = 0x207,
  short_number = 0x27E,
  number_format = 0x41E,
  begin = 0x809,
};

/// 30 bits of an integer or of a double, perhaps in hundredths.
double unpack_short_number(std::uint32_t bits) {
  const double number = (bits & 2) != 0 ? static_cast<std::int32_t>(bits) >> 2
                                        : std::bit_cast<double>(std::uint64_t{bits & ~3U} << 32);
  return (bits & 1) != 0 ? number / 100 : number;
}

std::string spell_truth_or_error(std::uint8_t code, bool is_error) {
  constexpr std::uint8_t kNotAvailable = 0x2A;
  if (!is_error) return code != 0 ? "1" : "0";
  return code == kNotAvailable ? "#N/A" : "#VALUE!";
}

/// One sheet's cells. Its records may come in any order, and it has at most 65,536 rows.
class XlsSheet {
 public:
  XlsSheet(xls::Records records, const SharedCells& shared) : records_(std::move(records)), shared_(shared) {
    if (Biff{records_.next()} != Biff::begin) throw xls::Damage("a sheet is not where it is listed");
    for (int depth = 1; depth > 0;) {  // a chart lies within its sheet
      const Biff type{records_.next()};
      depth += static_cast<int>(type == Biff::begin) - static_cast<int>(type == Biff::end);
      if (depth == 1) read(type);
    }
  }

  std::int64_t next(std::vector<std::string>& cells) {
    if (rows_.empty()) return 0;
    auto row = rows_.extract(rows_.begin());
    cells = std::move(row.mapped());
    merged_.fill(row.key(), cells);
    return row.key() + 1;
  }

 private:
  static constexpr std::size_t kColumns = 256;

  std::uint16_t word() { return records_.take<std::uint16_t>(); }

  void read(Biff type) {
    switch (type) {
      case Biff::merged_cells:
        for (int ranges = word(); ranges > 0; --ranges) {
          const std::uint16_t first_row = word(), last_row = word(), column = word();
          word();
          merged_.add(first_row, last_row, column);
        }
        return;
      case Biff::formula_text:
        return set(records_.text(word()));
      case Biff::short_numbers:
        row_ = word();
        for (column_ = word(); records_.bytes_left() > 2; ++column_) {
          const std::uint16_t style = word();
          set(shared_.spell(unpack_short_number(records_.take<std::uint32_t>()), style));
        }
        return;
      case Biff::formula:
      case Biff::formatted_text:
      case Biff::shared_text:
      case Biff::number:
      case Biff::text:
      case Biff::truth_or_error:
      case Biff::short_number:
        row_ = word();
        column_ = word();
        return set(read_cell(type, word()));
      default:
        return;
    }
  }

  std::string read_cell(Biff type, std::uint16_t style) {
    if (type == Biff::number) return shared_.spell(records_.take<double>(), style);
    if (type == Biff::short_number)
      return shared_.spell(unpack_short_number(records_.take<std::uint32_t>()), style);
    if (type == Biff::formula) return formula_result(records_.take<std::uint64_t>(), style);
    if (type == Biff::truth_or_error) {
      const std::uint16_t both = word();
      return spell_truth_or_error(both & 0xFF, both > 0xFF);
    }
    if (type != Biff::shared_text) return records_.text(word());
    const std::size_t place = records_.take<std::uint32_t>();
    if (place >= shared_.strings.size()) throw xls::Damage("a cell's text is missing");
    return shared_.strings[place];
  }

  /// A result that is no number is marked by its top 16 bits. A text follows in a record of its own.
  std::string formula_result(std::uint64_t bits, std::uint16_t style) const {
    constexpr std::uint8_t kTruth = 1, kError = 2;
    if (bits >> 48 != 0xFFFF) return shared_.spell(std::bit_cast<double>(bits), style);
    const std::uint8_t kind = bits & 0xFF;
    return kind == kTruth || kind == kError ? spell_truth_or_error(bits >> 16 & 0xFF, kind == kError) : "";
  }

  void set(std::string text) {
    if (column_ >= kColumns) throw xls::Damage("a row has more than 256 cells");
    std::vector<std::string>& cells = rows_[row_];
    if (column_ >= cells.size()) cells.resize(column_ + 1);
    cells[column_] = std::move(text);
  }

  xls::Records records_;
  const SharedCells& shared_;
  std::map<std::int64_t, std::vector<std::string>> rows_;
  MergedCells merged_;
  std::int64_t row_ = 0;  ///< of the last cell, from 0
  std::size_t column_ = 0;
};

class Xls final : public Workbook {
 public:
  explicit Xls(const InputFile& file) : shared_{file.name} {
    try {
      stream_ = xls::workbook_stream(read_file(Unpacked(file).path));
      read_shared_parts();
    } catch (const xls::Damage& damage) {
      refuse(damage);
    }
  }

  std::vector<Sheet> sheets() const override { return sheets_; }

  NextRow rows(int sheet) override try {
    xls::Records records(std::string_view(stream_).substr(std::min(offsets_.at(sheet), stream_.size())));
    if (code_page_) records.set_code_page(*code_page_);
    return [cells = std::make_shared<XlsSheet>(std::move(records), shared_)](std::vector<std::string>& row) {
      return cells->next(row);
    };
  } catch (const xls::Damage& damage) {
    refuse(damage);
  }

 private:
  void read_shared_parts() {
    constexpr std::uint16_t kExcel97 = 0x600;
    constexpr int kWestern = 1252;
    xls::Records records(stream_);
    const auto byte = [&] { return records.take<std::uint8_t>(); };
    const auto word = [&] { return records.take<std::uint16_t>(); };
    if (Biff{records.next()} != Biff::begin) throw xls::Damage("it is older than Excel 95");
    if (word() < kExcel97) records.set_code_page(code_page_.emplace(kWestern));

    std::map<int, std::string> formats;
    std::vector<int> format_ids;
    for (Biff type{records.next()}; type != Biff::end; type = Biff{records.next()}) {
      if (type == Biff::password) throw xls::Damage("it is encrypted");
      if (type == Biff::date_1904) shared_.counts_from_1904 = word() != 0;
      if (type == Biff::code_page && code_page_) records.set_code_page(code_page_.emplace(word()));
      if (type == Biff::style) format_ids.push_back(static_cast<int>(records.take<std::uint32_t>() >> 16));
      if (type == Biff::number_format) {
        const int id = word();
        formats[id] = records.text(code_page_ ? byte() : word());
      }
      if (type == Biff::sheet) {
        offsets_.push_back(records.take<std::uint32_t>());
        const bool hidden = (word() & 3) != 0;
        sheets_.push_back({records.text(byte()), hidden});
      }
      if (type == Biff::shared_texts) {
        std::uint64_t count = records.take<std::uint64_t>() >> 32;
        for (; count > 0 && records.bytes_left() > 0; --count)
          shared_.strings.push_back(records.text(word()));
      }
    }
    for (const int id : format_ids) shared_.styles.push_back(style_of(id, formats));
  }

  [[noreturn]] void refuse(const xls::Damage& damage) const {
    throw InputError(
        fmt::format("cannot read {} (is it cut off, damaged or under a password?): {}. Save it again as xlsx",
                    shared_.file, damage.what()));
  }

  std::string stream_;
  SharedCells shared_;
  std::optional<int> code_page_;  ///< of Excel 95
  std::vector<Sheet> sheets_;
  std::vector<std::size_t> offsets_;  ///< of the sheets, in `stream_`
};

}  // namespace

std::unique_ptr<Workbook> open_xls(const InputFile& file) { return std::make_unique<Xls>(file); }

}  // namespace fareflow::input
