#include "cli/completion.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <ranges>
#include <utility>

#include "engine/job_keys.hpp"
#include "engine/plan.hpp"
#include "stages/list.hpp"
#include "store/results.hpp"

namespace fareflow::cli {
namespace {

using Offers = std::map<std::string, std::string>;       ///< words and their descriptions
using Positionals = std::map<std::string, std::string>;  ///< by their names

/// Without quotes, and with the words that bash cut at `=` and `:` joined again.
std::vector<std::string> as_arguments(std::span<const std::string> typed) {
  std::vector<std::string> words;
  bool joins = false;
  for (std::string word : typed) {
    const bool is_cut = !word.empty() && word.find_first_not_of("=:") == std::string::npos;
    const char* home = std::getenv("HOME");
    if (word.starts_with("~/") && home != nullptr) word.replace(0, 1, home);
    std::erase_if(word, [](char c) { return c == '\\' || c == '"' || c == '\''; });
    if (words.empty() || !(is_cut || (joins && !word.empty()))) words.emplace_back();
    words.back() += word;
    joins = is_cut;
  }
  return words;
}

Offers stored_offers(const Positionals& given, bool columns) {
  Offers offers;
  try {
    const store::Results results(given.at("RESULTS"));
    for (const store::StageEntry& stage : results.manifest().stages) {
      for (const store::TableEntry& table : stage.tables) {
        if (!columns) offers[table.schema.name] = table.schema.about;
        if (!columns || table.schema.name != given.at("TABLE")) continue;
        for (const store::ColumnSchema& column : table.schema.columns) offers[column.name] = column.about;
      }
    }
  } catch (const std::exception&) {
    return {};  // the line is not whole yet
  }
  return offers;
}

Offers offers_for(const ArgumentSummary& argument, const Positionals& given) {
  const std::string& value = argument.value;
  Offers offers;
  if (argument.name == "TABLE" || value.starts_with("COLUMN")) {
    const char* sign = value.starts_with("COLUMN=") ? "=" : "";
    for (const auto& [name, about] : stored_offers(given, argument.name != "TABLE"))
      offers[name + sign] = about;
  } else if (value.starts_with("STAGE")) {
    const engine::Plan plan(stages::all_stages());
    for (const engine::Step& step : plan.steps) offers[step.name()] = step.declaration.about;
  } else if (value.starts_with("KEY=")) {
    for (const auto& [key, usual] : engine::default_keys(stages::all_stages())) offers[key + "="] = usual;
  } else if (const auto open = value.find('{'); open != std::string::npos) {
    for (const auto choice : value.substr(open + 1, value.find('}') - open - 1) | std::views::split(','))
      offers[{choice.begin(), choice.end()}];
  }
  return offers;
}

/// The argument that the word after these would give a value to.
const ArgumentSummary* next_argument(const CommandSummary& command, std::span<const std::string> words,
                                     Positionals& given) {
  const auto& all = command.arguments;
  const auto is_open = [&](const ArgumentSummary& each) {
    return each.name[0] != '-' && !given.contains(each.name);
  };
  auto option = all.end();
  for (const std::string& word : words) {
    if (std::exchange(option, all.end()) != all.end()) continue;
    if (word.starts_with('-')) {
      option = std::ranges::find_if(
          all, [&](const auto& each) { return each.name == word && !each.value.empty(); });
    } else if (const auto positional = std::ranges::find_if(all, is_open); positional != all.end()) {
      given[positional->name] = word;
    }
  }
  if (option == all.end()) option = std::ranges::find_if(all, is_open);
  return option == all.end() ? nullptr : &*option;
}

}  // namespace

std::string completion_script(const std::string& shell) {
  constexpr const char* kBash =
#include "fareflow.bash.inc"
      ;
  constexpr const char* kZsh =
#include "fareflow.zsh.inc"
      ;
  return shell == "zsh" ? kZsh : kBash;
}

std::string complete(std::span<const CommandSummary> commands, std::span<const std::string> typed) {
  const std::vector<std::string> words = as_arguments(typed);
  if (words.empty()) return "";
  const std::string& last = words.back();
  const auto command = std::ranges::find(commands, words.size() == 1 ? "" : words[0], &CommandSummary::name);
  if (command == commands.end()) return "";

  Offers offers;
  std::string earlier_items;  // of a list
  Positionals given;
  if (last.starts_with('-')) {
    for (const ArgumentSummary& argument : command->arguments) offers[argument.name] = argument.about;
  } else if (words.size() == 1) {
    for (const CommandSummary& each : commands) offers[each.name] = each.about;
    offers.erase("");
  } else if (const auto* argument = next_argument(*command, {words.begin() + 1, words.end() - 1}, given)) {
    offers = offers_for(*argument, given);
    if (argument->value.find(",...") != std::string::npos)
      earlier_items = last.substr(0, last.rfind(',') + 1);
  }
  std::string lines;
  for (const auto& [word, about] : offers) {
    if ((earlier_items + word).starts_with(last) && !last.ends_with('='))
      lines += earlier_items + word + "\t" + about + "\n";
  }
  return lines;
}

}  // namespace fareflow::cli
