// The parts come from libarchive, and Boost's RapidXML parses them. FreeXL would give inline strings as
// empty, a formula's text as 0 and rich text as its last run, all in silence.
#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "input/formats/bytes.hpp"
#include "input/formats/xlsx_sheet.hpp"
#include "input/formats/zip.hpp"

namespace fareflow::input {
namespace {

using namespace xlsx;

constexpr std::int64_t kLargestPart = 1 << 30;

class Xlsx final : public Workbook {
 public:
  explicit Xlsx(const InputFile& file)
      : zip_(file), members_(list_zip(zip_.path, file.name)), shared_{file.name} {
    read_sheet_list();
    read_styles();
    for (const Element* string = child(parse("xl/sharedStrings.xml"), "si"); string != nullptr;
         string = following(string))
      shared_.strings.push_back(text_of(string));
    xml_.parse("", file.name);
  }

  std::vector<Sheet> sheets() const override { return sheets_; }

  NextRow rows(int sheet) override {
    const ZipMember* part = find(parts_.at(sheet));
    if (part == nullptr)
      throw InputError(shared_.file + " lacks a sheet that it lists. Save it again from a spreadsheet");
    return sheet_rows([&] { return open_member(zip_.path, shared_.file, part->place); }, shared_);
  }

 private:
  const ZipMember* find(const std::string& name) const {
    const auto found =
        std::ranges::find(members_, fold(name), [](const ZipMember& member) { return fold(member.name); });
    return found != members_.end() ? &*found : nullptr;
  }

  /// Valid until the next call; null if the workbook has no such part.
  const Element* parse(const std::string& name) {
    const ZipMember* part = find(name);
    if (part == nullptr) return nullptr;
    if (part->bytes > kLargestPart)
      throw InputError(shared_.file + " holds more than 1 GiB of text. Save it as CSV");
    Window window;
    window.open(open_member(zip_.path, shared_.file, part->place));
    return xml_.parse(std::string(window.peek(part->bytes + 1)), shared_.file);
  }

  void read_sheet_list() {
    std::map<std::string, std::string> targets;
    for (const Element* link = child(parse("xl/_rels/workbook.xml.rels"), "Relationship"); link != nullptr;
         link = following(link)) {
      const std::string target(attribute(link, "Target"));
      targets[std::string(attribute(link, "Id"))] =
          target.starts_with('/') ? target.substr(1) : "xl/" + target;
    }
    const Element* workbook = parse("xl/workbook.xml");
    const std::string_view from_1904 = attribute(child(workbook, "workbookPr"), "date1904");
    shared_.counts_from_1904 = from_1904 == "1" || from_1904 == "true";
    for (const Element* sheet = child(child(workbook, "sheets"), "sheet"); sheet != nullptr;
         sheet = following(sheet)) {
      sheets_.push_back(
          {std::string(attribute(sheet, "name")), attribute(sheet, "state").ends_with("idden")});
      parts_.push_back(targets[std::string(attribute(sheet, "id"))]);
    }
  }

  void read_styles() {
    const Element* styles = parse("xl/styles.xml");
    std::map<int, std::string> own;
    for (const Element* format = child(child(styles, "numFmts"), "numFmt"); format != nullptr;
         format = following(format))
      own[to_integer(attribute(format, "numFmtId"))] = attribute(format, "formatCode");
    for (const Element* style = child(child(styles, "cellXfs"), "xf"); style != nullptr;
         style = following(style))
      shared_.styles.push_back(style_of(to_integer(attribute(style, "numFmtId")), own));
  }

  Unpacked zip_;
  std::vector<ZipMember> members_;
  SharedCells shared_;
  Xml xml_;
  std::vector<Sheet> sheets_;
  std::vector<std::string> parts_;
};

}  // namespace

std::unique_ptr<Workbook> open_xlsx(const InputFile& file) { return std::make_unique<Xlsx>(file); }

}  // namespace fareflow::input
