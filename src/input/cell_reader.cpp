#include "input/cell_reader.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "input/memo.hpp"
#include "input/parse_number.hpp"
#include "input/parse_time.hpp"
#include "input/usual_time.hpp"
#include "input/words.hpp"

namespace fareflow::input {
namespace {

constexpr std::string_view kSetTimezone =
    "and days and hours are counted by the local clock. Set `timezone`, such as Asia/Shanghai, or UTC to "
    "take the times as they are";

/// Normalised, and without the quotes that stay on a cell where a space comes before them.
std::string clean(std::string_view cell) {
  cell = cell.substr(0, cell.find_last_not_of('\0') + 1);  // a database's field of fixed width
  const std::string_view bare = trim(cell);
  const bool quoted =
      bare.data() != cell.data() && bare.size() >= 2 && bare.front() == '"' && bare.back() == '"';
  return normalise(quoted ? bare.substr(1, bare.size() - 2) : cell);
}

/// Whether it is sure to need no cleaning: at least 5 bytes, all of them ASCII from `0` on, and no backtick
/// to guard it.
bool is_plain(std::string_view text) {
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  if (text.size() < 5 || text.front() == '`') return false;
  std::uint64_t odd = 0;
  const auto inspect = [&](std::uint64_t word) { odd |= word | (word - '0' * kOnes); };
  const char* start = text.data();
  const char* end = start + text.size();
  if (text.size() < 8) {
    inspect(load_word<std::uint32_t>(start) | std::uint64_t{load_word<std::uint32_t>(end - 4)} << 32);
  } else {
    for (const char* at = start; at + 8 < end; at += 8) inspect(load_word<std::uint64_t>(at));
    inspect(load_word<std::uint64_t>(end - 8));
  }
  return (odd & 0x80 * kOnes) == 0;
}

/// Those in which a record may lie.
struct Years {
  Seconds first = start_of(new_year(kFirstYear));
  Seconds end = start_of(new_year(kLastYear + 1));

  bool hold(Seconds time) const { return time >= first && time < end; }
};

/// Exports write 0 for an unknown year, and some give a whole date as YYYYMMDD.
Value year_in(double number) {
  if (number == 0) return kMissing;
  const auto whole = static_cast<Value>(number), year = whole >= 10'000'000 ? whole / 10'000 : whole;
  return static_cast<double>(whole) == number && year >= kFirstYear && year <= kLastYear ? year : kUnreadable;
}

}  // namespace

CellReader::CellReader(const Role& role, int place, FileContext& context)
    : role_(role),
      role_bit_(1U << place),
      context_(context),
      memo_(std::make_unique<Memo>()),
      choices_(choice_words(role)) {
  const auto listed = context.layout.values.find(role.name);
  if (listed == context.layout.values.end()) return;
  for (const auto& [word, texts] : listed->second) {
    const auto choice = static_cast<int>(std::ranges::find(role.choices, word) - role.choices.begin());
    for (const std::string& text : texts)
      (text == "otherwise" ? otherwise_ : choices_[choice_key(text)]) = choice;
  }
}

CellReader::CellReader(CellReader&&) noexcept = default;
CellReader::~CellReader() = default;

void CellReader::read(std::span<const std::string_view> cells, const Block& block, Value* values,
                      TextPool& texts) {
  block_ = &block;
  if (role_.kind == Kind::id || role_.kind == Kind::text) return read_texts(cells, values, texts);
  const bool timed = role_.kind == Kind::time;
  if (timed) parse_usual_times(cells, values);
  Memo& memo = *memo_;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (timed && values[row] != kNoTime) continue;
    values[row] = memo.find_or(cells[row], [this, row, cell = cells[row]] {
      row_ = row;
      return read_slowly(cell);
    });
  }
}

void CellReader::read(Block& block, int column, Value* values, TextPool& texts) {
  block_ = &block;
  const Kind kind = role_.kind;
  if (kind == Kind::time || kind == Kind::date) {
    if (const TimeCells times = block.times(column); !times.values.empty()) return read_times(times, values);
  } else if (is_numeric(kind)) {
    const auto numbers = block.numbers(column);
    for (row_ = 0; row_ < numbers.size(); ++row_) values[row_] = to_value(numbers[row_]);
    if (!numbers.empty()) return;
  }
  if (kind != Kind::id && kind != Kind::text) {
    if (const CodedCells cells = block.coded(column); !cells.codes.empty()) return read_coded(cells, values);
  }
  read(block.cells(column), block, values, texts);
}

