#include "cli/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "core/buckets.hpp"
#include "engine/inputs.hpp"
#include "input/formats/formats.hpp"
#include "metro/routes/route_sets.hpp"

namespace fareflow::cli {
namespace {

/// What a stage adds to a run, as timings.csv showed it for simulated records on a 2 GHz AMD EPYC. A stage
/// that is not listed costs little, or is counted with one that it goes with; the ids stand for loading the
/// buckets.
struct StageCost {
  std::string_view stage;
  std::string_view space;  ///< whose rows count
  double nanoseconds_a_row;
  double stored_bytes_a_row;
  double serial_seconds = 0;  ///< what more ranks hardly shorten, once the input fills the stage's sample
};

constexpr StageCost kStageCosts[] = {
    {"passenger_ids", engine::kPassengers, 150, 3.1},
    {"residence", engine::kPassengers, 95, 2.5},
    {"rings", engine::kPassengers, 205, 36.5},
    {"chains", engine::kPassengers, 15, 1.1},
    {"city_od", engine::kPassengers, 55, 4},
    {"purpose_rules", engine::kPassengers, 60, 0},
    {"purposes", engine::kPassengers, 20, 4.3},
    {"purpose_shares", engine::kPassengers, 60, 1.1},
    {"data_quality", engine::kPassengers, 155, 0},
    {"card_ids", engine::kCards, 240, 1.6},
    {"pairing", engine::kCards, 100, 0, 0.15},
    {"repair", engine::kCards, 0, 0, 0.5},
    {"trips", engine::kCards, 165, 18},
    {"od", engine::kCards, 65, 9.6},
    {"journeys", engine::kCards, 75, 11.7},
    {"commuters", engine::kCards, 360, 0.6},
    {"route_design", engine::kCards, 70, 0},
    {"day_samples", engine::kCards, 155, 1.6, 0.4},
    {"station_flows", engine::kCards, 140, 2.4, 0.15},
    {"od_by_period", engine::kCards, 155, 13.8},
    {"card_habits", engine::kCards, 65, 1.5},
    {"itemsets", engine::kCards, 55, 0.2},
    {"station_types", engine::kCards, 35, 0},
    {"route_models", engine::kCards, 100, 0, 2.5},
    {"section_loads", engine::kCards, 250, 5, 2},
    {"data_quality", engine::kCards, 90, 0},
};

constexpr double kReadNanosecondsARow = 260;  ///< with the exchange
constexpr double kStartSeconds = 0.5;
constexpr double kFitRows = 1e6;
/// The program, its libraries, MPI's buffers and the models.
constexpr double kRankBytes = 250 << 20;
constexpr double kUsualBudgetBytes = 2.0 * (1 << 30);

constexpr double kSoonEnoughSeconds = 300;
constexpr double kLeastEfficiency = 0.8;

/// Extrapolates from the start of the layout's largest file.
double estimate_rows(const input::InputSchema& schema, const input::Layout& layout) {
  constexpr double kEnoughRows = 300'000;
  constexpr double kUsualLineBytes = 60;
  const input::InputFile& largest = *std::ranges::max_element(layout.files, {}, &input::InputFile::bytes);
  const auto stream = open_stream(largest, schema, layout, 0, largest.bytes, 1 << 18);
  double rows = 0;
  double share = 0;
  while (true) {
    const input::Block* block = stream->next(false);
    if (block == nullptr) share = 1;
    // Parquet's progress moves by whole groups of rows, so the count must end where it moves.
    if (block == nullptr || (rows >= kEnoughRows && (share == 0 || stream->progress() != share))) break;
    rows += static_cast<double>(block->size());
    share = stream->progress();
  }
  double bytes = 0;
  for (const input::InputFile& file : layout.files) bytes += static_cast<double>(text_bytes_of(file));
  if (share == 0) return bytes / kUsualLineBytes;
  return rows / share * bytes / std::max(static_cast<double>(text_bytes_of(largest)), 1.0);
}

/// As a row waits in its bucket: its texts, and about four bytes for each value.
double packed_bytes_a_row(const input::Rows& sample) {
  double bytes = 0;
  for (std::size_t role = 0; role < sample.values.size(); ++role) {
    const input::Kind kind = sample.schema->roles[role].kind;
    for (const Value value : sample.values[role]) {
      const bool is_text = kind == input::Kind::id || kind == input::Kind::text;
      bytes += is_text                       ? 3 + sample.texts[value].size()
               : kind == input::Kind::choice ? 1
               : is_numeric(kind)            ? 8
                                             : 4;
    }
  }
  return bytes / std::max<double>(sample.size, 1);
}

struct Workload {
  std::map<std::string, double, std::less<>> rows;  ///< by space
  double packed_bytes = 0;
  double stored_bytes = 0;
  double shared_seconds = 0;  ///< of one core
  double serial_seconds = kStartSeconds;
  /// For each input, its reading on one core, and the part of that which one rank must do alone.
  std::vector<std::pair<double, double>> reading_seconds;

