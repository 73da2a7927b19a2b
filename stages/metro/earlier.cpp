#include "stages/metro/earlier.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/hash.hpp"

namespace fareflow::stages {
namespace {

/// Raise it when any kept counts change their layout.
constexpr std::uint64_t kLayoutVersion = 3;

std::string seal(const engine::Context& context, std::string_view basis) {
  return fmt::format("{:016x}", hash_bytes(basis, combine(kLayoutVersion, context.job().service_day_start)));
}

}  // namespace

std::vector<Station> station_codes(const engine::Context& context, const store::Results& earlier) {
  std::vector<Station> codes;
  for (const std::string& name : earlier.names(Domain::station))
    codes.push_back(context.names().find<Station>(name));
  return codes;
}

void keep_counts(engine::Context& context, std::string counts, std::string_view basis) {
  context.keep_model(std::move(counts += seal(context, basis)));
}

std::optional<std::string> find_earlier_counts(const engine::Context& context, const std::string& stage,
                                               std::string_view basis) {
  std::optional<std::string> counts = store::Results(context.job().previous).model(stage);
  const std::string expected = seal(context, basis);
  if (!counts || !counts->ends_with(expected)) return std::nullopt;
  counts->resize(counts->size() - expected.size());
  return counts;
}

std::string earlier_counts(const engine::Context& context, const std::string& stage, std::string_view basis) {
  if (auto counts = find_earlier_counts(context, stage, basis)) return std::move(*counts);
  const std::string& previous = context.job().previous;
  if (store::Results(previous).manifest().find(stage) == nullptr)
    throw InputError(fmt::format("{} cannot be updated: stage {} did not run there", previous, stage));
  throw InputError(
      fmt::format("{} cannot be updated: stage {} counted there with other settings, another network "
                  "or another version of fareflow. Use the same, or run all days again",
                  previous, stage));
}

DayRange tally_days(engine::Context& context, const std::string& stage, std::string_view basis) {
  DayRange days = context.reported({"taps", "trips", "od_counts"});
  if (context.job().update) {
    const std::string text = earlier_counts(context, stage, basis);
    const DayRange earlier{std::stoi(text), std::stoi(text.substr(text.find(' ')))};
    if (days.size() == 0) days = earlier;
    if (earlier.size() > 0) days = {std::min(days.first, earlier.first), std::max(days.last, earlier.last)};
    days = days.within(context.job().period);
  }
  keep_counts(context, fmt::format("{} {}", days.first, days.last), basis);
  return days;
}

void for_each_earlier_row(const engine::Context& context, std::string_view table, int first_bucket,
                          int end_bucket, std::initializer_list<std::string_view> columns,
                          const std::function<void(Day, const Value*)>& visit) {
  const store::Results earlier(context.job().previous);
  const std::vector<Station> codes = station_codes(context, earlier);
  const auto reader = earlier.open(table);
  const std::size_t date = reader->column("date");
  std::vector<std::pair<std::size_t, bool>> sources;
  for (const std::string_view name : columns) {
    sources.emplace_back(reader->column(name),
                         reader->schema().columns[reader->column(name)].domain == Domain::station);
  }
  std::vector<Value> values(sources.size());
  const auto visit_batch = [&](const store::Batch& batch) {
    for (std::size_t row = 0, rows = batch.rows(); row < rows; ++row) {
      const auto day = static_cast<Day>(batch.value(row, date));
      if (!context.job().keeps_earlier(day)) continue;
      for (std::size_t i = 0; i < sources.size(); ++i) {
        const Value value = batch.value(row, sources[i].first);
        values[i] = sources[i].second ? static_cast<Value>(codes[value]) : value;
      }
      visit(day, values.data());
    }
  };
  reader->for_each_batch(visit_batch, first_bucket, end_bucket);
}

}  // namespace fareflow::stages
