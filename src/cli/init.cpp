#include "cli/init.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/init_guess.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "input/formats/identify.hpp"
#include "input/formats/osm.hpp"

namespace fareflow::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kPreviewRows = 5000;

/// As YAML reads it back.
std::string scalar(const std::string& text) {
  const bool plain = !text.empty() &&
                     text.find_first_of(":#,[]{}&*!|>'\"%@`?~\\\t\r\n") == std::string::npos &&
                     trim(text) == text && !text.starts_with('-') && fold(text) != "null";
  return plain ? text : fmt::format("{:?}", text);
}

std::string one_or_list(std::vector<std::string> texts) {
  std::ranges::transform(texts, texts.begin(), scalar);
  return texts.size() == 1 ? texts[0] : fmt::format("[{}]", fmt::join(texts, ", "));
}

/// Files that are read with the same settings.
struct InputBlock {
  std::string input;
  std::vector<std::string> lines;
  std::vector<std::string> paths;
};

/// Writes the settings for one table. A line that the user must or should look at says EDIT or GUESS.
class BlockWriter {
 public:
  BlockWriter(const TableProfile& table, Guess guess) : table_(table), guess_(std::move(guess)) {}

  std::vector<std::string> write() {
    if (table_.header.empty()) lines_.emplace_back("header: false");
    if (guess_.shape == input::Shape::tides)
      lines_.emplace_back("# TIDES fare_transactions, whose columns are known");
    if (guess_.shape == input::Shape::matrix)
      lines_.emplace_back("# a wide matrix, with a column for each destination");
    const std::string when = boardings_name_routes(table_, guess_) ? route_of_boardings() : "";
    write_columns();
    if (!when.empty()) lines_.push_back(when);
    write_values();
    write_spellings();
    return lines_;
  }

 private:
  std::string names_of(const std::vector<int>& columns) const {
    std::vector<std::string> names;
    names.reserve(columns.size());
    for (const int column : columns) names.push_back(table_.columns[column].name);
    return names.empty() ? "null" : one_or_list(names);
  }

  std::string route_of_boardings() {
    std::string vehicle;
    if (const auto role = guess_.roles.extract("vehicle"))
      vehicle = ", vehicle: " + names_of(role.mapped().columns);
    return fmt::format(
        "when: {{board: {{line: {}, station: null{}}}}}  # GUESS: in a bus's row, the station is its route",
        names_of(guess_.roles["station"].columns), vehicle);
  }

  void write_columns() {
    std::vector<bool> used(table_.columns.size());
    if (!guess_.roles.empty()) lines_.emplace_back("columns:");
    for (const input::Role& role : guess_.schema->roles) {
      const auto found = guess_.roles.find(role.name);
      if (found == guess_.roles.end()) continue;
      const auto& [columns, certain] = found->second;
      for (const int column : columns) used[column] = true;
      lines_.push_back(fmt::format("  {}: {}{}", role.name, names_of(columns),
                                   columns.empty() ? "  # its column's values do not fit"
                                   : certain       ? ""
                                                   : "  # GUESS"));
    }
    for (const std::string& role : guess_.missing) {
      const char* example = role == "action" ? "board" : role == "date" ? "2019-01-05" : "VALUE";
      lines_.push_back(fmt::format(
          "# constants: {{{0}: {1}}}  # EDIT: no column for {0} was found. Give it here, or name its column",
          role, example));
    }
    std::vector<std::string> unused;
    for (std::size_t column = 0; column < used.size(); ++column) {
      if (!used[column]) unused.push_back(scalar(table_.columns[column].name));
    }
    if (!unused.empty() && !guess_.roles.empty())
      lines_.push_back(fmt::format("# other columns: {}", fmt::join(unused, ", ")));
  }