void CellReader::read_coded(const CodedCells& cells, Value* values) {
  constexpr Value kUnseen = kUnreadable + 1;
  if (!cells.list || cells.list != code_list_) by_code_.assign(cells.count + 1, kUnseen);
  code_list_ = cells.list;
  Value* const by_code = by_code_.data() + 1;
  const std::span<const std::int32_t> codes = cells.codes;
  for (std::size_t row = 0; row < codes.size(); ++row) {
    const std::int32_t code = codes[row];
    Value& value = by_code[code];
    if (value == kUnseen) [[unlikely]] {
      row_ = row;
      const std::string cell = code < 0 ? "" : cells.text(code);
      value = memo_->find_or(cell, [&] { return read_slowly(cell); });
    }
    values[row] = value;
  }
}

void CellReader::read_times(const TimeCells& times, Value* values) {
  const bool zoned = !times.zone.empty();
  // Writers put UTC on instants from anywhere, so only another zone says where the clocks are.
  if (zoned && !context_.timezone.known() && parse_offset(times.zone) != 0 && times.zone != "Etc/UTC") {
    context_.timezone = Timezone(times.zone);
  }
  std::ranges::transform(times.values, values, [years = Years()](Seconds time) {
    return years.hold(time) || time == kNoTime ? time : kUnreadable;
  });
  for (row_ = 0; zoned && row_ < times.values.size(); ++row_) {
    if (values[row_] > kUnreadable) values[row_] = to_local_clock(values[row_], 0, role_.name);
  }
}

void CellReader::read_texts(std::span<const std::string_view> cells, Value* values, TextPool& texts) {
  std::size_t used = texts.bytes.size();
  std::size_t most = used;
  for (const std::string_view cell : cells) most += cell.size();
  texts.bytes.resize(most);
  char* const pool = texts.bytes.data();
  bool digit_first = false;
  bool all_plain = true;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const std::string_view cell = cells[row];
    if (!is_plain(cell)) {
      values[row] = kMissing;
      all_plain = false;
      continue;
    }
    digit_first |= cell.front() <= '9';
    copy_short(pool + used, cell.data(), cell.size());
    values[row] = TextPool::place(std::exchange(used, used + cell.size()), cell.size());
  }
  texts.bytes.resize(used);
  if (digit_first) context_.clues.plain |= role_bit_;
  for (row_ = 0; !all_plain && row_ < cells.size(); ++row_) {
    if (values[row_] == kMissing) values[row_] = read_text(cells[row_], texts);
  }
}

Value CellReader::read_text(std::string_view cell, TextPool& texts) {
  const std::string text = clean(cell);
  if (means_missing(text)) return kMissing;
  return is_spreadsheet_error(text) ? kUnreadable : texts.add(without_spreadsheet_marks(text));
}

std::string_view CellReader::without_spreadsheet_marks(std::string_view text) {
  // Exports guard an id against spreadsheets as ="007" or '007.
  if (text.size() > 3 && text.starts_with("=\"") && text.ends_with('"'))
    text = text.substr(2, text.size() - 3);
  if ((text.front() == '\'' || text.front() == '`') && all_digits(text.substr(1))) text.remove_prefix(1);
  if (!all_digits(text.substr(0, 1))) return text;
  if (is_rounded_id(text)) {
    stop(fmt::format(
        "{} '{}' was rounded by a spreadsheet, which makes different ids equal. Export the file again, with "
        "that column as text",
        role_.name, text));
  }
  const std::string_view whole = without_point_zero(text);
  (whole.size() < text.size() ? context_.clues.point_zero : context_.clues.plain) |= role_bit_;
  return (context_.spelling.keeps_point_zero & role_bit_) != 0 ? text : whole;
}

Value CellReader::read_slowly(std::string_view cell) {
  const std::string text = clean(cell);
  if (role_.kind == Kind::choice) return read_choice(text);
  if (means_missing(text)) return kMissing;
  if (role_.kind == Kind::name) return read_name(text);
  if (role_.kind == Kind::clock) return read_clock(fold(text));
  return is_numeric(role_.kind) ? read_number(text) : read_time(text);
}

Value CellReader::read_name(const std::string& text) {
  // A subtotal among counts has a date like any other row, and would double them.
  if (is_spreadsheet_error(text) || (context_.schema.space == Space::counts && names_a_total(text)))
    return kUnreadable;
  const std::string_view name = context_.dictionary.true_name(role_.domain, without_spreadsheet_marks(text));
  return name.size() > Dictionary::kLongestName ? kUnreadable
                                                : context_.dictionary.local_number(role_.domain, name);
}

Value CellReader::read_choice(const std::string& text) const {
  if (const auto found = choices_.find(choice_key(text)); found != choices_.end()) return found->second;
  if (means_missing(text)) return kMissing;
  return otherwise_ >= 0 && !is_spreadsheet_error(text) ? otherwise_ : kUnreadable;
}

