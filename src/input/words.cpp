#include "input/words.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace fareflow::input {
namespace {

constexpr std::string_view kTotals[] = {"total",  "totals", "grand total", "subtotal", "totale", "summe",
                                        "gesamt", "合计",   "总计",        "小计",     "共计"};

const std::map<std::string_view, std::vector<std::string_view>> kSynonyms{
    {"entry", {"enter", "in", "tap in", "进站", "入站", "地铁入站", "地铁进站"}},
    {"exit", {"out", "tap out", "出站", "地铁出站"}},
    {"board", {"boarding", "上车", "巴士", "公交"}},
    {"alight", {"alighting", "下车"}},
    {"metro", {"subway", "地铁"}},
    {"bus", {"公交", "巴士"}},
    {"adult", {"成人", "成人票"}},
    {"student", {"学生", "学生票"}},
    {"child", {"儿童", "儿童票"}},
    {"valid", {"有效"}},
    {"refunded", {"refund", "退票"}},
    {"single", {"单程票"}},
    {"stored", {"储值卡"}},
    {"yes", {"true", "1", "y", "是"}},
    {"no", {"false", "0", "n", "否"}}};

}  // namespace

bool means_missing(std::string_view text) {
  constexpr std::string_view kWords[] = {"",     "-",    "--",   "–",    "—",    "NA",   "N/A",  "n/a",
                                         "N.A.", "n.a.", "#N/A", "<NA>", "NULL", "null", "Null", "(null)",
                                         "None", "NaN",  "nan",  "NAN",  "NaT",  "\\N"};
  return text.size() <= 6 && std::ranges::find(kWords, text) != std::end(kWords);
}

bool is_spreadsheet_error(std::string_view text) {
  constexpr std::string_view kErrors[] = {"#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"};
  return text.starts_with('#') && (text.starts_with("###") || std::ranges::count(kErrors, text) > 0);
}

bool names_a_total(std::string_view text) {
  if (text.ends_with(':')) text.remove_suffix(1);
  // It is asked of every row of a list of passengers, whose ids have digits.
  if (std::ranges::any_of(text, [](char c) { return c >= '0' && c <= '9'; })) return false;
  return std::ranges::count(kTotals, fold(text)) > 0;
}

bool begins_a_total(std::string_view text) {
  const std::string folded = fold(text);
  const auto begins_with = [&](std::string_view word) {
    return folded.starts_with(word) && (folded.size() == word.size() || !is_ascii(word) ||
                                        folded[word.size()] == ' ' || folded[word.size()] == ':');
  };
  return std::ranges::any_of(kTotals, begins_with) || begins_with("sum") ||
         (folded.starts_with('(') && folded.find(" row") != std::string::npos);
}

std::string header_key(std::string_view name) {
  std::string key = fold(name);
  std::erase_if(key, [](char c) { return std::string_view(" _-.:*#\"\t\r\n").find(c) != std::string::npos; });
  return key;
}

std::string choice_key(std::string_view text) {
  std::string key = fold(text);
  const std::size_t mark = key.find_last_not_of('0');
  if (mark != std::string::npos && mark > 0 && (key[mark] == '.' || key[mark] == ',') &&
      key.find_first_not_of("-0123456789") == mark) {
    key.resize(mark);
  }
  if (key.size() > 1 && key.ends_with('.')) key.pop_back();  // a word typed as a sentence
  return key;
}

std::map<std::string, int> choice_words(const Role& role) {
  std::map<std::string, int> words;
  for (int choice = 0; choice < std::ssize(role.choices); ++choice) {
    words.emplace(role.choices[choice], choice);
    const auto others = kSynonyms.find(role.choices[choice]);
    if (others == kSynonyms.end()) continue;
    for (const std::string_view word : others->second) words.emplace(word, choice);
  }
  return words;
}

}  // namespace fareflow::input
