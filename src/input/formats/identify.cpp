#include "input/formats/identify.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "input/formats/bytes.hpp"
#include "input/formats/osm.hpp"
#include "input/formats/sheet.hpp"
#include "input/formats/zip.hpp"
#include "input/gtfs/feeds.hpp"

namespace fareflow::input {
namespace {

std::string start_of_file(const InputFile& file) {
  Window window;
  window.open(open_bytes(file, 0).read);
  return std::string(window.peek(512));
}

Compression compression_of(std::string_view start) {
  if (start.starts_with("\x1F\x8B")) return Compression::gzip;
  if (start.starts_with("\x28\xB5\x2F\xFD") || start.starts_with("\x50\x2A\x4D\x18"))
    return Compression::zstd;
  return start.starts_with("BZh") && start.find("1AY&SY") == 4 ? Compression::bzip2 : Compression::none;
}

/// Without a byte-order mark, white space and the zeros of UTF-16.
std::string first_characters(std::string start) {
  start.erase(0, start.find_first_not_of("\xEF\xBB\xBF\xFF\xFE"));
  std::erase_if(start, [](char byte) { return static_cast<unsigned char>(byte) <= 0x20; });
  return start;
}

void refuse_other_formats(const InputFile& file, std::string_view start, std::string_view text) {
  const auto refuse = [&](std::string_view kind, std::string_view cure) {
    throw InputError(fmt::format("{} is {}. {}", file.name, kind, cure));
  };
  if (start.starts_with("7z\xBC\xAF") || start.starts_with("Rar!\x1A") ||
      start.starts_with("\xFD"
                        "7zXZ") ||
      start.starts_with("\x04\x22\x4D\x18") || start.find("ustar") == 257 ||
      compression_of(start) != Compression::none)
    refuse("an archive other than zip, gzip, zstd and bzip2", "Unpack it first");
  if (start.starts_with("%PDF") || start.starts_with("SQLite format") || start.starts_with("ARROW1"))
    refuse("in a format that fareflow does not read", "Export its table as CSV or Parquet");
  if (start.starts_with("version https://git-lfs"))
    refuse("only a pointer of Git LFS", "Fetch it with `git lfs pull`");
  for (const std::string_view tag :
       {"<?xml", "<!doctype", "<html", "<table", "<meta", "<head", "mime-version"}) {
    if (fold(text.substr(0, tag.size())) == tag)
      refuse("a web page or XML, whatever its ending",
             "Open it in a spreadsheet, and save it as xlsx or CSV");
  }
  if (text.starts_with("[{"))
    refuse("one JSON array, not JSON Lines", "Write an object on each line, as `jq -c '.[]'` does");
}

bool matches(const std::vector<std::string>& patterns, const std::string& name) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return fold(pattern) == fold(name) || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  });
}

/// Archives also hold notes, and what a Mac leaves behind.
bool may_be_table(const std::string& member) {
  const std::string name = fold(base_name(member));
  const auto begins = [&](std::string_view word) { return name.starts_with(word); };
  const auto ends = [&](std::string_view word) { return name.ends_with(word); };
  constexpr std::string_view kStarts[] = {".", "_success", "~$", "readme", "licen", "说明"};
  constexpr std::string_view kEndings[] = {".pdf", ".doc", ".docx", ".md",  ".png",
                                           ".jpg", ".ini", ".db",   ".crc", ".md5"};
  return std::ranges::none_of(kStarts, begins) && std::ranges::none_of(kEndings, ends);
}

std::vector<InputFile> members_of(const InputFile& zip, std::vector<ZipMember> members,
                                  const InputSchema& schema, const Layout& layout) {
  if (is_packed(zip)) throw InputError(zip.name + " is a zip within an archive. Unpack the outer one");
  const bool is_feed = schema.name == "gtfs";
  std::vector<InputFile> tables;
  std::vector<std::string> names;
  std::ranges::sort(members, {}, &ZipMember::name);
  for (const auto& [place, name, bytes] : members) {
    names.push_back(name);
    const bool wanted = is_feed                  ? gtfs::is_table(name)
                        : layout.members.empty() ? may_be_table(name)
                                                 : matches(layout.members, name) ||
                                                       matches(layout.members, std::string(base_name(name)));
    if (!wanted) continue;
    const InputFile member{.path = zip.path, .name = zip.name + "/" + name, .bytes = bytes, .member = place};
    std::ranges::move(tables_in(member, schema, layout), std::back_inserter(tables));
  }
  if (!tables.empty()) return tables;
  throw InputError(fmt::format(
      "{} holds no {} among: {:.300}{}", zip.name, is_feed ? "GTFS feed" : "table to read",
      fmt::to_string(fmt::join(names, ", ")), is_feed ? "" : ". Name it in " + layout.setting + ".members"));
}

