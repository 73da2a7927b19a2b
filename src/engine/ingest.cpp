#include "engine/ingest.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "comm/reduce.hpp"
#include "engine/bucket_sorter.hpp"
#include "engine/carry.hpp"
#include "engine/job_calendar.hpp"
#include "engine/record_days.hpp"
#include "engine/shipper.hpp"
#include "input/formats/formats.hpp"
#include "input/reader.hpp"
#include "store/results.hpp"

namespace fareflow::engine {
namespace {

/// Blocks are small, to be parsed within a core's cache; several go into one exchange, to make it worth its
/// cost.
constexpr int kRoundsPerShipment = 4;

using Layouts = std::vector<input::Layout>;

class Ingestion {
 public:
  Ingestion(RunState& run, SavedReading& saved, Checkpoints& checkpoints)
      : run_(run), inputs_(run.inputs), saved_(saved), checkpoints_(checkpoints) {}

  void read_all() {
    lay_out_spaces();
    if (run_.job.update) carry_cards(run_);
    dictionary_.share(saved_.names());
    for (const input::InputSchema& schema : input::input_schemas()) {
      if (run_.job.inputs.contains(schema.name)) read(schema);
      if (schema.name == "aliases") dictionary_.set_aliases(unpack_small(schema));
      if (schema.name == "gtfs") dictionary_.set_feed_names(unpack_small(schema));
    }
    if (run_.job.update) share_earlier_stations();
    std::tie(inputs_.names, inputs_.codes) = dictionary_.finish();
    make_cities_of_lone_stations();
    for (const input::InputSchema& schema : input::input_schemas()) {
      if (schema.space == input::Space::everywhere) inputs_.small[schema.name] = unpack_small(schema);
    }
  }

 private:
  void lay_out_spaces() {
    std::int64_t all_bytes = 0;
    for (const input::InputSchema& schema : input::input_schemas()) {
      Space& space = inputs_.spaces[space_of(schema)];
      space.piles.push_back({schema.name, &schema});
      if (!run_.job.inputs.contains(schema.name)) continue;
      inputs_.spaces[kRejects].piles.push_back({schema.name, &reject_schema()});
      for (const input::Layout& layout : run_.job.inputs.at(schema.name)) {
        for (const input::InputFile& file : layout.files) {
          space.text_bytes += input::text_bytes_of(file);
          all_bytes += input::text_bytes_of(file);
        }
      }
    }
    inputs_.spaces[kRejects].text_bytes =
        static_cast<std::int64_t>(run_.job.max_rejected * static_cast<double>(all_bytes));
    for (auto& entry : inputs_.spaces) entry.second.ownership = run_.ownership_for(entry.second.text_bytes);
  }

  void read(const input::InputSchema& schema) {
    const Layouts& layouts = run_.job.inputs.at(schema.name);
    const ReadingProgress* saved = saved_.find(schema.name);
    ReadingProgress progress = saved != nullptr ? *saved : ReadingProgress{0, first_spellings(layouts)};
    if (saved != nullptr)
      run_.progress.say(fmt::format("{}: going on after {} saved rows", schema.name, saved->account.read));

    run_.progress.start("reading " + schema.name);
    read_on(schema, progress);
    while (settle(layouts, progress.account, progress.spellings)) {
      progress = {progress.attempt + 1, progress.spellings};
      read_on(schema, progress);
    }
    const input::Account& account = progress.account;
    refuse_if_unusable(schema, layouts, account, run_.job.max_rejected);
    run_.progress.finish(
        fmt::format("{} rows", account.read) +
        (account.rejected > 0 ? fmt::format(", {} rejected (see the table rejects)", account.rejected) : "") +
        (account.emptied > 0
             ? fmt::format(", {} kept without an unreadable cell (see accounting_reasons)", account.emptied)
             : "") +
        (account.passed_over > 0 ? fmt::format(", {} headers or totals passed over", account.passed_over)
                                 : ""));
    inputs_.loaded.push_back({&schema, account, days_of(schema, account, run_.job)});
  }

