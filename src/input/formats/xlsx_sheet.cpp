#include "input/formats/xlsx_sheet.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "core/error.hpp"

namespace fareflow::input::xlsx {
namespace {

namespace rapidxml = boost::property_tree::detail::rapidxml;

constexpr std::size_t kPieceBytes = 1 << 18;
constexpr std::size_t kLongestRow = 16 << 20;
constexpr int kMostColumns = 16384;

std::string_view local_name(const rapidxml::xml_base<char>* node) {
  const std::string_view name(node->name(), node->name_size());
  return name.substr(name.find(':') + 1);
}

std::string_view value_of(const rapidxml::xml_base<char>* node) {
  return node != nullptr ? std::string_view(node->value(), node->value_size()) : "";
}

/// Plain, or in a CDATA section.
std::string_view content_of(const Element* element) {
  return value_of(element != nullptr ? element->first_node() : nullptr);
}

const Element* first_named(const Element* element, std::string_view name) {
  while (element != nullptr && local_name(element) != name) element = element->next_sibling();
  return element;
}

[[noreturn]] void fail(const std::string& file, std::string_view cause) {
  throw InputError(
      fmt::format("cannot read {} (is it damaged?): {}. Save it again from a spreadsheet", file, cause));
}

struct Place {
  int column = -1;
  int row = -1;
};

/// From `AB12`.
Place cell_place(std::string_view reference) {
  const std::size_t letters =
      std::min({reference.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), reference.size(), std::size_t{3}});
  int column = 0;
  for (const char letter : reference.substr(0, letters)) column = 26 * column + (letter - 'A' + 1);
  return {column - 1, to_integer(reference.substr(letters))};
}

/// Where the first tag of this name starts, whatever its prefix.
std::size_t find_tag(std::string_view text, std::string_view name, std::size_t from = 0) {
  for (std::size_t at = text.find(name, from); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const std::size_t start = at == 0 ? std::string_view::npos : text.find_last_of("<>/ ", at - 1);
    if (start != std::string_view::npos && text[start] == '<' && (start + 1 == at || text[at - 1] == ':'))
      return start;
  }
  return std::string_view::npos;
}

/// They are listed after the rows.
MergedCells merged_ranges(ReadBytes read, const std::string& file) {
  MergedCells ranges;
  Window window;
  window.open(std::move(read));
  Xml xml;
  for (bool more = true; more;) {
    std::string_view text = window.peek(kPieceBytes);
    more = text.size() == kPieceBytes;
    if (const std::size_t end = text.rfind('>'); end != std::string_view::npos)
      text = text.substr(0, end + 1);
    for (std::size_t start = 0, end = 0;
         (start = find_tag(text, "mergeCell ", end)) != std::string_view::npos;) {
      end = std::min(text.find_first_of("/>", start), text.size());
      const std::string_view range =
          attribute(xml.parse(std::string(text.substr(start, end - start)) + "/>", file), "ref");
      const Place first = cell_place(range.substr(0, range.find(':')));
      ranges.add(first.row, cell_place(range.substr(range.find(':') + 1)).row, first.column);
    }
    window.drop(text.size());
  }
  return ranges;
}

class Sheet {
 public:
  Sheet(const std::function<ReadBytes()>& open, const SharedCells& shared)
      : shared_(shared), merged_(merged_ranges(open(), shared.file)) {
    window_.open(open());
    const std::string_view text = window_.peek(kLongestRow / 4);
    const std::size_t start = find_tag(text, "sheetData");
    const std::size_t end = text.find('>', start);
    finished_ = end == std::string_view::npos || text[end - 1] == '/';  // a chart, or an empty sheet
    if (finished_) return;
    const std::string prefix(text.substr(start + 1, text.find("sheetData", start) - start - 1));
    row_end_ = "</" + prefix + "row>";
    data_end_ = "</" + prefix + "sheetData>";
    window_.drop(end + 1);
  }

