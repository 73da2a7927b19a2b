#include "engine/settings.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "input/parse_number.hpp"
#include "input/parse_time.hpp"
#include "input/spelling.hpp"

namespace fareflow::engine {
namespace {

std::optional<double> read_number(std::string_view text, bool whole) {
  std::uint32_t clues = 0;
  const auto number = parse_number(text, whole ? input::Expect::whole : input::Expect::anything,
                                   input::DecimalMark::unknown, clues);
  return (clues & input::kEitherNumber) != 0 ? std::nullopt : number;
}

constexpr std::pair<std::string_view, double> kUnits[] = {
    {"tib", 0x1p40}, {"gib", 0x1p30}, {"mib", 0x1p20}, {"kib", 0x1p10}, {"tb", 1e12},
    {"gb", 1e9},     {"mb", 1e6},     {"kb", 1e3},     {"t", 0x1p40},   {"g", 0x1p30},
    {"m", 0x1p20},   {"k", 0x1p10},   {"b", 1},        {"", 1}};

std::string show_bytes(std::int64_t bytes) {
  for (const auto& [unit, shift] : {std::pair{"GiB", 30}, {"MiB", 20}, {"KiB", 10}}) {
    if (bytes % (std::int64_t{1} << shift) == 0)
      return bytes == 0 ? "" : fmt::format("{}{}", bytes >> shift, unit);
  }
  return fmt::to_string(bytes);
}

}  // namespace

std::string show_number(double number) { return fmt::to_string(number); }
std::string show_number(float number) { return fmt::to_string(number); }

Setting number_setting(std::string key, std::string about, Bounds bounds, bool whole,
                       std::function<void(double)> set, std::function<std::string()> show) {
  std::string accepts = whole ? "a whole number" : "a number";
  if (bounds.least == kPositive.least) {
    accepts += " above 0";
  } else if (std::isfinite(bounds.least)) {
    accepts += fmt::format(" from {}", bounds.least);
  }
  if (bounds.most < 2e9) accepts += fmt::format(" to {}", bounds.most);
  const auto assign = [bounds, whole, set = std::move(set)](const std::string& text) {
    const auto number = read_number(text, whole);
    const bool fits = number && *number >= bounds.least && *number <= bounds.most &&
                      (!whole || *number == std::floor(*number));
    if (fits) set(*number);
    return fits;
  };
  return {std::move(key), std::move(about), accepts, assign, std::move(show)};
}

Setting setting(std::string key, bool& field, std::string about) {
  const auto assign = [&field](const std::string& text) {
    const std::string word = fold(text);
    field = word == "true" || word == "yes" || word == "on";
    return field || word == "false" || word == "no" || word == "off";
  };
  return {std::move(key), std::move(about), "true or false", assign,
          [&field] { return field ? "true" : "false"; }};
}

Setting setting(std::string key, std::string& field, std::string about) {
  const auto assign = [&field](const std::string& text) {
    field = text;
    return true;
  };
  return {std::move(key), std::move(about), "a text", assign, [&field] { return field; }};
}

Setting setting(std::string key, std::vector<std::string>& field, std::string about) {
  const auto assign = [&field](const std::string& text) {
    field.push_back(text);
    return true;
  };
  return {std::move(key),
          std::move(about),
          "a text or a list",
          assign,
          [&field] { return field.empty() ? "" : fmt::format("[{}]", fmt::join(field, ", ")); },
          [&field] { field.clear(); }};
}

Setting duration(std::string key, Seconds& field, Seconds unit, std::string about, Bounds bounds) {
  const auto scale = static_cast<double>(unit);
  bounds.most = std::min(bounds.most, 1e15 / scale);
  return number_setting(
      std::move(key), std::move(about), bounds, false,
      [&field, scale](double units) { field = std::llround(units * scale); },
      [&field, scale] { return show_number(static_cast<double>(field) / scale); });
}

Setting clock_setting(std::string key, Seconds& field, std::string about) {
  const auto assign = [&field](const std::string& text) {
    field = input::parse_clock(fold(text)).value_or(-1);
    return field >= 0 && field <= kDay;
  };
  const auto show = [&field] { return field % kMinute != 0 ? format_clock(field) : format_minute(field); };
  return {std::move(key), std::move(about), "a time of day, HH:MM", assign, show};
}

Setting date_setting(std::string key, Day& field, std::string about) {
  const auto assign = [&field](const std::string& text) {
    const input::ParsedTime time = input::parse_time(fold(text), {});
    const bool fits = time.clock != kNoTime && (time.clues & input::kEitherDate) == 0;
    if (fits) field = day_of(time.clock);
    return fits;
  };
  return {std::move(key), std::move(about), "a date, YYYY-MM-DD", assign,
          [&field] { return format_date(field); }};
}

Setting dates_setting(std::string key, std::vector<Day>& field, std::string about) {
  const auto assign = [&field](const std::string& text) {
    return date_setting("", field.emplace_back(), "").assign(text);
  };
  const auto show = [&field] {
    std::vector<std::string> dates(field.size());
    std::ranges::transform(field, dates.begin(), format_date);
    return setting("", dates, "").show();
  };
  return {std::move(key), std::move(about),           "a date, YYYY-MM-DD, or a list", assign,
          show,           [&field] { field.clear(); }};
}

Setting bytes_setting(std::string key, std::int64_t& field, std::string about, std::int64_t least) {
  const auto assign = [&field, least](const std::string& text) {
    const std::string size = fold(text);
    const auto* unit =
        std::ranges::find_if(kUnits, [&](const auto& entry) { return size.ends_with(entry.first); });
    const double bytes =
        read_number(trim(size.substr(0, size.size() - unit->first.size())), false).value_or(-1) *
        unit->second;
    const bool fits = bytes >= static_cast<double>(least) && bytes < 0x1p60;
    if (fits) field = static_cast<std::int64_t>(bytes);
    return fits;
  };
  return {std::move(key), std::move(about), "a size such as 2GiB, of at least " + show_bytes(least), assign,
          [&field] { return show_bytes(field); }};
}

Setting path_setting(std::string key, std::string& field, std::string about) {
  Setting path = setting(std::move(key), field, std::move(about));
  path.accepts = "a path";
  path.is_path = true;
  return path;
}

Setting word_setting(std::string key, std::vector<std::string> words, std::string about,
                     std::function<void(int)> set, std::function<int()> get) {
  const auto assign = [words, set = std::move(set)](const std::string& text) {
    const auto found = std::ranges::find(words, fold(text));
    if (found != words.end()) set(static_cast<int>(found - words.begin()));
    return found != words.end();
  };
  std::string accepts = fmt::format("one of {}", fmt::join(words, ", "));
  return {std::move(key), std::move(about), std::move(accepts), assign,
          [words = std::move(words), get = std::move(get)] { return words[get()]; }};
}

}  // namespace fareflow::engine