  void write_values() {
    if (!guess_.free_fare.empty()) {
      lines_.push_back(fmt::format(
          "values: {{action: {{entry: [\"{}\"], exit: otherwise}}}}  # GUESS: only an exit is charged",
          guess_.free_fare));
      return;
    }
    for (const input::Role& role : guess_.schema->roles) {
      if (role.kind != input::Kind::choice || role.need == input::Need::nothing ||
          !guess_.roles.contains(role.name))
        continue;
      std::vector<std::string> unknown =
          unknown_words(role, table_.columns[guess_.roles[role.name].columns[0]]);
      if (unknown.empty()) continue;
      unknown.resize(std::min<std::size_t>(unknown.size(), 20));
      lines_.push_back(fmt::format("values: {{{}: {{{}: []}}}}  # EDIT: put each of these in its list: {}",
                                   role.name, fmt::join(role.choices, ": [], "), one_or_list(unknown)));
    }
  }

  void write_spellings() {
    const bool all_count = guess_.shape != input::Shape::plain;
    ColumnProfile all;
    for (int place = 0; place < std::ssize(table_.columns); ++place) {
      const auto holds = [&](const auto& role) { return std::ranges::count(role.second.columns, place) > 0; };
      const ColumnProfile& column = table_.columns[place];
      if (column.content != Content::time && column.content != Content::date) continue;
      if (!all_count && std::ranges::none_of(guess_.roles, holds)) continue;
      all.clues |= column.clues;
      all.needs_date_order |= column.needs_date_order;
      all.in_utc |= column.in_utc;
    }
    if (all.needs_date_order ||
        (all.clues & (input::kEitherDate | input::kDayFirst | input::kMonthFirst)) == input::kEitherDate)
      lines_.emplace_back("# date_order: dmy  # EDIT: dmy, mdy or ymd, which the first rows do not show");
    if (all.in_utc)
      lines_.emplace_back(
          "# timezone: Asia/Shanghai  # EDIT: the times are in UTC, so name the local clock's zone");
  }

  const TableProfile& table_;
  Guess guess_;
  std::vector<std::string> lines_;
};

class Drafter {
 public:
  explicit Drafter(const InitOptions& options) : layout_{.encoding = options.encoding, .sheets = {"*"}} {}

  void add(const std::string& path) {
    // Whole paths, since they are taken from wherever the job file comes to lie.
    const std::string whole = fs::absolute(path).lexically_normal();
    std::error_code absent;
    if (fs::exists(fs::path(path) / "stop_times.txt", absent))
      return add_block({"gtfs", encoding_line()}, whole);
    if (!fs::is_regular_file(path, absent))
      throw InputError(path + " is no file. Name the exports themselves, as in data/*.csv");
    const input::InputFile file{path, path, static_cast<std::int64_t>(fs::file_size(path))};
    if (input::holds_feed(file)) return add_block({"gtfs", encoding_line()}, whole);

    const std::vector<input::InputFile> tables = tables_in(file, input::any_table(), layout_);
    if (tables.front().format == input::Format::osm) return add_block({"roads", {}}, whole);
    std::vector<std::optional<InputBlock>> blocks;
    blocks.reserve(tables.size());
    for (const input::InputFile& table : tables) blocks.push_back(describe(table));
    const bool alike = std::ranges::all_of(blocks, [&](const auto& block) {
      return block && blocks[0] && block->input == blocks[0]->input && block->lines == blocks[0]->lines;
    });
    for (std::size_t place = 0; place < tables.size(); ++place) {
      if (!blocks[place]) continue;
      const input::InputFile& table = tables[place];
      const std::size_t sheet = table.name.ends_with(']') ? table.name.rfind('[') : std::string::npos;
      std::vector<std::string>& lines = blocks[place]->lines;
      if (sheet != std::string::npos && sheet >= path.size())
        lines.insert(lines.begin(),
                     "sheet: " + scalar(table.name.substr(sheet + 1, table.name.size() - sheet - 2)));
      if (table.member >= 0 && !alike)
        lines.insert(lines.begin(),
                     "members: " + scalar(table.name.substr(0, sheet).substr(path.size() + 1)));
      add_block(*blocks[place], whole);
    }
  }

