// Feeds each input to every parser that is our own. tools/fuzz builds and runs it.
#include <cmath>
#include <cstdlib>
#include <deque>

#include "core/error.hpp"
#include "core/text.hpp"
#include "input/formats/xlsx_sheet.hpp"
#include "input/gtfs/feeds.hpp"
#include "input/parse_number.hpp"
#include "input/parse_time.hpp"
#include "input/reader.hpp"
#include "input/usual_time.hpp"
#include "support/reading.hpp"

namespace fareflow::input {
namespace {

using testing::MemoryFile;

void require(bool holds) {
  if (!holds) std::abort();
}

std::vector<std::string_view> split(std::string_view text, std::string_view marks) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find_first_of(marks)) != std::string_view::npos;
       text.remove_prefix(end + 1))
    parts.push_back(text.substr(0, end));
  parts.push_back(text);
  return parts;
}

void fuzz_values(std::string_view text) {
  for (const std::string_view cell : split(text, "\n;")) {
    const std::string folded = fold(cell);
    const Seconds time = parse_time(folded, {static_cast<DateOrder>(cell.size() % 4)}).clock;
    const Seconds usual = parse_usual_time(cell);
    require(usual == kNoTime || usual == time);
    require(parse_clock(folded).value_or(0) < 2 * kDay);
    std::uint32_t clues = 0;
    require(std::isfinite(
        parse_number(cell, static_cast<Expect>(cell.size() % 3), DecimalMark::unknown, clues).value_or(0)));
    std::ignore = is_rounded_id(cell);
  }
}

/// The rows and rejects; nothing if the file is refused.
std::optional<std::vector<std::string>> read(const InputSchema& schema, const InputFile& file,
                                             std::size_t range_bytes) try {
  const std::vector<Layout> layouts{{.files = {file}, .timezone = "+08:00"}};
  Spellings spellings = first_spellings(layouts);
  for (int reading = 0;; ++reading) {
    require(reading < 5);
    Dictionary dictionary;
    Harvest harvest{Rows(schema)};
    Reader reader(layouts, spellings, dictionary, harvest, {}, range_bytes);
    while (reader.read_round()) continue;
    if (settle(layouts, harvest.account, spellings)) continue;
    require(harvest.account.read == static_cast<std::int64_t>(harvest.rows.size) + harvest.account.ignored +
                                        std::ssize(harvest.rejects));
    std::vector<std::string> lines = testing::show_rows(harvest.rows, dictionary);
    for (const Reject& reject : harvest.rejects) lines.push_back(std::to_string(reject.line));
    std::ranges::sort(lines);
    return lines;
  }
} catch (const InputError&) {
  return std::nullopt;
}

/// However a file is cut into ranges, it gives the same.
void fuzz_tables(std::string_view text) {
  const MemoryFile bytes(text);
  InputFile file = bytes.named("file");
  file.format = text.starts_with('{') ? Format::json_lines : Format::delimited;
  for (const char* name : {"taps", "od_counts"}) {
    const auto whole = read(input_schema(name), file, 1 << 12);
    if (whole) require(whole == read(input_schema(name), file, 16 + text.size() % 64));
  }
}

void fuzz_sheet(std::string_view text) try {
  if (!text.starts_with('<')) return;
  const SharedCells shared{"file", {"first", "second"}, {{}, {.is_time = true}, {.digits = 5}}};
  const auto open = [&] {
    return [rest = text](std::span<char> buffer) mutable {
      const std::size_t count = rest.copy(buffer.data(), buffer.size());
      rest.remove_prefix(count);
      return count;
    };
  };
  read_head(xlsx::sheet_rows(open, shared));
} catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
}

/// The tables are parted by `~`.
void fuzz_feed(std::string_view text) try {
  const auto parts = split(text, "~");
  if (parts.size() < 4) return;
  std::deque<MemoryFile> files;
  Layout layout;
  for (const char* name :
       {"stops", "routes", "trips", "stop_times", "frequencies", "transfers", "calendar"}) {
    if (files.size() < parts.size())
      layout.files.push_back(files.emplace_back(parts[files.size()]).named(fmt::format("feed/{}.txt", name)));
  }
  gtfs::Feeds({layout}).table("network");
} catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
}

}  // namespace
}  // namespace fareflow::input

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace fareflow::input;
  for (const auto fuzz : {fuzz_values, fuzz_tables, fuzz_sheet, fuzz_feed}) fuzz({bytes, size});
  return 0;
}
