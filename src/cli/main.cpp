#include <functional>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "cli/check.hpp"
#include "cli/generate.hpp"
#include "cli/init.hpp"
#include "cli/reference.hpp"
#include "comm/world.hpp"
#include "core/error.hpp"
#include "engine/run.hpp"
#include "output/explain/explain.hpp"
#include "output/export.hpp"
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

void add_init(CLI::App& app, Action& action) {
  const Command<InitOptions> init{app.add_subcommand("init", "Print a job file for some exports")};
  init.app->add_option("FILE", init.options->files, "Exports, and GTFS feeds")->required();
  init.app->add_option("--encoding", init.options->encoding, "Of the files, unless it is UTF-8");
  init.app->footer("Example: fareflow init taps-*.csv network.csv --encoding gb18030 > job.yaml");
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
  app->add_option("--set", run.options->overrides, "Override a key of the job file")
      ->allow_extra_args(false)
      ->type_name("KEY=VALUE");
  return run;
}

void add_check(CLI::App& app, Action& action) {
  job_command(app.add_subcommand("check", "Show how a job's inputs are understood, and what would run"))
      .on_one_rank(action, [](const engine::RunOptions& options) { fmt::print("{}", check_job(options)); });
}

void add_run(CLI::App& app, Action& action) {
  const auto run = job_command(app.add_subcommand("run", "Run every stage that a job's inputs allow"));
  run.app->footer(
      "Example: mpirun -n 4 fareflow run job.yaml --only rings --set period.to=2019-06-30\n"
      "`fareflow reference` lists the stages and their settings.");
  run.on_all_ranks(action, [](comm::World& world, const engine::RunOptions& options) {
    run_job(world, stages::all_stages(), options);
  });
}

void add_tables(CLI::App& app, Action& action) {
  const Command<std::string> tables{
      app.add_subcommand("tables", "List a run's tables, with their rows and digests")};
  tables.app->add_option("RESULTS", *tables.options, "The results folder")->required();
  tables.on_one_rank(action,
                     [](const std::string& results) { fmt::print("{}", output::list_tables(results)); });
}

void add_export(CLI::App& app, Action& action) {
  const Command<output::ExportOptions> command{app.add_subcommand("export", "Write a table as CSV")};
  command.app->add_option("RESULTS", command.options->results, "The results folder")->required();
  command.app->add_option("TABLE", command.options->table, "As `fareflow tables` lists it")->required();
  command.app
      ->add_option("-o,--output", command.options->file,
                   "A file for spreadsheets, in place of standard output")
      ->type_name("FILE");
  command.app->footer("Example: fareflow export results od -o od.csv");
  command.on_one_rank(action, output::export_table);
}

void add_explain(CLI::App& app, Action& action) {
  using Options = std::pair<std::string, std::string>;
  const Command<Options> command{
      app.add_subcommand("explain", "Show one person's records, each decision and its reason")};
  command.app->add_option("RESULTS", command.options->first, "The results folder")->required();
  command.app->add_option("ID", command.options->second, "As `fareflow export` shows it")->required();
  command.on_one_rank(
      action, [](const Options& given) { fmt::print("{}", output::explain(given.first, given.second)); });
}

void add_generate(CLI::App& app, Action& action) {
  const Command<GenerateOptions> command{
      app.add_subcommand("generate", "Simulate input, with its truth and a job file")};
  simulate::Options& simulation = command.options->simulation;
  command.app->add_option("KIND", command.options->kind, "Railway tickets or metro taps")
      ->required()
      ->check(CLI::IsMember({"rail", "metro"}));
  command.app->add_option("DIR", command.options->folder, "The folder to write in")->required();
  command.app->add_option("--people", simulation.people, "Passengers, or card holders")->required();
  command.app->add_option("--days", simulation.days, "By default 365 for rail and 28 for metro");
  command.app->add_option("--seed", simulation.seed, "Another seed gives other people")
      ->capture_default_str();
  command.app->footer("Example: fareflow generate rail demo --people 100000 && fareflow run demo/job.yaml");
  command.on_all_ranks(action, generate);
}

void add_reference(CLI::App& app, Action& action) {
  app.add_subcommand("reference", "Print all inputs, stages, settings and tables, as Markdown")
      ->callback([&action] {
        action = [](comm::World& world) { fmt::print("{}", world.is_root() ? reference() : ""); };
      });
}

int run_command(comm::World& world, int argc, char** argv) {
  return world.agree([&] {
    CLI::App app(
        "Turns fare records into what transport planners need. Run it alone, or under mpirun or srun.",
        "fareflow");
    app.set_version_flag("--version", "fareflow " FAREFLOW_VERSION);
    app.require_subcommand(0, 1);
    Action action;
    add_init(app, action);
    add_check(app, action);
    add_run(app, action);
    add_tables(app, action);
    add_export(app, action);
    add_explain(app, action);
    add_generate(app, action);
    add_reference(app, action);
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
  });
}

}  // namespace
}  // namespace fareflow::cli

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): agree() catches them all
  fareflow::comm::World world;
  const int status = fareflow::cli::run_command(world, argc, argv);
  world.finalize();
  return status;
}
