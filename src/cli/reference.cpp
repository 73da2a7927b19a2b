#include "cli/reference.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/plan.hpp"
#include "engine/report.hpp"
#include "input/schema.hpp"
#include "stages/list.hpp"

namespace fareflow::cli {
namespace {

std::string in_cell(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped.append(c == '|' ? "\\" : "").push_back(c);
  return escaped;
}

/// Empty for what stands for no value, and a long fraction in short.
std::string show_default(const engine::Setting& setting) {
  std::string text = setting.show();
  if (text == "nan" || text == format_date(0)) return "";
  return text.starts_with("0.") && text.size() > 10 ? fmt::format("{:.3g}", std::stod(text)) : text;
}

std::string describe(const std::vector<engine::Setting>& settings) {
  if (settings.empty()) return "";
  std::string text = "| key | default | accepts | meaning |\n|---|---|---|---|\n";
  for (const engine::Setting& setting : settings) {
    text += fmt::format("| `{}` | {} | {} | {} |\n", setting.key, show_default(setting), setting.accepts,
                        in_cell(setting.about));
  }
  return text + "\n";
}

std::string describe(const input::InputSchema& schema) {
  if (schema.name == "gtfs")
    return "| `gtfs` | a feed's zip or folder, for `network`, `transfers` and `bus_stops` | |\n";
  std::vector<std::string> roles[2];
  for (const input::Role& role : schema.roles) {
    if (role.kind == input::Kind::rest) continue;
    roles[role.need == input::Need::nothing ? 1 : 0].push_back(
        role.name + (role.choices.empty() ? "" : fmt::format(" ({})", fmt::join(role.choices, ", "))));
  }
  return fmt::format("| `{}` | {} | {} |\n", schema.name, fmt::join(roles[0], ", "),
                     fmt::join(roles[1], ", "));
}

std::string describe(const char* verb, const std::vector<engine::Need>& needs) {
  constexpr const char* kKinds[] = {"input", "stage", "setting"};
  std::vector<std::string> all;
  for (const engine::Need& need : needs) {
    std::vector<std::string> any;
    any.reserve(need.any_of.size());
    for (const engine::Source& source : need.any_of)
      any.push_back(fmt::format("{} `{}`", kKinds[source.kind], source.name));
    std::string text = any.size() > 6 ? "any input" : fmt::to_string(fmt::join(any, " or "));
    if (std::ranges::count(all, text) == 0) all.push_back(std::move(text));
  }
  return all.empty() ? "" : fmt::format(" {} {}.", verb, fmt::join(all, ", "));
}

std::string describe(const store::TableSchema& table) {
  std::string text =
      fmt::format("Table `{}`. {}\n\n| column | holds |\n|---|---|\n", table.name, table.about);
  for (const store::ColumnSchema& column : table.columns) {
    const std::string words = fmt::to_string(fmt::join(column.names, ", "));
    text += fmt::format("| `{}` | {}{}{} |\n", column.name, in_cell(column.about),
                        column.about.empty() || words.empty() ? "" : ": ", words);
  }
  return text + "\n";
}

}  // namespace

std::string reference() {
  engine::Job job;
  engine::ReportSettings report;
  input::Layout layout;
  std::string text =
      "# Reference\n\n`fareflow reference` prints this page from the program's own declarations.\n\n## The "
      "job\n\n" +
      describe(job_settings(job)) + "The [report](report.md) takes:\n\n" + describe(report_settings(report)) +
      "## Inputs\n\n| input | required roles | optional roles |\n|---|---|---|\n";
  for (const input::InputSchema& schema : input::input_schemas()) text += describe(schema);
  text +=
      "\nBeside `path`, `columns`, `values`, `when` and `constants` ([input.md](input.md)), an input's block "
      "takes:\n\n" +
      describe(engine::layout_settings(layout)) + "## Stages\n\n";

  const engine::Plan plan(stages::all_stages());
  for (const engine::Step& step : plan.steps) {
    const engine::Declaration& stage = step.declaration;
    text += fmt::format("### {}\n\n{}{}{}\n\n{}", stage.name, stage.about, describe("Needs", stage.needs),
                        describe("Uses", stage.uses), describe(stage.settings));
    for (const store::TableSchema& table : stage.tables) {
      if (!table.name.starts_with('.')) text += describe(table);
    }
  }
  text.pop_back();
  return text;
}

}  // namespace fareflow::cli
