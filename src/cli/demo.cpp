#include "cli/demo.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "cli/generate.hpp"
#include "engine/run.hpp"
#include "output/report/report.hpp"
#include "stages/list.hpp"

namespace fareflow::cli {
namespace {

struct DemoPart {
  const char* kind;
  const char* title;
  std::int64_t people;
};

constexpr DemoPart kDemoParts[] = {{"rail", "A simulated railway", 50'000},
                                   {"metro", "A simulated metro", 10'000},
                                   {"bus", "A simulated town's buses", 20'000}};

}  // namespace

void demo(comm::World& world, const std::string& folder) {
  const std::filesystem::path home = std::filesystem::absolute(folder).lexically_normal();
  std::string reports;
  for (const DemoPart& part : kDemoParts) {
    if (world.is_root()) fmt::print(stderr, "\n== {}\n", part.title);
    const std::string own = home / part.kind;
    generate(world, {part.kind, own, {.people = part.people}});
    world.check();  // the job file is there
    engine::run_job(world, stages::all_stages(),
                    {.job = own + "/job.yaml", .after_commit = output::report_run});
    reports += fmt::format("  {}/results/report.html\n", own);
  }
  if (!world.is_root()) return;
  fmt::print("\nOpen the reports in a browser:\n{}To see a table:\n  fareflow export {:?} od | head\n",
             reports, (home / "metro/results").string());
}

}  // namespace fareflow::cli
