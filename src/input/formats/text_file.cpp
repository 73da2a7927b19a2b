#include "input/formats/text_file.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "input/formats/delimited.hpp"

namespace fareflow::input {
namespace {

constexpr std::size_t kHeadBytes = 64 << 10;
constexpr const char* kTooLong =
    "a record is longer than 1 MiB. Is a quote not closed, or is this no table of text?";

struct Mark {
  std::string encoding;
  std::size_t bytes = 0;
};

/// A byte-order mark overrides the setting.
Mark encoding_of(std::string_view start, const Layout& layout) {
  using namespace std::string_view_literals;
  for (const auto& [mark, name] : {std::pair{"\xEF\xBB\xBF"sv, "utf-8"},
                                   {"\xFF\xFE\0\0"sv, "utf-32le"},
                                   {"\xFF\xFE"sv, "utf-16le"},
                                   {"\xFE\xFF"sv, "utf-16be"}}) {
    if (start.starts_with(mark)) return {name, mark.size()};
  }
  return {layout.encoding};
}

/// `fareflow init` reads without a job.
std::string encoding_setting(const Layout& layout) {
  return layout.setting.empty() ? "--encoding" : layout.setting + ".encoding";
}

std::string undecodable(const Decoder& decoder, const Layout& layout) {
  return fmt::format("these bytes are not {} text. Set {} to the file's, such as gb18030 or windows-1252",
                     decoder.encoding(), encoding_setting(layout));
}

/// The stream as UTF-8. Where it cannot be decoded it ends in a byte that no UTF-8 holds, so that the fault
/// is found later, with its line.
ReadBytes as_utf8(Window wide, Decoder decoder) {
  return [wide = std::move(wide), decoder = std::move(decoder),
          text = std::string_view()](std::span<char> buffer) mutable {
    if (text.empty()) {
      const std::string_view bytes = wide.peek(kHeadBytes);
      const Decoder::Decoded decoded = decoder.decode(bytes);
      const bool stuck = decoded.bytes == 0 && !bytes.empty();
      text = stuck ? "\xFF\n" : decoded.text;
      wide.drop(stuck ? bytes.size() : decoded.bytes);
    }
    const std::size_t count = text.copy(buffer.data(), buffer.size());
    text.remove_prefix(count);
    return count;
  };
}

/// Where the first line that is too long starts.
std::size_t find_long_line(std::string_view text) {
  for (std::size_t start = 0; text.size() - start > TextFile::kLongestRecord;) {
    const std::size_t end = text.substr(start, TextFile::kLongestRecord + 1).find_last_of("\r\n");
    if (end == std::string_view::npos) return start;
    start += end + 1;
  }
  return std::string_view::npos;
}

struct Head {
  Grid grid;
  std::vector<std::int64_t> lines{0};  ///< above each row, and above the next
};

Head split_head(std::string_view text, char delimiter) {
  Head head;
  while (head.grid.size() < kHeadRows) {
    Record record = split_record(text, delimiter);
    if (record.bytes == 0) break;
    head.lines.push_back(head.lines.back() + count_line_ends(text.substr(0, record.bytes)));
    head.grid.push_back(std::move(record.cells));
    text.remove_prefix(record.bytes);
  }
  return head;
}

}  // namespace

TextFile::TextFile(const InputFile& file, const InputSchema& schema, const Layout& layout,
                   std::size_t block_bytes)
    : file_(file), layout_(layout), block_bytes_(block_bytes), decoder_(layout.encoding) {
  open_start();
  try {
    if (file.format == Format::json_lines) {
      parser_ = json_parser(decode(end_of_lines(kLongestRecord / 4)), file, schema, layout);
    } else {
      read_head(schema);
    }
  } catch (const TextFault& fault) {
    fail(fault.line + 1, fault.message);
  }
}

bool TextFile::can_split(const InputFile& file, const Layout& layout) {
  Window start;
  start.open(open_bytes(file, 0).read);
  return !Decoder(encoding_of(start.peek(4), layout).encoding).is_wide();
}

void TextFile::fail(std::int64_t line, const std::string& message) const {
  throw InputError(fmt::format("{} line {}: {}", file_.name, line, message));
}

void TextFile::open_start() {
  bytes_ = open_bytes(file_, 0);
  window_.open(bytes_.read);
  const Mark mark = encoding_of(window_.peek(4), layout_);
  window_.drop(mark.bytes);
  head_bytes_ = static_cast<std::int64_t>(mark.bytes);
  decoder_ = Decoder(mark.encoding);
  if (decoder_.is_wide())
    window_.open(as_utf8(std::exchange(window_, {}), std::exchange(decoder_, Decoder("utf-8"))));
}

void TextFile::read_head(const InputSchema& schema) {
  const std::string_view text = decode(end_of_lines(kHeadBytes));
  std::string delimiters = layout_.delimiter != 0 ? std::string(1, layout_.delimiter) : ",;\t|";
  const std::size_t hint = text.starts_with('"') ? 1 : 0;
  const bool has_hint = text.size() > hint + 4 && fold(text.substr(hint, 4)) == "sep=";
  if (has_hint && layout_.delimiter == 0) delimiters = text[hint + 4];

  Heading best{.problem = "the file is empty"};
  for (const char delimiter : delimiters) {
    Head head = split_head(text, delimiter);
    if (has_hint && !head.grid.empty()) head.grid[0].clear();
    Heading heading = find_heading(head.grid, schema, layout_);
    if (heading.score <= best.score) continue;
    delimiter_ = delimiter;
    head_lines_ = head.lines[heading.problem.empty() ? heading.first_record() : heading.row];
    best = std::move(heading);
  }
  if (best.score == 0 && text.find('"') != std::string_view::npos)
    best.problem = "a quote is never closed, or the file is empty";
  if (!best.problem.empty()) fail(head_lines_ + 1, best.problem);
  best.binding.semicolons = delimiter_ == ';';
  parser_ = delimited_parser(delimiter_, std::move(best.binding));

  for (std::int64_t line = 0; line < head_lines_; ++line) {
    const std::size_t bytes = end_of_lines(1);
    window_.drop(bytes);
    head_bytes_ += static_cast<std::int64_t>(bytes);
  }
  lines_read_ = head_lines_;
}

std::size_t TextFile::end_of_lines(std::size_t offset) {
  const std::size_t end = window_.line_start_from(offset, kLongestRecord);
  const std::string_view bytes = window_.peek(std::min(end, offset + 2 * kLongestRecord));
  if (const std::size_t start = find_long_line(bytes); start != std::string_view::npos) {
    throw TextFault{count_line_ends(bytes.substr(0, start)), kTooLong};
  }
  return end;
}

std::string_view TextFile::decode(std::size_t bytes) {
  const Decoder::Decoded decoded = decoder_.decode(window_.peek(bytes));
  if (decoded.bytes < bytes) throw TextFault{count_line_ends(decoded.text), undecodable(decoder_, layout_)};
  if (const std::size_t zero = decoded.text.find('\0'); zero != std::string_view::npos) {
    throw TextFault{
        count_line_ends(decoded.text.substr(0, zero)),
        fmt::format("it holds a zero byte, so it is damaged or no text. If it is UTF-16, set {} to utf-16le",
                    encoding_setting(layout_))};
  }
  if (decoded.text.empty() || decoded.text.back() == '\n') return decoded.text;
  // The last line of a file may have no end, and the parser cannot tell a last CR from the start of a CRLF.
  ended_text_ = decoded.text;
  return ended_text_ += '\n';
}

std::size_t TextFile::read_records(std::size_t bytes) {
  std::size_t end = bytes == 0 ? 0 : end_of_lines(bytes);
  std::string_view text = decode(end);
  const std::size_t parsed = parser_->parse(text);

  // The last line ends inside quotes. Look ever further for the end of that record, then take it in.
  for (std::size_t ahead = 1024, seen = end; parsed < text.size(); ahead *= 4) {
    const std::size_t further = end_of_lines(end + std::min(ahead, kLongestRecord));
    text = decode(further);
    if (const std::size_t record = split_record(text.substr(parsed), delimiter_).bytes; record > 0) {
      text = text.substr(0, parsed + record);
      // A copy, since the cells may point into it and the window may move.
      parser_->parse(ended_text_ = std::string(text));
      end = 0;
      for (std::int64_t line = 0; line < parser_->lines(); ++line)
        end = window_.line_start_from(end + 1, kLongestRecord);
      break;
    }
    if (window_.peek(further + 1).size() == further)
      throw TextFault{parser_->lines(), "a quote that opens here is never closed"};
    if (std::exchange(seen, further) >= end + kLongestRecord) throw TextFault{parser_->lines(), kTooLong};
  }
  window_.drop(end);
  return end;
}

Block* TextFile::next(bool /*all_columns*/) {
  try {
    if (read_records(block_bytes_) == 0) return nullptr;
  } catch (const TextFault& fault) {
    fail(lines_read_ + fault.line + 1, fault.message);
  }
  block().first_line = lines_read_ + 1;
  lines_read_ += parser_->lines();
  return &block();
}

double TextFile::progress() const {
  return static_cast<double>(bytes_.position()) / static_cast<double>(file_.bytes);
}

TextFile::Range TextFile::read_range(std::int64_t begin, std::int64_t end, bool exact) {
  exact |= begin <= head_bytes_;
  Range range{.start = std::max(begin, head_bytes_)};
  window_.open(open_bytes(file_, exact ? range.start : range.start - 1).read);
  try {
    if (!exact) {
      const std::size_t skipped = end_of_lines(1);
      window_.drop(skipped);
      range.start += static_cast<std::int64_t>(skipped) - 1;
    }
    range.end =
        range.start + static_cast<std::int64_t>(read_records(std::max<std::int64_t>(end - range.start, 0)));
    range.lines = parser_->lines();
  } catch (const TextFault& fault) {
    range.fault = fault;
  }
  return range;
}

}  // namespace fareflow::input
