#include "input/cell_reader.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "input/parse_number.hpp"
#include "input/parse_time.hpp"

namespace fareflow::input {
namespace {

/// Other words for the choices, where their meaning is beyond doubt.
const std::multimap<std::string, std::string> kSynonyms{
    {"entry", "进站"},     {"entry", "入站"},    {"entry", "地铁入站"},
    {"entry", "地铁进站"}, {"exit", "出站"},     {"exit", "地铁出站"},
    {"board", "上车"},     {"alight", "下车"},   {"metro", "地铁"},
    {"bus", "公交"},       {"bus", "巴士"},      {"adult", "成人"},
    {"adult", "成人票"},   {"student", "学生"},  {"student", "学生票"},
    {"child", "儿童"},     {"child", "儿童票"},  {"refunded", "退票"},
    {"valid", "有效"},     {"single", "单程票"}, {"stored", "储值卡"},
    {"yes", "true"},       {"yes", "1"},         {"yes", "y"},
    {"no", "false"},       {"no", "0"},          {"no", "n"}};

/// `0.0` and `0` are one value: a spreadsheet saves the one as the other.
std::string choice_key(std::string_view text) {
  std::string key = fold(text);
  const std::size_t mark = key.find_last_not_of('0');
  if (mark != std::string::npos && mark > 0 && (key[mark] == '.' || key[mark] == ',') &&
      key.find_first_not_of("-0123456789") == mark) {
    key.resize(mark);
  }
  return key;
}

template <class Word>
Word load(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// Whether it is sure to need no cleaning: at least 5 bytes, all of them ASCII from `0` on.
bool is_plain(std::string_view text) {
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  if (text.size() < 5) return false;
  std::uint64_t odd = 0;
  const auto inspect = [&](std::uint64_t word) { odd |= word | (word - '0' * kOnes); };
  const char* end = text.data() + text.size();
  if (text.size() < 8) {
    inspect(load<std::uint32_t>(text.data()) | std::uint64_t{load<std::uint32_t>(end - 4)} << 32);
  } else {
    for (const char* at = text.data(); at + 8 < end; at += 8) inspect(load<std::uint64_t>(at));
    inspect(load<std::uint64_t>(end - 8));
  }
  return (odd & 0x80 * kOnes) == 0;
}

bool in_years(Seconds time) {
  static const Seconds first = start_of(new_year(kFirstYear));
  static const Seconds end = start_of(new_year(kLastYear + 1));
  return time >= first && time < end;
}

}  // namespace

/// The values of the cells met so far. Most names fit in a key of two words, which compares without a call.
class CellReader::Memo {
 public:
  template <class Read>
  Value find_or(std::string_view cell, Read read) {
    if (cell.size() > 16) return find_or(long_, cell, read);
    const char* end = cell.data() + cell.size();
    Key key{0, 0, cell.size()};
    if (cell.size() >= 8) {
      key.head = load<std::uint64_t>(cell.data());
      key.tail = load<std::uint64_t>(end - 8);
    } else if (cell.size() >= 4) {
      key.head = load<std::uint32_t>(cell.data());
      key.tail = load<std::uint32_t>(end - 4);
    } else {
      for (const char byte : cell) key.head = key.head << 8 | static_cast<unsigned char>(byte);
    }
    return find_or(short_, key, read);
  }

 private:
  static constexpr std::size_t kMostEntries = 1 << 18;

  struct Key {
    std::uint64_t head;
    std::uint64_t tail;
    std::size_t size;
    bool operator==(const Key&) const = default;
  };
  struct Hash {
    using is_transparent = void;
    std::size_t operator()(const Key& key) const { return key.head * kGoldenRatio + key.tail + key.size; }
    std::size_t operator()(std::string_view text) const { return hash_bytes(text); }
  };

  template <class Map, class Lookup, class Read>
  static Value find_or(Map& map, const Lookup& key, Read read) {
    if (const auto found = map.find(key); found != map.end()) return found->second;
    if (map.size() == kMostEntries) map.clear();
    return map.emplace(key, read()).first->second;
  }

