#pragma once

#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/time.hpp"

namespace fareflow::engine {

/// A key of the job file, bound to the field that it sets. The field's first value is the default.
struct Setting {
  /// Within the stage's own section, unless it has a dot: `residence.model` belongs to the section
  /// `residence`.
  std::string key;
  std::string about;
  std::string accepts;  ///< such as "a number from 0 to 1"
  /// Called for the value, or for each item of a list. False if the text is not what it accepts.
  std::function<bool(const std::string&)> assign;
  std::function<std::string()> show;
  std::function<void()> clear_list;  ///< set only for a list
  bool is_path = false;              ///< relative to the job file; the file's content counts as its value
};

struct Bounds {
  double least = 0;
  double most = std::numeric_limits<double>::infinity();
};
inline constexpr Bounds kShare{0, 1};
inline constexpr Bounds kFromOne{1};
inline constexpr Bounds kPositive{1e-9};
inline constexpr Bounds kAnySign{-std::numeric_limits<double>::infinity()};

Setting number_setting(std::string key, std::string about, Bounds bounds, bool whole,
                       std::function<void(double)> set, std::function<std::string()> show);
std::string show_number(double number);
std::string show_number(float number);

template <class Number>
  requires std::is_arithmetic_v<Number>
Setting setting(std::string key, Number& field, std::string about, Bounds bounds = {}) {
  if (std::is_integral_v<Number>)
    bounds.most =
        std::min<double>(bounds.most, sizeof(Number) < 8 ? std::numeric_limits<Number>::max() : 0x1p53);
  using Shown = std::conditional_t<std::is_same_v<Number, float>, float, double>;
  return number_setting(
      std::move(key), std::move(about), bounds, std::is_integral_v<Number>,
      [&field](double value) { field = static_cast<Number>(value); },
      [&field] { return show_number(static_cast<Shown>(field)); });
}

Setting setting(std::string key, bool& field, std::string about);
Setting setting(std::string key, std::string& field, std::string about);
Setting setting(std::string key, std::vector<std::string>& field, std::string about);

/// The user writes a number of `unit`s, such as kHour, and the key names the unit.
Setting duration(std::string key, Seconds& field, Seconds unit, std::string about, Bounds bounds = {});
/// `HH:MM`.
Setting clock_setting(std::string key, Seconds& field, std::string about);
/// `YYYY-MM-DD`.
Setting date_setting(std::string key, Day& field, std::string about);
Setting dates_setting(std::string key, std::vector<Day>& field, std::string about);
/// A size with its unit, such as `512MiB`. A plain number is bytes.
Setting bytes_setting(std::string key, std::int64_t& field, std::string about, std::int64_t least);
/// A file, or the folder of an earlier run's results. Empty unless set.
Setting path_setting(std::string key, std::string& field, std::string about);

Setting word_setting(std::string key, std::vector<std::string> words, std::string about,
                     std::function<void(int)> set, std::function<int()> get);

/// `words` are in the order of the enum.
template <class Enum>
Setting choice_setting(std::string key, Enum& field, std::vector<std::string> words, std::string about) {
  return word_setting(
      std::move(key), std::move(words), std::move(about),
      [&field](int place) { field = static_cast<Enum>(place); },
      [&field] { return static_cast<int>(field); });
}

}  // namespace fareflow::engine