  DraftJob finish() {
    if (blocks_.empty())
      throw InputError(
          fmt::format("{}. docs/input.md shows how to write the job", fmt::join(job_.advice, "; ")));
    std::string& yaml = job_.yaml =
        "# Try it with `fareflow check`, which shows how each column is read. `fareflow reference` lists all "
        "settings.\noutput: results\n";
    std::vector<std::string> calendars;
    for (const InputBlock& block : blocks_) {
      if (block.input == "calendar") std::ranges::copy(block.paths, std::back_inserter(calendars));
    }
    yaml += calendars.empty()
                ? "# calendar: CN  # or a file of holidays; without any, only weekends are days off\n"
                : "calendar: " + one_or_list(calendars) + "\n";
    yaml += "inputs:\n";
    for (const input::InputSchema& schema : input::input_schemas()) {
      const auto blocks = std::ranges::count(blocks_, schema.name, &InputBlock::input);
      if (blocks == 0 || schema.name == "calendar") continue;
      yaml += "  " + schema.name + ":\n";
      for (const InputBlock& block : blocks_) {
        if (block.input == schema.name) write(block, blocks > 1);
      }
    }
    if (yaml.find("# GUESS") != std::string::npos) job_.advice.emplace_back("confirm the lines marked GUESS");
    if (yaml.find("# EDIT") == std::string::npos) {
      job_.advice.emplace_back(
          calendars.empty()
              ? "the job runs as it is. One edit is worth making: set `calendar`, so that holidays are known"
              : "the job runs as it is");
    }
    return job_;
  }

 private:
  std::vector<std::string> encoding_line() const {
    return layout_.encoding == "utf-8" ? std::vector<std::string>()
                                       : std::vector{"encoding: " + scalar(layout_.encoding)};
  }

  std::optional<InputBlock> describe(const input::InputFile& file) {
    const TableProfile table = profile(read_preview(file, layout_, kPreviewRows));
    const std::optional<Guess> guess = guess_input(table, std::string(input::base_name(file.name)));
    if (!guess) {
      job_.advice.push_back(file.name + " looks like none of the inputs, and is left out");
      return std::nullopt;
    }
    InputBlock block{guess->schema->name, encoding_line()};
    std::ranges::move(BlockWriter(table, *guess).write(), std::back_inserter(block.lines));
    return block;
  }

  void add_block(const InputBlock& added, const std::string& path) {
    auto block = std::ranges::find_if(blocks_, [&](const InputBlock& other) {
      return other.input == added.input && other.lines == added.lines;
    });
    if (block == blocks_.end()) block = blocks_.insert(block, added);
    if (std::ranges::count(block->paths, path) == 0) block->paths.push_back(path);
  }

  void write(const InputBlock& block, bool in_list) {
    const std::string indent(in_list ? 6 : 4, ' ');
    job_.yaml += fmt::format("    {}path:", in_list ? "- " : "");
    for (const std::string& path : block.paths)
      job_.yaml += (block.paths.size() > 1 ? "\n" + indent + "  - " : " ") + scalar(path);
    job_.yaml += "\n";
    for (const std::string& line : block.lines) {
      job_.yaml += indent + line + "\n";
      if (const std::size_t edit = line.find("# EDIT: "); edit != std::string::npos)
        job_.advice.push_back(
            fmt::format("edit line {}: {}", std::ranges::count(job_.yaml, '\n'), line.substr(edit + 8)));
    }
  }

  input::Layout layout_;
  std::vector<InputBlock> blocks_;
  DraftJob job_;
};

}  // namespace

DraftJob draft_job(const InitOptions& options) {
  Drafter drafter(options);
  for (const std::string& path : options.files) drafter.add(path);
  return drafter.finish();
}

}  // namespace fareflow::cli