  boost::unordered_flat_map<Key, Value, Hash> short_;
  boost::unordered_flat_map<std::string, Value, Hash, std::equal_to<>> long_;
};

bool means_missing(std::string_view text) {
  constexpr std::string_view kWords[] = {"",     "-",    "NA",  "N/A", "n/a", "#N/A", "NULL",
                                         "null", "Null", "NaN", "nan", "NaT", "\\N"};
  return text.size() <= 4 && std::ranges::find(kWords, text) != std::end(kWords);
}

CellReader::CellReader(const Role& role, int place, FileContext& context)
    : role_(role), role_bit_(1U << place), context_(context), memo_(std::make_unique<Memo>()) {
  const auto listed = context.layout.values.find(role.name);
  for (Value choice = 0; choice < std::ssize(role.choices); ++choice) {
    const std::string& word = role.choices[choice];
    choices_.emplace(word, choice);
    for (auto [other, end] = kSynonyms.equal_range(word); other != end; ++other)
      choices_.emplace(other->second, choice);
    if (listed == context.layout.values.end() || !listed->second.contains(word)) continue;
    for (const std::string& text : listed->second.at(word))
      (text == "otherwise" ? otherwise_ : choices_[choice_key(text)]) = choice;
  }
}

CellReader::CellReader(CellReader&&) noexcept = default;
CellReader::~CellReader() = default;

void CellReader::read(std::span<const std::string_view> cells, const Block& block, Value* values,
                      TextPool& texts) {
  block_ = &block;
  const auto each = [&](auto read_cell) {
    for (std::size_t row = 0; row < cells.size(); ++row) {
      row_ = row;
      values[row] = read_cell(cells[row]);
    }
  };
  if (role_.kind == Kind::id || role_.kind == Kind::text) {
    each([&](std::string_view cell) { return read_text(cell, texts); });
  } else if (role_.kind == Kind::time) {
    each([&](std::string_view cell) {
      const Seconds time = parse_usual_time(cell);
      return time != kNoTime ? time : read_remembered(cell);
    });
  } else {
    each([&](std::string_view cell) { return memo_->find_or(cell, [&] { return read_slowly(cell); }); });
  }
}

void CellReader::read(const TimeCells& times, const Block& block, Value* values) {
  block_ = &block;
  const bool zoned = !times.zone.empty();
  // Writers put UTC on instants from anywhere, so only another zone says where the clocks are.
  if (zoned && !context_.timezone.known() && parse_offset(times.zone) != 0 && times.zone != "Etc/UTC") {
    context_.timezone = Timezone(times.zone);
  }
  for (row_ = 0; row_ < times.values.size(); ++row_) {
    Value time = times.values[row_];
    if (time != kNoTime && !in_years(time)) time = kUnreadable;
    if (time > kUnreadable && zoned) time = to_local_clock(time, 0, "each time");
    values[row_] = time > kUnreadable && role_.kind == Kind::date ? start_of(day_of(time)) : time;
  }
}

std::string CellReader::join_time(std::string_view date, std::string_view clock, const Block& block,
                                  std::size_t row, const std::string& otherwise) {
  block_ = &block;
  row_ = row;
  const Value day = read_remembered(date);
  const auto seconds = parse_clock(fold(clock));
  return day > kUnreadable && seconds ? format_time(start_of(day_of(day)) + *seconds) : otherwise;
}

Value CellReader::read_text(std::string_view cell, TextPool& texts) {
  if (is_plain(cell)) {
    context_.clues.plain |= role_bit_;
    return texts.add(cell);
  }
  std::string normal;
  const std::string_view text = is_ascii(cell) ? trim(cell) : normal = normalise(cell);
  return means_missing(text) ? kMissing : texts.add(without_spreadsheet_marks(text));
}

std::string_view CellReader::without_spreadsheet_marks(std::string_view text) {
  if (text.size() > 3 && text.starts_with("=\"") && text.ends_with('"'))
    text = text.substr(2, text.size() - 3);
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

Value CellReader::read_remembered(std::string_view cell) {
  return memo_->find_or(cell, [&] { return read_slowly(cell); });
}

Value CellReader::read_slowly(std::string_view cell) {
  const std::string text = normalise(cell);
  if (role_.kind == Kind::choice) return read_choice(text);
  if (means_missing(text)) return kMissing;
  if (role_.kind == Kind::name) return read_name(text);
  if (role_.kind == Kind::clock) return parse_clock(fold(text)).value_or(kUnreadable);
  return role_.kind == Kind::time || role_.kind == Kind::date ? read_time(text) : read_number(text);
}

Value CellReader::read_name(const std::string& text) {
  std::string_view name = without_spreadsheet_marks(text);
  if (role_.domain == Domain::station || role_.domain == Domain::rail_station)
    name = context_.dictionary.station_name(name, "");
  return name.size() > Dictionary::kLongestName ? kUnreadable
                                                : context_.dictionary.local_number(role_.domain, name);
}

Value CellReader::read_choice(const std::string& text) const {
  const auto found = choices_.find(choice_key(text));
  return found != choices_.end() ? found->second : means_missing(text) ? kMissing : otherwise_;
}

Value CellReader::read_time(const std::string& text) {
  const ParsedTime parsed = parse_time(fold(text), context_.spelling.date_order);
  if (parsed.needs_order) {
    stop(fmt::format("'{}' does not show which number is the year. Set {}.date_order to dmy, mdy or ymd",
                     text, context_.layout.setting));
  }
  if (parsed.clock == kNoTime) return kUnreadable;
  note(parsed.clues, text);
  const Value time = to_local_clock(parsed.clock, parsed.offset, fmt::format("'{}'", text));
  return time != kUnreadable && role_.kind == Kind::date ? start_of(day_of(time)) : time;
}

Value CellReader::to_local_clock(Seconds clock, std::optional<Seconds> offset, std::string_view text) {
  if (offset && context_.timezone.known()) {
    clock = context_.timezone.local(clock - *offset);
  } else if (offset == 0) {
    stop(fmt::format(
        "{} is in UTC, and days and hours are counted by the local clock. Set `timezone`, such as "
        "Asia/Shanghai, or UTC to take the times as they are",
        text));
  }
  return in_years(clock) ? clock : kUnreadable;
}

Value CellReader::read_number(std::string_view text) {
  const bool degrees = role_.kind == Kind::latitude || role_.kind == Kind::longitude;
  const Expect expect = degrees                      ? Expect::no_thousands
                        : role_.kind == Kind::number ? Expect::anything
                                                     : Expect::whole;
  std::uint32_t clues = 0;
  const auto number = parse_number(text, expect, context_.spelling.decimal, clues);
  if (!number) return kUnreadable;
  note(clues, text);
  if (degrees && std::abs(*number) > 180) return kUnreadable;
  if (role_.kind == Kind::latitude && std::abs(*number) > 90) {
    stop(
        fmt::format("{} is no latitude. Are latitude and longitude swapped? Name their columns in {}.columns",
                    text, context_.layout.setting));
  }
  if (expect != Expect::whole) return from_number(*number);
  constexpr double kLargest = 1e15;
  const bool fits = *number == std::floor(*number) && *number < kLargest &&
                    *number >= (role_.kind == Kind::count ? 0 : -kLargest);
  return fits ? static_cast<Value>(*number) : kUnreadable;
}

void CellReader::note(std::uint32_t clues, std::string_view text) {
  context_.clues.seen |= clues;
  if ((clues & kEitherDate) != 0) context_.clues.either_date.keep_first({line(), std::string(text)});
  if ((clues & kEitherNumber) != 0) context_.clues.either_number.keep_first({line(), std::string(text)});
}

void CellReader::stop(std::string_view message) const {
  throw InputError(fmt::format("{} line {}: {}", context_.file.name, line(), message));
}

std::string CellReader::complaint() const {
  switch (role_.kind) {
    case Kind::name:
      return fmt::format("is longer than {} bytes", Dictionary::kLongestName);
    case Kind::choice:
      return fmt::format("is none of {} (map it under `values`)", fmt::join(role_.choices, ", "));
    case Kind::time:
    case Kind::date:
      return fmt::format("is not a date or time between {} and {}", kFirstYear, kLastYear);
    case Kind::clock:
      return "is not a time of day";
    case Kind::count:
      return "is not a whole number from 0 up";
    case Kind::integer:
    case Kind::sequence:
      return "is not a whole number";
    case Kind::latitude:
    case Kind::longitude:
      return "is not in degrees";
    default:
      return "is not a number";
  }
}

}  // namespace fareflow::input