  /// Reads from where `progress` stands to the input's end, and leaves it there.
  void read_on(const input::InputSchema& schema, ReadingProgress& progress) {
    comm::World& world = run_.world;
    Timings& timings = run_.timings;
    const std::string stage = "input " + schema.name;
    const std::size_t reading = timings.account(stage, "read");
    const std::size_t waiting = timings.account(stage, "wait");
    const std::size_t exchanging = timings.account(stage, "exchange");
    const auto compare = [&](const input::Seam& seam) {
      timings.charge(reading);
      auto seams = world.all_gather(seam);
      timings.charge(waiting);
      return seams;
    };

    Space& space = inputs_.spaces.at(space_of(schema));
    RowPile& rows = space.pile_of(schema.name);
    RowPile& rejects = inputs_.spaces.at(kRejects).pile_of(schema.name);
    Shipper shipper(run_, dictionary_, space.ownership, rows, rejects);
    input::Harvest harvest{input::Rows(schema)};
    if (!progress.rows.empty()) {
      saved_.restore(schema.name);
      if (world.is_root())
        std::tie(harvest.account, rows.rows, rejects.rows) =
            std::tie(progress.account, progress.rows, progress.rejects);
    }
    input::Reader reader(run_.job.inputs.at(schema.name), progress.spellings, dictionary_, harvest,
                         {world.rank(), world.size(), compare}, run_.job.read_bytes, progress.bookmark);

    const bool worth_saving = schema.space != input::Space::everywhere;
    const auto mark = [&] {
      const auto merge = [](auto& into, const auto& from) { into.merge(from); };
      progress.account = comm::reduce(world, harvest.account, merge);
      progress.bookmark = comm::reduce(world, reader.bookmark(), merge);
      world.sum(progress.rows = rows.rows);
      world.sum(progress.rejects = rejects.rows);
      if (worth_saving) saved_.mark(schema.name, progress, dictionary_.shared());
    };
    for (bool more = true; more;) {
      for (int round = 0; round < kRoundsPerShipment && more; ++round) more = reader.read_round();
      timings.charge(reading);
      shipper.ship(harvest);
      timings.charge(exchanging);
      run_.progress.advance(reader.progress());
      if (worth_saving) checkpoints_.while_reading(mark);
    }
    mark();
    rows.rows = progress.rows;
    rejects.rows = progress.rejects;
  }

  /// A small input's rows all went to the first bucket, which the root holds.
  input::Rows unpack_small(const input::InputSchema& schema) {
    const RowPile& pile = inputs_.spaces.at("").pile_of(schema.name);
    if (pile.pile < 0) return input::Rows(schema);
    BucketRows rows(schema);
    run_.piles.load(pile.pile, 0, rows.texts.bytes);
    rows.texts.bytes = run_.world.broadcast(std::move(rows.texts.bytes));
    People nobody;
    BucketSorter sorter(inputs_.codes, {&rows, 1}, nobody);
    sorter.sort();
    sorter.next_slice(pile.rows[0]);
    return std::move(static_cast<input::Rows&>(rows));
  }

  /// The days that an update keeps may name stations that its own inputs lack.
  void share_earlier_stations() {
    input::Dictionary::ByDomain names;
    names[index(Domain::station)] = store::Results(run_.job.previous).names(Domain::station);
    dictionary_.share(names);
  }

  /// So that a station which `rail_stations` lacks loses no ride.
  void make_cities_of_lone_stations() {
    input::Dictionary::ByDomain lone;
    auto& cities = lone[index(Domain::city)] = inputs_.names.all<RailStation>();
    const input::Rows stations = unpack_small(input::input_schema("rail_stations"));
    const input::Column station = stations["station"];
    for (std::size_t row = 0; row < stations.size; ++row) cities[station[row]].clear();
    std::erase(cities, "");
    if (cities.empty()) return;
    dictionary_.share(lone);
    std::tie(inputs_.names, inputs_.codes) = dictionary_.finish();
  }

  RunState& run_;
  Inputs& inputs_;
  SavedReading& saved_;
  Checkpoints& checkpoints_;
  input::Dictionary dictionary_;
};

}  // namespace

std::string space_of(const input::InputSchema& schema) {
  constexpr const char* kNames[] = {"", kPassengers, kCards, kCounts};
  return kNames[index(schema.space)];
}

void ingest(RunState& run, SavedReading& saved, Checkpoints& checkpoints) {
  Ingestion(run, saved, checkpoints).read_all();
  refuse_empty_period(run.job, run.inputs);
  run.piles.make_room();
  run.calendar = build_calendar(run.job, run.inputs);
}

}  // namespace fareflow::engine
