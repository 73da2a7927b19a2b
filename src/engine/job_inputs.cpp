#include <algorithm>
#include <filesystem>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/job_file.hpp"
#include "input/formats/identify.hpp"
#include "input/gtfs/feeds.hpp"
#include "input/schema.hpp"

namespace fareflow::engine {
namespace {

using Entry = JobFile::Entry;

/// Reads the blocks of one input.
class LayoutReader {
 public:
  LayoutReader(const JobFile& file, const input::InputSchema& schema, const Job& job)
      : file_(file), schema_(schema), job_(job) {
    for (const input::Role& role : schema.roles) {
      if (role.kind != input::Kind::rest) roles_.push_back(role.name);
      if (role.kind == input::Kind::choice) choice_roles_.push_back(role.name);
    }
  }

  input::Layout read(const Entry& block) {
    input::Layout layout = read_keys(block);
    for (const input::InputFile& file : std::exchange(layout.files, {}))
      std::ranges::move(tables_in(file, schema_, layout), std::back_inserter(layout.files));
    return layout;
  }

 private:
  input::Layout read_keys(const Entry& block) {
    input::Layout layout{.setting = block.key, .timezone = job_.timezone, .overlap = job_.held_records};
    if (const auto held = job_.held.by_kind.find(HeldRecords::kind_of(schema_));
        held != job_.held.by_kind.end())
      layout.held = std::make_shared<const RecordsByDate>(held->second);
    if (!block.node.IsMap()) {
      add_files(block, layout);
      return layout;
    }
    const std::vector<Setting> settings = layout_settings(layout);
    std::vector<std::string> known{"path", "columns", "values", "constants"};
    if (schema_.find("action") >= 0) known.emplace_back("when");
    for (const Setting& setting : settings) known.push_back(setting.key);
    if (is_feed()) known = {"path", "encoding", "coordinates"};

    for (const Entry& entry : file_.entries(block, known)) {
      if (entry.leaf == "path") {
        add_files(entry, layout);
      } else if (entry.leaf == "columns") {
        layout.columns = read_columns(entry);
      } else if (entry.leaf == "values") {
        read_values(entry, layout);
      } else if (entry.leaf == "constants") {
        for (const Entry& role : file_.entries(entry, roles_))
          layout.constants[role.leaf] = file_.scalar(role);
      } else if (entry.leaf == "when") {
        for (const Entry& action : file_.entries(entry, choices_of("action")))
          layout.when[action.leaf] = read_columns(action);
      } else {
        file_.assign(entry, *std::ranges::find(settings, entry.leaf, &Setting::key));
      }
    }
    if (!block.node["path"]) file_.fail(block, block.key + " has no `path`");
    return layout;
  }

  const std::vector<std::string>& choices_of(const std::string& role) const {
    return schema_.roles[schema_.find(role)].choices;
  }

  bool is_feed() const { return schema_.name == "gtfs"; }

  /// A file that two patterns both match is read once.
  void add_files(const Entry& entry, input::Layout& layout) const {
    const std::vector<std::string> patterns = file_.scalars(entry);
    if (patterns.empty()) file_.fail(entry, entry.key + " names no file");
    std::set<std::string> seen;
    for (const std::string& pattern : patterns) {
      for (input::InputFile& file : file_.find_files(entry, pattern, is_feed())) {
        if (is_feed() && file.name.ends_with(".txt") && !input::gtfs::is_table(file.name)) continue;
        if (seen.insert(std::filesystem::canonical(file.path)).second)
          layout.files.push_back(std::move(file));
      }
    }
    if (layout.files.empty()) file_.fail(entry, entry.key + " names no GTFS feed");
  }

  input::ColumnMap read_columns(const Entry& map) const {
    input::ColumnMap columns;
    for (const Entry& role : file_.entries(map, roles_)) columns[role.leaf] = file_.scalars(role);
    return columns;
  }