Value CellReader::read_clock(const std::string& text) {
  const std::string_view digits = without_point_zero(text);
  if (!all_digits(digits) || digits.size() > 6) return parse_clock(text).value_or(kUnreadable);
  const std::size_t even = (digits.size() + 1) / 2 * 2;
  // 0.0 is midnight, also as a fraction of a day.
  const bool zero = digits.find_first_not_of('0') == std::string_view::npos;
  const auto clock =
      parse_clock(fmt::format("{:0>{}}", digits, std::max(even, context_.spelling.clock_digits)));
  if (clock && !zero)
    context_.clues.seen |= even == 2 ? kTwoDigitClock : even == 4 ? kFourDigitClock : kSixDigitClock;
  return clock.value_or(kUnreadable);
}

Value CellReader::read_time(const std::string& text) {
  const ParsedTime parsed = parse_time(fold(text), context_.spelling);
  // One such cell among usual times is a bad cell, and may be an id. Many exceed `max_rejected`.
  if (!wanted_setting(parsed).empty()) return kUnreadable;
  note(parsed.clues, text);
  if (parsed.clock == kNoTime) return kUnreadable;
  return to_local_clock(parsed.clock, parsed.offset, text);
}

std::string CellReader::wanted_setting(const ParsedTime& time) const {
  if (time.needs_order) {
    return fmt::format("does not show which number is the year. Set {}.date_order to dmy, mdy or ymd",
                       context_.layout.setting);
  }
  return time.counted && !context_.timezone.known() ? fmt::format("counts from 1970 in UTC, {}", kSetTimezone)
                                                    : "";
}

Value CellReader::to_local_clock(Seconds clock, std::optional<Seconds> offset, std::string_view text) {
  if (offset && context_.timezone.known()) {
    clock = context_.timezone.local(clock - *offset);
  } else if (offset == 0) {
    stop(fmt::format("'{}' is in UTC, {}", text, kSetTimezone));
  }
  return Years().hold(clock) ? clock : kUnreadable;
}

Value CellReader::read_number(std::string_view text) {
  const Expect expect = role_.kind == Kind::number ? Expect::anything
                        : is_degrees(role_.kind)   ? Expect::no_thousands
                                                   : Expect::whole;
  std::uint32_t clues = 0;
  const auto number = parse_number(text, expect, context_.spelling.decimal, clues);
  if (context_.semicolons && (clues & kLikelyPoint) != 0) clues |= kEitherNumber;
  note(clues, text);
  return number ? to_value(*number) : kUnreadable;
}

Value CellReader::to_value(double number) const {
  constexpr double kLargest = 1e15;
  if (std::isnan(number)) return kMissing;
  if (std::abs(number) >= kLargest) return kUnreadable;
  if (role_.kind == Kind::year) return year_in(number);
  if (role_.kind != Kind::number && !is_degrees(role_.kind)) {
    const auto whole = static_cast<Value>(number);
    return static_cast<double>(whole) == number && (whole >= 0 || role_.kind != Kind::count) ? whole
                                                                                             : kUnreadable;
  }
  // The bits of the tiniest negative numbers are those of kUnreadable.
  if (std::abs(number) < 1e-300) return from_number(0);
  const bool fits =
      role_.kind == Kind::number || std::abs(number) <= (role_.kind == Kind::latitude ? 90 : 180);
  return fits ? from_number(number) : kUnreadable;
}

void CellReader::note(std::uint32_t clues, std::string_view text) {
  context_.clues.seen |= clues;
  if ((clues & kEitherDate) != 0) context_.clues.either_date.keep_first({line(), std::string(text)});
  if ((clues & kEitherNumber) != 0) context_.clues.either_number.keep_first({line(), std::string(text)});
}

void CellReader::stop(std::string_view message) const {
  throw InputError(fmt::format("{} line {}: {}", context_.file.name, line(), message));
}

std::string CellReader::complaint(std::string_view cell) const {
  switch (role_.kind) {
    case Kind::name:
      return fmt::format("is longer than {} bytes, or a spreadsheet's error", Dictionary::kLongestName);
    case Kind::id:
    case Kind::text:
      return "is a spreadsheet's error";
    case Kind::choice:
      return fmt::format("is none of {} (map it under `values`)", fmt::join(role_.choices, ", "));
    case Kind::time:
    case Kind::date:
      if (std::string wanted = wanted_setting(parse_time(fold(clean(cell)), context_.spelling));
          !wanted.empty())
        return wanted;
      return fmt::format("is not a date or time between {} and {}", kFirstYear, kLastYear);
    case Kind::clock:
      return "is not a time of day";
    case Kind::year:
      return fmt::format("is not a year between {} and {}", kFirstYear, kLastYear);
    case Kind::count:
      return "is not a whole number from 0 up";
    case Kind::integer:
    case Kind::sequence:
      return "is not a whole number";
    case Kind::latitude:
    case Kind::longitude:
      return "is not in degrees, or latitude and longitude are swapped";
    default:
      return "is not a number";
  }
}

}  // namespace fareflow::input
