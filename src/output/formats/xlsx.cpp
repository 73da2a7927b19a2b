#include "output/formats/xlsx.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <iterator>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "core/error.hpp"
#include "output/cells.hpp"
#include "output/formats/zip.hpp"

namespace fareflow::output {
namespace {

constexpr int kMostSheets = 16;
constexpr int kMostCellCharacters = 32767;  // of UTF-16
constexpr std::size_t kXmlPieceBytes = 1 << 18;

constexpr const char* kProlog = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
constexpr const char* kSheetSchema = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
constexpr const char* kLinkSchema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
constexpr const char* kPackageSchema = "http://schemas.openxmlformats.org/package/2006";

/// Places in kStyles' cellXfs. The text format keeps a cell text even when somebody edits it.
enum CellStyle { kTextStyle = 1, kHeaderStyle, kDateStyle, kTimeStyle, kClockStyle };
constexpr const char* kStyles =
    R"(<numFmts count="3"><numFmt numFmtId="164" formatCode="yyyy\-mm\-dd"/>)"
    R"(<numFmt numFmtId="165" formatCode="yyyy\-mm\-dd\ hh:mm:ss"/>)"
    R"(<numFmt numFmtId="166" formatCode="[hh]:mm:ss"/></numFmts>)"
    R"(<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>)"
    R"(<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>)"
    R"(<fills count="2"><fill><patternFill patternType="none"/></fill>)"
    R"(<fill><patternFill patternType="gray125"/></fill></fills>)"
    R"(<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>)"
    R"(<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>)"
    R"(<cellXfs count="6"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>)"
    R"(<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>)"
    R"(<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>)"
    R"(<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>)"
    R"(<xf numFmtId="165" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>)"
    R"(<xf numFmtId="166" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/></cellXfs>)"
    R"(<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>)";

/// Excel counts days from 1900, and takes that for a leap year.
double serial_of(Seconds time) {
  constexpr Day kFirstOfMarch1900 = 61;
  const Day origin = day_of(time) + kSerialOf1970 < kFirstOfMarch1900 ? kSerialOf1970 - 1 : kSerialOf1970;
  return static_cast<double>(time + start_of(origin)) / kDay;
}

/// What XML cannot hold is written _xHHHH_, so text that looks like that must be escaped too.
void append_xml_text(std::string& xml, std::string_view text) {
  const auto is_hex = [](unsigned char c) { return std::isxdigit(c) != 0; };
  int characters = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto c = static_cast<unsigned char>(text[at]);
    const std::string_view rest = text.substr(at);
    characters += c >= 0xF0 ? 2 : (c & 0xC0) == 0x80 ? 0 : 1;
    if (c == '&' || c == '<' || c == '>' || c == '\r') {
      fmt::format_to(std::back_inserter(xml), "&#{};", c);
    } else if ((c < ' ' && c != '\t' && c != '\n') ||
               (rest.starts_with("_x") && rest.size() > 6 && rest[6] == '_' &&
                std::ranges::all_of(rest.substr(2, 4), is_hex))) {
      fmt::format_to(std::back_inserter(xml), "_x{:04X}_", c);
    } else if (rest.starts_with("\xEF\xBF\xBE") || rest.starts_with("\xEF\xBF\xBF")) {
      xml += rest[2] == '\xBE' ? "_xFFFE_" : "_xFFFF_";
      at += 2;
    } else {
      xml += text[at];
    }
  }
  if (characters > kMostCellCharacters)
    throw InputError("a text is longer than the 32,767 characters of Excel's cell: export CSV or Parquet");
}

std::string column_letters(std::size_t column) {
  return (column < 26 ? "" : column_letters(column / 26 - 1)) + static_cast<char>('A' + column % 26);
}

class Workbook {
 public:
  Workbook(const store::TableSchema& table, const Write& write) : table_(table), zip_(write) {
    for (const store::ColumnSchema& column : table.columns) {
      auto& cells = name_cells_.emplace_back();
      for (const std::string& name : column.names) append_text(cells.emplace_back(), name);
    }
  }

  void add(const store::Batch& batch) {
    for (std::size_t row = 0, rows = batch.rows(); row < rows; ++row) {
      if (sheets_ == 0 || rows_ == kSheetRows) begin_sheet(batch);
      fmt::format_to(std::back_inserter(xml_), FMT_COMPILE("<row r=\"{}\">"), ++rows_ + 1);
      for (std::size_t column = 0; column < table_.columns.size(); ++column) add_cell(batch, row, column);
      xml_ += "</row>";
      if (xml_.size() >= kXmlPieceBytes) flush();
    }
  }

  int close() {
    if (sheets_ == 0) begin_sheet({&table_});
    end_sheet();
    write_contents();
    zip_.close();
    return sheets_;
  }

 private:
  void append_text(std::string& xml, std::string_view text, int style = kTextStyle) {
    if (text.empty()) {
      xml += "<c/>";
      return;
    }
    const bool spaced = text.find_first_of(" \t\n\r") != std::string_view::npos;
    fmt::format_to(std::back_inserter(xml), FMT_COMPILE("<c s=\"{}\" t=\"inlineStr\"><is><t{}>"), style,
                   spaced ? " xml:space=\"preserve\"" : "");
    append_xml_text(xml, as_utf8(text, utf8_));
    xml += "</t></is></c>";
  }