  std::int64_t next(std::vector<std::string>& cells) {
    while (row_ == nullptr) {
      if (finished_) return 0;
      parse_piece();
    }
    line_ = std::max<std::int64_t>(line_ + 1, to_integer(attribute(row_, "r")));
    cells.clear();
    for (const Element* cell = child(row_, "c"); cell != nullptr; cell = following(cell)) {
      const int column = std::max<int>(cell_place(attribute(cell, "r")).column, cells.size());
      if (column >= kMostColumns) fail(shared_.file, "a row has more than 16,384 cells");
      cells.resize(column);
      cells.push_back(read_cell(cell));
    }
    merged_.fill(line_, cells);
    row_ = following(row_);
    return line_;
  }

 private:
  void parse_piece() {
    for (std::size_t bytes = kPieceBytes; bytes <= kLongestRow; bytes *= 4) {
      const std::string_view text = window_.peek(bytes);
      std::size_t end = text.find(data_end_);
      finished_ = end != std::string_view::npos;
      if (const std::size_t last = text.rfind(row_end_); !finished_ && last != std::string_view::npos)
        end = last + row_end_.size();
      if (end == std::string_view::npos) continue;
      row_ = first_named(xml_.parse(std::string(text.substr(0, end)), shared_.file), "row");
      return window_.drop(end);
    }
    fail(shared_.file, "a row has no end");
  }

  std::string read_cell(const Element* cell) const {
    const std::string_view type = attribute(cell, "t");
    if (type == "inlineStr") return text_of(child(cell, "is"));
    const std::string_view value = content_of(child(cell, "v"));
    // A formula that no spreadsheet has worked out yet is no empty cell.
    if (value.empty()) return type != "str" && child(cell, "f") != nullptr ? "#VALUE!" : "";
    if (type == "s") {
      const std::size_t string = to_integer(value);
      if (string >= shared_.strings.size()) fail(shared_.file, "a cell's text is missing");
      return shared_.strings[string];
    }
    double number = 0;
    const bool is_number = (type.empty() || type == "n") &&
                           std::from_chars(value.begin(), value.end(), number).ptr == value.end();
    if (!is_number) return std::string(value);
    return shared_.spell(number, std::max(to_integer(attribute(cell, "s")), 0));
  }

  const SharedCells& shared_;
  MergedCells merged_;
  Window window_;
  std::string row_end_;
  std::string data_end_;
  bool finished_ = false;
  Xml xml_;
  const Element* row_ = nullptr;
  std::int64_t line_ = 0;
};

}  // namespace

const Element* Xml::parse(std::string text, const std::string& file) {
  text_ = std::move(text);
  document_.clear();
  try {
    document_.parse<rapidxml::parse_default>(text_.data());
  } catch (const rapidxml::parse_error& error) {
    fail(file, error.what());
  }
  return document_.first_node();
}

const Element* child(const Element* parent, std::string_view name) {
  return parent != nullptr ? first_named(parent->first_node(), name) : nullptr;
}

const Element* following(const Element* element) {
  return first_named(element->next_sibling(), local_name(element));
}

std::string_view attribute(const Element* element, std::string_view name) {
  const auto* found = element != nullptr ? element->first_attribute() : nullptr;
  while (found != nullptr && local_name(found) != name) found = found->next_attribute();
  return value_of(found);
}

int to_integer(std::string_view text) {
  int number = -1;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

std::string text_of(const Element* string) {
  std::string text(content_of(child(string, "t")));
  for (const Element* run = child(string, "r"); run != nullptr; run = following(run))
    text += content_of(child(run, "t"));
  for (std::size_t at = 0; (at = text.find("_x000D_", at)) != std::string_view::npos;)
    text.replace(at, 7, "\r");
  return text;
}

NextRow sheet_rows(const std::function<ReadBytes()>& open, const SharedCells& shared) {
  return [sheet = std::make_shared<Sheet>(open, shared)](std::vector<std::string>& cells) {
    return sheet->next(cells);
  };
}

}  // namespace fareflow::input::xlsx
