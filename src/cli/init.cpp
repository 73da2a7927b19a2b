#include "cli/init.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/init_block.hpp"
#include "core/error.hpp"
#include "input/formats/identify.hpp"
#include "input/formats/osm.hpp"

namespace fareflow::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kPreviewRows = 5000;

/// Files that are read with the same settings.
struct InputBlock {
  std::string input;
  std::vector<std::string> lines;
  std::vector<std::string> paths;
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
    std::ranges::move(block_lines(table, *guess), std::back_inserter(block.lines));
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