/// Unless the job names sheets, the one whose header fits. A second may as well be a copy as go on with the
/// rows.
std::vector<InputFile> sheets_of(const InputFile& book, const InputSchema& schema, const Layout& layout) {
  const auto workbook = open_workbook(book);
  const std::vector<Workbook::Sheet> sheets = workbook->sheets();
  std::vector<InputFile> chosen;
  std::vector<std::string> names;
  std::vector<std::string> fitting;
  Heading best{.problem = "the file is empty"};
  InputFile table = book;
  for (const Workbook::Sheet& sheet : sheets) {
    table.sheet = static_cast<int>(names.size());
    names.push_back(sheet.name);
    if (sheets.size() > 1) table.name = fmt::format("{}[{}]", book.name, sheet.name);
    const bool named =
        std::ranges::count(layout.sheets, sheet.name) > 0 ||
        (std::ranges::count(layout.sheets, std::to_string(names.size())) > 0 &&
         std::ranges::count(sheets, std::to_string(names.size()), &Workbook::Sheet::name) == 0);
    if (named || (sheets.size() == 1 && layout.sheets.empty())) {
      chosen.push_back(table);
    } else if (!sheet.hidden && (layout.sheets.empty() || matches(layout.sheets, sheet.name))) {
      Heading heading = find_heading(read_head(workbook->rows(table.sheet)).cells, schema, layout);
      if (layout.sheets.empty() ? heading.problem.empty() : heading.score > 0) {
        chosen.push_back(table);
        fitting.push_back(sheet.name);
      }
      if (heading.score > best.score) best = std::move(heading);
    }
  }
  if (layout.sheets.empty() && chosen.size() > 1) {
    throw InputError(
        fmt::format("{}: several sheets fit: {}. Set {}.sheet to one, to a list, or to '*' for all",
                    book.name, fmt::join(fitting, ", "), layout.setting));
  }
  if (!chosen.empty()) return chosen;
  throw InputError(fmt::format("{} has the sheets {}, and {}", book.name, fmt::join(names, ", "),
                               layout.sheets.empty() ? "none fits: " + best.problem
                                                     : layout.setting + ".sheet names none that has rows"));
}

}  // namespace

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool holds_feed(const InputFile& file) {
  return start_of_file(file).starts_with("PK\3\4") &&
         std::ranges::any_of(list_zip(file.path, file.name), [](const ZipMember& member) {
           return base_name(member.name) == "stop_times.txt";
         });
}

std::vector<InputFile> tables_in(const InputFile& file, const InputSchema& schema, const Layout& layout) {
  InputFile table = file;
  std::string start = start_of_file(table);
  table.compression = compression_of(start);
  if (table.compression != Compression::none) start = start_of_file(table);

  if (start.starts_with("PK\3\4") || start.starts_with("PK\5\6")) {
    std::vector<ZipMember> members = list_zip(Unpacked(table).path, table.name);
    const auto has = [&](const char* name) {
      return std::ranges::count(members, name, &ZipMember::name) > 0;
    };
    if (has("xl/workbook.bin") || has("content.xml"))
      throw InputError(file.name + " is an xlsb or ods workbook. Save it as xlsx or CSV");
    if (!has("xl/workbook.xml")) return members_of(table, std::move(members), schema, layout);
    table.format = Format::xlsx;
  } else if (start.starts_with("\xD0\xCF\x11\xE0")) {
    table.format = Format::xls;
  } else if (start.starts_with("PAR1") && start.size() > 4 && start[4] < ' ') {
    table.format = Format::parquet;
  } else if (starts_osm(start)) {
    if (schema.name != "roads" && !schema.roles.empty())
      throw InputError(file.name + " is an OpenStreetMap extract, which serves only as the input roads");
    table.format = Format::osm;
  } else {
    const std::string text = first_characters(start);
    refuse_other_formats(table, start, text);
    if (text.starts_with("{\"")) table.format = Format::json_lines;
  }
  if (table.format == Format::xlsx || table.format == Format::xls) return sheets_of(table, schema, layout);
  return {table};
}

}  // namespace fareflow::input
