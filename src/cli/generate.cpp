#include "cli/generate.hpp"

#include <numeric>

#include <fmt/format.h>

#include "engine/progress.hpp"
#include "simulate/folder.hpp"

namespace fareflow::cli {
namespace {

// In each round every rank makes one chunk, and writes it after those of the ranks before it.
// Returns the rows of the first large file.
std::int64_t write_chunks(comm::World& world, simulate::Simulation& simulation,
                          const simulate::Folder& folder, engine::Progress& progress) {
  const std::vector<simulate::TextFile> headers = simulation.large_files();
  std::vector<simulate::Rows> files(headers.size());
  std::vector<std::int64_t> ends(headers.size());
  for (std::size_t file = 0; file < files.size(); ++file) ends[file] = std::ssize(headers[file].text);

  std::vector<std::int64_t> rows = {0};
  for (std::int64_t first = 0; first < simulation.chunks(); first += world.size()) {
    progress.advance(static_cast<double>(first) / static_cast<double>(simulation.chunks()));
    const std::int64_t chunk = first + world.rank();
    if (chunk < simulation.chunks()) rows[0] += simulation.write_chunk(chunk, files);
    for (std::size_t file = 0; file < files.size(); ++file) {
      const auto sizes = world.all_gather<std::int64_t>(std::ssize(files[file].view()));
      const std::int64_t offset = std::accumulate(sizes.begin(), sizes.begin() + world.rank(), ends[file]);
      ends[file] = std::accumulate(sizes.begin(), sizes.end(), ends[file]);
      folder.write(headers[file].name, offset, files[file].view());
      files[file].clear();
    }
  }
  world.sum(rows);  // and so every rank has written all
  return rows[0];
}

}  // namespace

void generate(comm::World& world, const GenerateOptions& options) {
  engine::Progress progress(world.is_root());
  const bool rail = options.kind == "rail";
  const auto simulation = rail                    ? simulate::rail_simulation(options.simulation)
                          : options.kind == "bus" ? simulate::bus_simulation(options.simulation)
                                                  : simulate::metro_simulation(options.simulation);
  const simulate::Folder folder(options.folder);

  std::vector<simulate::TextFile> files;  // the root alone begins and commits them
  std::vector<std::string> names;
  if (world.is_root()) {
    files = simulation->large_files();
    for (simulate::TextFile& file : simulation->small_files()) files.push_back(std::move(file));
    for (const simulate::TextFile& file : files) names.push_back(file.name);
    folder.begin(names);
  }
  try {
    for (const simulate::TextFile& file : files) folder.write(file.name, 0, file.text);
    world.check();
    progress.start(fmt::format("simulating {} people", options.simulation.people));
    const std::int64_t rows = write_chunks(world, *simulation, folder, progress);
    if (world.is_root()) folder.commit(names);
    progress.finish(fmt::format("{} {}", rows, rail ? "tickets" : "taps"));
  } catch (...) {
    folder.abandon(names);
    throw;
  }
  progress.say(fmt::format("next: fareflow run {}/job.yaml", options.folder));
}

}  // namespace fareflow::cli