  double seconds(int ranks) const {
    double total = serial_seconds + shared_seconds / ranks;
    for (const auto& [all, alone] : reading_seconds) total += std::max(all / ranks, alone);
    return total;
  }
};

void add_input(const input::Rows& sample, const std::vector<input::Layout>& layouts, Workload& work) {
  double rows = 0;
  double rows_alone = 0;
  for (const input::Layout& layout : layouts) {
    const double its_rows = estimate_rows(*sample.schema, layout);
    rows += its_rows;
    double bytes = 0;
    double bytes_alone = 0;
    for (const input::InputFile& file : layout.files) {
      bytes += static_cast<double>(file.bytes);
      if (sharing_of(file, layout) == input::Sharing::whole)
        bytes_alone = std::max(bytes_alone, static_cast<double>(file.bytes));
    }
    rows_alone = std::max(rows_alone, its_rows * bytes_alone / std::max(bytes, 1.0));
  }
  if (sample.schema->records) work.rows[engine::space_of(*sample.schema)] += rows;
  work.packed_bytes += rows * packed_bytes_a_row(sample);
  work.reading_seconds.emplace_back(rows * kReadNanosecondsARow / 1e9,
                                    rows_alone * kReadNanosecondsARow / 1e9);
}

void add_stages(const engine::Plan& plan, Workload& work) {
  for (const StageCost& cost : kStageCosts) {
    const auto step = std::ranges::find(plan.steps, cost.stage, &engine::Step::name);
    const auto rows = work.rows.find(cost.space);
    if (step == plan.steps.end() || !step->runs || rows == work.rows.end()) continue;
    work.shared_seconds += rows->second * cost.nanoseconds_a_row / 1e9;
    work.serial_seconds += cost.serial_seconds * std::min(rows->second / kFitRows, 1.0);
    if (step->writes) work.stored_bytes += rows->second * cost.stored_bytes_a_row;
  }
}

/// They grow with the network, and not with the riders.
void add_routes(const engine::Plan& plan, const input::Rows& network, Workload& work) {
  if (!std::ranges::find(plan.steps, "route_shares", &engine::Step::name)->writes) return;
  const std::vector<Value>& stations = network.values[network.schema->find("station")];
  work.stored_bytes += metro::route_table_bytes(std::set(stations.begin(), stations.end()).size());
}

/// Doubles the ranks until the run is short, or until more of them would mostly wait.
int advise_ranks(const Workload& work) {
  int ranks = 1;
  while (ranks < kBuckets / 4 && (ranks < 2 || work.seconds(ranks) > kSoonEnoughSeconds) &&
         work.seconds(1) / (2 * ranks * work.seconds(2 * ranks)) >= kLeastEfficiency)
    ranks *= 2;
  return ranks;
}

std::string spell_bytes(double bytes) {
  if (bytes < (1 << 30)) return fmt::format("{:.0f} MiB", std::ceil(bytes / (1 << 20)));
  return fmt::format("{:.1f} GiB", bytes / (1 << 30));
}

std::string spell_seconds(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 100 * kMinute ? fmt::format("{:.1f} min", seconds / kMinute)
                                 : fmt::format("{:.1f} h", seconds / kHour);
}

}  // namespace

std::string estimate_run(const engine::Job& job, const engine::Plan& plan,
                         const std::vector<const input::Rows*>& samples) {
  if (std::ranges::none_of(plan.steps, &engine::Step::writes)) return "";
  Workload work;
  for (const input::Rows* sample : samples) {
    if (sample->schema->space != input::Space::everywhere)
      add_input(*sample, job.inputs.at(sample->schema->name), work);
    if (sample->schema->name == "network") add_routes(plan, *sample, work);
  }
  add_stages(plan, work);
  double rows = 0;
  for (const auto& entry : work.rows) rows += entry.second;

  const double budget =
      job.memory_per_rank > 0 ? static_cast<double>(job.memory_per_rank) : kUsualBudgetBytes;
  std::string text =
      fmt::format("\nestimate for about {:.0f} records, on cores of 2 GHz and disks that keep up:\n", rows);
  text += fmt::format("  {:>5}  {:>9}  {:>26}  scratch in all, with memory_per_rank {}\n", "ranks", "time",
                      "memory a rank, if no spill", spell_bytes(budget));
  const int advised = advise_ranks(work);
  for (const int ranks : std::set{std::max(advised / 4, 1), advised, 4 * advised}) {
    // Rows wait in memory up to half of the budget.
    const double spilled = std::max(work.packed_bytes - ranks * budget / 2, 0.0);
    text += fmt::format(
        "  {:>5}  {:>9}  {:>26}  {}{}\n", ranks, spell_seconds(work.seconds(ranks)),
        spell_bytes(std::max(2 * work.packed_bytes / ranks, work.packed_bytes / ranks + kRankBytes)),
        spilled > 0 ? spell_bytes(spilled) : "none", ranks == advised ? "   <- advised" : "");
  }
  text +=
      fmt::format("  the results take {}, and the rows saved for a resume up to {} more until the run ends\n",
                  spell_bytes(work.stored_bytes), spell_bytes(work.packed_bytes));
  const auto waits = [&](const auto& seconds) {
    return seconds.second > std::max(work.seconds(advised) / 4, 10.0);
  };
  if (std::ranges::any_of(work.reading_seconds, waits))
    text +=
        "  one rank reads each compressed file or sheet: smaller files, plain text or Parquet would let more "
        "ranks help\n";
  return text;
}

}  // namespace fareflow::cli