  void read_values(const Entry& map, input::Layout& layout) const {
    if (choice_roles_.empty()) file_.fail(map, schema_.name + " has no role that takes `values`");
    for (const Entry& role : file_.entries(map, choice_roles_)) {
      std::set<std::string> seen;
      for (const Entry& choice : file_.entries(role, choices_of(role.leaf))) {
        for (const std::string& text : layout.values[role.leaf][choice.leaf] = file_.scalars(choice)) {
          if (!seen.insert(fold(text)).second)
            file_.fail(choice, fmt::format("{} gives '{}' two meanings", role.key, text));
        }
      }
    }
  }

  const JobFile& file_;
  const input::InputSchema& schema_;
  const Job& job_;
  std::vector<std::string> roles_;
  std::vector<std::string> choice_roles_;
};

/// The feeds give those of their inputs that the job does not.
void add_feed_inputs(Job& job) {
  std::vector<input::Layout>& layouts = job.inputs.at("gtfs");
  const auto feeds = std::make_shared<input::gtfs::Feeds>(layouts);
  layouts.front().feeds = feeds;
  for (const std::string& name : feeds->inputs()) {
    const input::InputFile made{.path = layouts.front().files.front().path,
                                .name = name + " from gtfs",
                                .format = input::Format::gtfs};
    job.inputs.try_emplace(name, 1, input::Layout{.setting = "inputs.gtfs", .files = {made}, .feeds = feeds});
  }
}

}  // namespace

std::vector<Setting> layout_settings(input::Layout& layout) {
  const auto set_delimiter = [&layout](const std::string& text) {
    layout.delimiter = text == "tab" || text == "\\t" ? '\t' : text[0];
    return (text.size() == 1 || layout.delimiter == '\t') &&
           text.find_first_of("\"\r\n") == std::string::npos;
  };
  return {
      setting("encoding", layout.encoding, "Any that iconv knows. A byte-order mark overrides it."),
      {"delimiter", "Unless set, whichever of comma, semicolon, tab and bar fits the header.",
       "one character, or tab", set_delimiter, [] { return ""; }},
      setting("header", layout.header, "Whether the files name their columns."),
      setting("sheet", layout.sheets,
              "Of a workbook: names, patterns or places from 1. Unless set, the one that fits."),
      setting("members", layout.members,
              "Of a zip: names or patterns. Unless set, all but notes and hidden files."),
      setting("matrix", layout.matrix,
              "A wide matrix of `od_counts`. Needed only if its rows and columns name different stations."),
      choice_setting("date_order", layout.date_order, {"auto", "dmy", "mdy", "ymd"},
                     "Needed only where the dates do not show it."),
      choice_setting("decimal", layout.decimal, {"auto", "point", "comma"},
                     "Needed only where the numbers do not show it."),
      choice_setting("coordinates", layout.coordinates, {"wgs84", "gcj02", "bd09"},
                     "The system of `lat` and `lon`."),
      setting("timezone", layout.timezone, "Overrides the job's `timezone`."),
  };
}

void read_inputs(const JobFile& file, const Entry& section, Job& job) {
  std::vector<std::string> known;
  for (const input::InputSchema& schema : input::input_schemas()) {
    if (schema.name != "calendar") known.push_back(schema.name);
  }
  for (const Entry& entry : file.entries(section, known)) {
    if (entry.node.IsNull()) continue;
    LayoutReader reader(file, input::input_schema(entry.leaf), job);
    const auto is_block = [](const YAML::Node& item) { return item.IsMap(); };
    if (entry.node.IsSequence() && std::any_of(entry.node.begin(), entry.node.end(), is_block)) {
      for (const YAML::Node& block : entry.node)
        job.inputs[entry.leaf].push_back(reader.read({entry.key, block, block.Mark().line + 1}));
    } else {
      job.inputs[entry.leaf].push_back(reader.read(entry));
    }
  }
  if (job.inputs.contains("gtfs")) add_feed_inputs(job);
}

}  // namespace fareflow::engine
