#include <cstdlib>
#include <filesystem>
#include <functional>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "cli/check.hpp"
#include "cli/completion.hpp"
#include "cli/demo.hpp"
#include "cli/generate.hpp"
#include "cli/init.hpp"
#include "cli/reference.hpp"
#include "comm/world.hpp"
#include "core/error.hpp"
#include "engine/run.hpp"
#include "output/compare/compare.hpp"
#include "output/explain/explain.hpp"
#include "output/export.hpp"
#include "output/report/report.hpp"
#include "stages/list.hpp"

namespace fareflow::cli {
namespace {

using Action = std::function<void(comm::World&)>;

/// A subcommand with options of type Options. If the user chooses it, `action` comes to do its work.
template <class Options>
struct Command {
  CLI::App* app;
  std::shared_ptr<Options> options = std::make_shared<Options>();

  void on_all_ranks(Action& action, const std::function<void(comm::World&, const Options&)>& work) const {
    app->callback([&action, work, held = options] {
      action = [work, held](comm::World& world) { work(world, *held); };
    });
  }
  void on_one_rank(Action& action, const std::function<void(const Options&)>& work) const {
    on_all_ranks(action, [work](comm::World& world, const Options& given) {
      if (world.is_root()) work(given);
    });
  }
};

void show_examples(CLI::App* command, std::initializer_list<const char*> lines) {
  std::string text = "EXAMPLES:";
  for (const std::string_view line : lines)
    text += fmt::format("\n  {}{}", line.starts_with("mpirun") ? "" : "fareflow ", line);
  command->footer(text);
}

void add_init(CLI::App& app, Action& action) {
  const Command<InitOptions> init{app.add_subcommand("init", "Print a job file for some exports")};
  init.app->add_option("FILE", init.options->files, "Exports, and GTFS feeds")->required();
  init.app->add_option("--encoding", init.options->encoding, "Of the files, unless it is UTF-8");
  show_examples(init.app, {"init taps-*.csv network.csv --encoding gb18030 > job.yaml"});
  init.on_one_rank(action, [](const InitOptions& options) {
    const DraftJob job = draft_job(options);
    fmt::print("{}", job.yaml);
    std::fflush(stdout);
    for (const std::string& line : job.advice) fmt::print(stderr, "{}\n", line);
  });
}

Command<engine::RunOptions> job_command(CLI::App* app) {
  Command<engine::RunOptions> run{app};
  app->add_option("JOB", run.options->job, "The job file")->required();
  app->add_option("--only", run.options->only, "These stages alone, and those that they need")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("STAGE,...");
  app->add_option("--set", run.options->overrides,
                  "Override a key of the job file; `fareflow reference` lists them")
      ->allow_extra_args(false)
      ->type_name("KEY=VALUE");
  return run;
}

void add_check(CLI::App& app, Action& action) {
  const auto check =
      job_command(app.add_subcommand("check", "Show how a job's inputs are understood, and what would run"));
  show_examples(check.app, {"check job.yaml"});
  check.on_one_rank(action, [](const engine::RunOptions& options) { fmt::print("{}", check_job(options)); });
}

void add_run(CLI::App& app, Action& action) {
  const auto run = job_command(app.add_subcommand("run", "Run every stage that a job's inputs allow"));
  show_examples(run.app,
                {"run job.yaml", "mpirun -n 4 fareflow run job.yaml --only od --set period.to=2024-03-10"});
  run.on_all_ranks(action, [](comm::World& world, engine::RunOptions options) {
    options.after_commit = output::report_run;
    run_job(world, stages::all_stages(), options);
  });
}

void add_tables(CLI::App& app, Action& action) {
  const Command<std::string> tables{
      app.add_subcommand("tables", "List a run's tables, with their rows and digests")};
  tables.app->add_option("RESULTS", *tables.options, "The results folder")->required();
  show_examples(tables.app, {"tables results"});
  tables.on_one_rank(action,
                     [](const std::string& results) { fmt::print("{}", output::list_tables(results)); });
}

void add_export(CLI::App& app, Action& action) {
  const Command<output::ExportOptions> command{
      app.add_subcommand("export", "Write a table as CSV, xlsx, Parquet, OMX, GeoJSON or GTFS")};
  output::ExportOptions& options = *command.options;
  const auto add = [&](const char* name, auto& field, const char* type, const char* about) {
    return command.app->add_option(name, field, about)
        ->type_name(type)
        ->option_text(type)
        ->allow_extra_args(false);
  };
  command.app->add_option("RESULTS", options.results, "The results folder")->required();
  command.app->add_option("TABLE", options.table, "As `fareflow tables` lists it")->required();
  add("-o,--output", options.file, "FILE",
      "Ends in .csv, .xlsx, .parquet, .omx, .geojson, or .zip for GTFS. Without it, CSV goes to standard "
      "output");
  add("--from", options.rows.from, "DATE", "The first date to keep");
  add("--to", options.rows.to, "DATE", "The last date to keep");
  add("--where", options.rows.where, "COLUMN=VALUE",
      "Keep these rows; also with != < <= > >=. It may be repeated");
  add("--columns", options.columns, "COLUMN,...", "Keep these columns, in this order")->delimiter(',');
  add("--by", options.by, "COLUMN,...", "In OMX, a matrix for each value of these")->delimiter(',');
  command.app->add_flag("--pseudonyms", options.pseudonyms,
                        "Replace ids, by the key in the variable FAREFLOW_KEY");
  add("--key-file", options.key_file, "FILE", "Replace ids, by the key in this file");
  add("--scratch", options.scratch, "DIR", "Where to sort large tables; the file's folder unless set");
  add("--agency", options.agency.name, "NAME", "In GTFS, who runs the buses");
  add("--agency-url", options.agency.url, "URL", "In GTFS, their web site");
  add("--timezone", options.agency.timezone, "ZONE", "In GTFS, such as Asia/Shanghai; the job's unless set");
  show_examples(command.app, {"export results od -o od.xlsx --from 2024-03-04 --to 2024-03-10",
                              "export results od -o od.omx --where mode=metro --by date",
                              "export results trips -o trips.parquet --key-file secret.key",
                              "export results bus_routes -o feed.zip --timezone Asia/Shanghai"});
  command.on_one_rank(action, [](const output::ExportOptions& given) {
    for (const std::string& note : output::export_table(given)) fmt::print(stderr, "note: {}\n", note);
  });
}

void add_compare(CLI::App& app, Action& action) {
  const Command<output::CompareOptions> command{
      app.add_subcommand("compare", "Show what changed between two years, weeks or scenarios")};
  command.app->add_option("BEFORE", command.options->before, "A results folder")->required();
  command.app->add_option("AFTER", command.options->after, "Another")->required();
  command.app->add_option("--top", command.options->top, "How many of the largest changes to show")
      ->check(CLI::Range(1, 100000))
      ->capture_default_str();
  show_examples(command.app, {"compare results-2018 results-2019 --top 20"});
  command.on_one_rank(action,
                      [](const output::CompareOptions& given) { fmt::print("{}", output::compare(given)); });
}

void add_report(CLI::App& app, Action& action) {
  const Command<output::ReportOptions> command{app.add_subcommand("report", "Write a run's report again")};
  command.app->add_option("RESULTS", command.options->results, "The results folder")->required();
  command.app->add_option("--language", command.options->language, "In which it opens; by default the job's")
      ->check(CLI::IsMember({"en", "zh"}));
  command.app->add_option("--title", command.options->title, "Its heading; by default the job's");
  command.app->add_option("-o,--output", command.options->file, "In place of RESULTS/report.html")
      ->type_name("FILE");
  show_examples(command.app, {"report results", "report results --language zh -o report-zh.html"});
  command.on_one_rank(action, output::write_report);
}

void add_explain(CLI::App& app, Action& action) {
  using Options = std::pair<std::string, std::string>;
  const Command<Options> command{
      app.add_subcommand("explain", "Show one person's records, each decision and its reason")};
  command.app->add_option("RESULTS", command.options->first, "The results folder")->required();
  command.app->add_option("ID", command.options->second, "As `fareflow export` shows it")->required();
  show_examples(command.app, {"explain results 81b3d8c2"});
  command.on_one_rank(
      action, [](const Options& given) { fmt::print("{}", output::explain(given.first, given.second)); });
}

void add_generate(CLI::App& app, Action& action) {
  const Command<GenerateOptions> command{
      app.add_subcommand("generate", "Simulate input, with its truth and a job file")};
  simulate::Options& simulation = command.options->simulation;
  command.app->add_option("KIND", command.options->kind, "Railway tickets, metro taps or bus boardings")
      ->required()
      ->check(CLI::IsMember({"rail", "metro", "bus"}));
  command.app->add_option("DIR", command.options->folder, "The folder to write in")->required();
  command.app->add_option("--people", simulation.people, "Passengers, or card holders")->required();
  command.app->add_option("--days", simulation.days, "By default 365 for rail, 28 for metro and 7 for bus");
  command.app->add_option("--seed", simulation.seed, "Another seed gives other people")
      ->capture_default_str();
  show_examples(command.app, {"generate rail railway --people 100000",
                              "mpirun -n 8 fareflow generate metro city --people 2000000 --days 14"});
  command.on_all_ranks(action, generate);
}

void add_demo(CLI::App& app, Action& action) {
  const Command<std::string> command{
      app.add_subcommand("demo", "Simulate each kind of input, and run all on it")};
  *command.options = "fareflow-demo";
  command.app->add_option("DIR", *command.options, "The folder to write in")->capture_default_str();
  show_examples(command.app, {"demo", "mpirun -n 2 fareflow demo trial"});
  command.on_all_ranks(action, demo);
}

void add_reference(CLI::App& app, Action& action) {
  const Command<std::nullptr_t> command{
      app.add_subcommand("reference", "Print all inputs, stages, settings and tables, as Markdown")};
  show_examples(command.app, {"reference | grep '^| `rings[.]'"});
  command.on_one_rank(action, [](std::nullptr_t) { fmt::print("{}", reference()); });
}

void add_completion(CLI::App& app, Action& action) {
  const Command<std::string> command{
      app.add_subcommand("completion", "Print a shell's script for the Tab key")};
  command.app->add_option("SHELL", *command.options, "The shell that is to load it")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh"}));
  show_examples(command.app, {"completion bash > ~/.local/share/bash-completion/completions/fareflow"});
  command.on_one_rank(action, [](const std::string& shell) { fmt::print("{}", completion_script(shell)); });
}

std::vector<CommandSummary> summarise(const CLI::App& app) {
  std::vector<const CLI::App*> commands = app.get_subcommands({});
  commands.push_back(&app);
  std::vector<CommandSummary> summaries;
  for (const CLI::App* command : commands) {
    auto& summary =
        summaries.emplace_back(command == &app ? "" : command->get_name(), command->get_description());
    for (const CLI::Option* option : command->get_options()) {
      const std::string value = option->get_items_expected_min() > 0 ? option->get_type_name() : "";
      summary.arguments.emplace_back(option->get_name(), option->get_description(), value);
      for (const std::string& letter : option->get_snames())
        summary.arguments.emplace_back("-" + letter, option->get_description(), value);
    }
  }
  return summaries;
}

/// An installed program may be called by its path alone, and must still find osmium: beside itself, or where
/// it lay at the build.
void extend_search_path() {
  const char* path = std::getenv("PATH");
  std::error_code unknown;
  const std::string own = std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path();
  std::string folders = path != nullptr && *path != 0 ? path : "/usr/bin:/bin";
  for (const std::string& folder : {own, std::string(FAREFLOW_OSMIUM_FOLDER)})
    folders += folder.empty() ? "" : ":" + folder;
  setenv("PATH", folders.c_str(), 1);
}

int run_command(comm::World& world, int argc, char** argv) {
  return world.agree([&] {
    CLI::App app(
        "Turns fare records into what transport planners need. Run it alone, or under mpirun or srun.",
        "fareflow");
    app.set_version_flag("--version", "fareflow " FAREFLOW_VERSION);
    app.require_subcommand(0, 1);
    app.get_formatter()->enable_footer_formatting(false);
    Action action;
    add_init(app, action);
    add_check(app, action);
    add_run(app, action);
    add_tables(app, action);
    add_export(app, action);
    add_compare(app, action);
    add_report(app, action);
    add_explain(app, action);
    add_generate(app, action);
    add_demo(app, action);
    add_reference(app, action);
    add_completion(app, action);
    show_examples(&app, {"demo", "init taps.csv network.csv > job.yaml", "mpirun -n 4 fareflow run job.yaml",
                         "export --help"});
    if (argc > 1 && argv[1] == std::string_view(kCompleteRequest))
      return fmt::print("{}", complete(summarise(app), std::vector<std::string>(argv + 2, argv + argc)));
    try {
      app.parse(argc, argv);
    } catch (const CLI::Success& request) {
      if (world.is_root()) app.exit(request);
      return;
    } catch (const CLI::ParseError& error) {
      throw InputError(std::string(error.what()) + ". See --help");
    }
    if (!action) throw InputError("name a command.\n" + app.help());
    action(world);
    if (std::fflush(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  });
}

}  // namespace
}  // namespace fareflow::cli

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): agree() catches them all
  fareflow::cli::extend_search_path();
  fareflow::comm::World world;
  const int status = fareflow::cli::run_command(world, argc, argv);
  world.finalize();
  return status;
}
