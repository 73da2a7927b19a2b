#include "engine/lacks.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fareflow::engine {

std::string Lacks::spell() const {
  std::string text;
  for (const List& list : lists_)
    text += fmt::format("{}{}", text.empty() ? "" : "; and ", fmt::join(list, " or "));
  return text;
}

void Lacks::add(const Lacks& more) {
  for (const List& list : more.lists_) add_list(list);
}

Lacks Lacks::either(const Lacks& one, const Lacks& other) {
  Lacks lacks;
  for (const List& first : one.lists_) {
    for (const List& second : other.lists_) {
      List both = first;
      std::ranges::copy_if(second, std::back_inserter(both),
                           [&](const std::string& thing) { return std::ranges::count(first, thing) == 0; });
      lacks.add_list(both);
    }
  }
  return lacks;
}

void Lacks::add_list(const List& list) {
  const auto within = [](const List& part, const List& whole) {
    return std::ranges::all_of(
        part, [&](const std::string& thing) { return std::ranges::count(whole, thing) > 0; });
  };
  if (std::ranges::any_of(lists_, [&](const List& known) { return within(known, list); })) return;
  std::erase_if(lists_, [&](const List& known) { return within(list, known); });
  lists_.push_back(list);
}

}  // namespace fareflow::engine
