#include "engine/stage_run.hpp"

#include <algorithm>
#include <numeric>

#include "comm/reduce.hpp"
#include "engine/carry.hpp"
#include "store/folder.hpp"

namespace fareflow::engine {
namespace {

int bytes_for(std::int64_t largest) {
  return largest < INT8_MAX ? 1 : largest < INT16_MAX ? 2 : largest < INT32_MAX ? 4 : 8;
}

/// Gives a column its names, and the least width that its values are sure to fit. Syncing the results takes
/// as long as computing them, so their size matters.
void fit_column(store::ColumnSchema& column, const Inputs& inputs, const Space* space) {
  using enum store::Type;
  const std::vector<std::int64_t> rows = space != nullptr ? space->rows_of() : std::vector<std::int64_t>(1);
  TimeRange times{0, 0};
  for (const LoadedInput& loaded : inputs.loaded) times.merge(loaded.account.all_times);
  if (column.domain) column.names = inputs.names.sorted[index(*column.domain)];

  if (column.type == person) column.bytes = bytes_for(std::reduce(rows.begin(), rows.end()));
  if (column.type == ordinal)
    column.bytes = std::max(bytes_for(2 * std::ranges::max(rows) + 2), space != nullptr ? 2 : 8);
  if (column.type == small) column.bytes = 2;
  if (column.type == fraction || column.type == date || column.type == clock) column.bytes = 4;
  if (column.type == time)
    column.bytes = std::max(bytes_for(std::max(-times.first, times.last) + 400 * kDay), 4);
  if (column.type == name) column.bytes = bytes_for(std::ssize(column.names));
  if (column.type == flags) column.bytes = bytes_for(std::int64_t{1} << column.names.size());
}

}  // namespace

StageRun::StageRun(RunState& run, Step& step)
    : run_(run),
      step_(step),
      context_(run, step),
      computing_(run.timings.account(step.name(), "compute")),
      writing_(run.timings.account(step.name(), "write")),
      entry_{step.name(), step.fingerprint} {}

std::string StageRun::own_space() const {
  return shape() == Shape::tally        ? step_.name()
         : shape() == Shape::per_bucket ? step_.declaration.visits.at(0)
                                        : "";
}

bool StageRun::available() const {
  return begun_ && (shape() == Shape::per_bucket || awaits_.empty() || awaits_.contains(own_space()));
}

void StageRun::await_sources() {
  for (const std::string& space : step_.declaration.visits) {
    const auto found = run_.inputs.spaces.find(space);
    if (found != run_.inputs.spaces.end() && (found->second.text_bytes > 0 || shape() == Shape::per_bucket))
      awaits_.insert(space);
  }
}

void StageRun::begin() {
  begun_ = true;
  context_.writing_ = step_.writes;
  step_.stage->begin(context_);
  if (shape() != Shape::per_bucket || step_.writes) await_sources();

  if (shape() == Shape::tally) {
    tally_.emplace(static_cast<TallyStage&>(*step_.stage).tally_shape(context_));
    Space cells{.piles = {{.pile = run_.piles.add_pile()}}};
    for (const std::string& space : awaits_)
      cells.text_bytes += run_.inputs.spaces.at(space).text_bytes / 2 + 1;
    if (run_.job.update)
      splice_.emplace(run_.job.previous, step_.name(), context_.names(), run_.job.period, changed_days(run_));
    cells.text_bytes += tally_->table_bytes() + (splice_ ? splice_->bytes_left() : 0);
    cells.ownership = run_.ownership_for(cells.text_bytes);
    tally_exchange_.emplace(run_.world, cells.ownership, run_.job.exchange_bytes);
    run_.inputs.spaces[step_.name()] = cells;
    if (run_.job.update) count_earlier(cells.ownership.waves());
  }
  run_.timings.charge(computing_);
  if (awaits_.empty() && shape() != Shape::per_bucket) close_pass("");
}

void StageRun::count_earlier(int waves) {
  counting_ = true;
  const int ranks = run_.world.size();
  const auto first_of = [&](int share) {
    return splice_->first_bucket() +
           (splice_->end_bucket() - splice_->first_bucket()) * share / (waves * ranks);
  };
  for (int wave = 0; wave < waves; ++wave) {
    const int share = wave * ranks + run_.world.rank();
    static_cast<TallyStage&>(*step_.stage)
        .count_earlier(context_, first_of(share), first_of(share + 1), *tally_);
    run_.timings.charge(computing_);
    close_wave(wave + 1 == waves);
  }
}

void StageRun::open_pass(const std::string& space, bool working) {
  working_ = working;
  counting_ = shape() == Shape::tally && space != own_space();
  context_.writing_ = working && step_.writes;
  if (context_.writing_ && space == own_space()) open_file(true);
}

void StageRun::open_file(bool shared) {
  std::vector<store::TableSchema> tables = step_.declaration.tables;
  if (tables.empty() && !context_.model_) return;
  const Space* space = shape() == Shape::per_bucket ? &run_.inputs.spaces.at(own_space()) : nullptr;
  if (space != nullptr && space->piles[0].schema == nullptr)
    space = nullptr;  // a tally's cells are no people
  for (store::TableSchema& table : tables) {
    for (store::ColumnSchema& column : table.columns) fit_column(column, run_.inputs, space);
  }
  entry_.file = store::stage_file_name(step_.name(), step_.fingerprint);
  file_.emplace(run_.world, run_.job.output + "/" + entry_.file, std::move(tables), shared);
  run_.timings.charge(writing_);
}

void StageRun::visit(Bucket& bucket) {
  bucket.context_ = &context_;
  counting_ ? static_cast<TallyStage&>(*step_.stage).count(bucket, *tally_) : step_.stage->take(bucket);
  run_.timings.charge(computing_);
  if (bucket.space() != own_space()) return;
  if (file_) file_->add(bucket.number(), context_.tables_, bucket.people().hashes());
  for (store::Table& table : context_.tables_) table.clear();
  run_.timings.charge(writing_);
}

void StageRun::write_wave() {
  if (file_) file_->write_wave();
  run_.timings.charge(writing_);
}

void StageRun::close_wave(bool last) {
  if (counting_) {
    const int pile = run_.inputs.spaces.at(step_.name()).piles[0].pile;
    tally_->pack(*tally_exchange_);
    tally_exchange_->send(
        [&](int bucket, std::string_view bytes) { run_.piles.append(pile, bucket, bytes); });
    run_.timings.charge(step_.name(), "exchange");
  } else if (file_) {
    file_->close_wave(last);
    run_.timings.charge(writing_);
  }
}

void StageRun::close_pass(const std::string& space) {
  if (!space.empty() && !working_) return;
  awaits_.erase(space);
  if (!awaits_.empty()) return;
  if (shape() == Shape::tally && space != own_space()) {
    tally_exchange_.reset();
    if (step_.writes) awaits_.insert(own_space());
    return;
  }
  if (own_space().empty()) {
    while (step_.stage->conclude(context_)) {
      await_sources();
      if (!awaits_.empty()) break;
    }
    run_.timings.charge(computing_);
    if (!awaits_.empty()) return;
  }
  if (step_.writes) store();
}

void StageRun::store() {
  if (own_space().empty()) {
    open_file(false);
    if (file_) file_->add(0, context_.tables_, {});
    if (file_) file_->close_wave(true);
  }
  if (auto written = file_ ? file_->close(context_.model_, entry_) : std::nullopt)
    run_.unsynced.push_back(std::move(*written));
  file_.reset();
  if (splice_ && run_.world.is_root()) splice_->join(run_.job.output, entry_);
  stored_ = true;
  context_.tables_ =
      std::vector<store::Table>(step_.declaration.tables.begin(), step_.declaration.tables.end());

  using Counts = std::map<std::array<std::string, 3>, std::int64_t>;
  const auto add = [](Counts& into, const Counts& from) {
    for (const auto& [key, rows] : from) into[key] += rows;
  };
  for (const auto& [key, rows] : comm::reduce(run_.world, context_.counts_, add))
    entry_.counts.push_back({key[0], key[1], key[2], rows});
  run_.timings.charge(writing_);
}

}  // namespace fareflow::engine