  void add_cell(const store::Batch& batch, std::size_t row, std::size_t column) {
    using enum store::Type;
    const store::Type type = table_.columns[column].type;
    const Value value = batch.value(row, column);
    const auto add_days = [&](int style, double days) {
      fmt::format_to(std::back_inserter(xml_), FMT_COMPILE("<c s=\"{}\"><v>{}</v></c>"), style, days);
    };
    if (value == kMissing || (type == name && value < 0)) {
      xml_ += "<c/>";
    } else if (type == name) {
      xml_ += name_cells_[column][value];
    } else if (type == date || type == time) {
      add_days(type == date ? kDateStyle : kTimeStyle, serial_of(type == date ? value * kDay : value));
    } else if (type == clock) {
      add_days(kClockStyle, static_cast<double>(value) / kDay);
    } else if (is_number(type) && std::isfinite(number_in(batch, row, column))) {
      append_cell(xml_ += "<c><v>", batch, row, column);
      xml_ += "</v></c>";
    } else {
      text_.clear();
      append_cell(text_, batch, row, column);
      append_text(xml_, text_);
    }
  }

  /// By the first rows. A date in a column that is too narrow shows as ####.
  std::size_t width_of(const store::Batch& first, std::size_t column) const {
    constexpr std::size_t kLooks = 200, kWidest = 50, kFilterButton = 3;
    std::size_t width = table_.columns[column].type == store::Type::time ? 19 : 10;
    for (std::size_t row = 0; row < std::min(kLooks, first.rows()); ++row) {
      if (!is_number(table_.columns[column].type))
        width = std::max(width, cell_text(first, row, column).size());
    }
    return std::min(kWidest, std::max(width, table_.columns[column].name.size() + kFilterButton) + 2);
  }

  void begin_sheet(const store::Batch& first) {
    if (sheets_ == kMostSheets) {
      throw InputError(
          fmt::format("table {} would fill more than {} sheets of a million rows: choose fewer "
                      "by --from, --to or --where, or export Parquet",
                      table_.name, kMostSheets));
    }
    if (sheets_ > 0) end_sheet();
    zip_.begin(fmt::format("xl/worksheets/sheet{}.xml", ++sheets_), kProlog);
    rows_ = 0;
    xml_ = fmt::format(
        R"(<worksheet xmlns="{}"><sheetViews><sheetView workbookViewId="0">)"
        R"(<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>)",
        kSheetSchema);
    for (std::size_t column = 0; column < table_.columns.size(); ++column) {
      xml_ += fmt::format(R"(<col min="{0}" max="{0}" width="{1}" customWidth="1"/>)", column + 1,
                          width_of(first, column));
    }
    xml_ += R"(</cols><sheetData><row r="1">)";
    for (const store::ColumnSchema& column : table_.columns) append_text(xml_, column.name, kHeaderStyle);
    xml_ += "</row>";
  }

  void end_sheet() {
    xml_ +=
        fmt::format(R"(</sheetData><autoFilter ref="A1:{0}{1}"/><ignoredErrors>)"
                    R"(<ignoredError sqref="A1:{0}{1}" numberStoredAsText="1"/></ignoredErrors></worksheet>)",
                    column_letters(table_.columns.size() - 1), rows_ + 1);
    flush();
  }

  void flush() {
    zip_.append(xml_);
    xml_.clear();
  }

  /// The parts that tie the sheets together.
  void write_contents() {
    const auto type = [](std::string_view part, const char* kind) {
      return fmt::format(R"(<Override PartName="/xl/{}.xml" ContentType="application/)"
                         R"(vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"/>)",
                         part, kind);
    };
    const auto link = [](int id, const char* kind, std::string_view part) {
      return fmt::format(R"(<Relationship Id="rId{}" Type="{}/{}" Target="{}.xml"/>)", id, kLinkSchema, kind,
                         part);
    };
    const auto write_part = [&](const char* name, const char* root, const std::string& schema,
                                const std::string& content, const std::string& attributes = "") {
      zip_.begin(name, fmt::format(R"({0}<{1} xmlns="{2}"{3}>{4}</{1}>)", kProlog, root, schema, attributes,
                                   content));
    };
    std::string types =
        R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
        R"(<Default Extension="xml" ContentType="application/xml"/>)" +
        type("workbook", "sheet.main") + type("styles", "styles");
    std::string links = link(sheets_ + 1, "styles", "styles");
    std::string sheets;
    for (int sheet = 1; sheet <= sheets_; ++sheet) {
      const std::string part = fmt::format("worksheets/sheet{}", sheet);
      types += type(part, "worksheet");
      links += link(sheet, "worksheet", part);
      sheets += fmt::format(R"(<sheet name="{0:.28}{1}" sheetId="{2}" r:id="rId{2}"/>)", table_.name,
                            sheet > 1 ? fmt::format(" {}", sheet) : "", sheet);
    }
    const std::string package = kPackageSchema;
    write_part("xl/styles.xml", "styleSheet", kSheetSchema, kStyles);
    write_part("xl/workbook.xml", "workbook", kSheetSchema,
               "<bookViews><workbookView/></bookViews><sheets>" + sheets + "</sheets>",
               fmt::format(R"( xmlns:r="{}")", kLinkSchema));
    write_part("xl/_rels/workbook.xml.rels", "Relationships", package + "/relationships", links);
    write_part("_rels/.rels", "Relationships", package + "/relationships",
               link(1, "officeDocument", "xl/workbook"));
    write_part("[Content_Types].xml", "Types", package + "/content-types", types);
  }

  const store::TableSchema& table_;
  ZipWriter zip_;
  std::vector<std::vector<std::string>> name_cells_;  ///< by column
  std::string xml_;
  std::string text_;
  std::string utf8_;
  int sheets_ = 0;
  std::int64_t rows_ = 0;  ///< in the last sheet
};

}  // namespace

int write_xlsx(Selection& table, const Write& write) {
  Workbook workbook(table.schema(), write);
  table.for_each_batch([&](const store::Batch& batch) { workbook.add(batch); });
  return workbook.close();
}

}  // namespace fareflow::output
