#include "engine/context.hpp"

#include <algorithm>
#include <numeric>

#include "core/archive.hpp"
#include "engine/carry.hpp"
#include "engine/record_days.hpp"
#include "engine/run_state.hpp"

namespace fareflow::engine {

Context::Context(RunState& run, const Step& step)
    : run_(run), step_(step), service_days_{&run.calendar, run.job.service_day_start} {
  for (const store::TableSchema& schema : step.declaration.tables) tables_.emplace_back(schema);
}

const Job& Context::job() const { return run_.job; }
const Names& Context::names() const { return run_.inputs.names; }
const Calendar& Context::calendar() const { return run_.calendar; }

bool Context::has(std::string_view input) const {
  return run_.job.inputs.contains(input::input_schema(input).name);
}

const input::Rows& Context::rows(std::string_view input) const {
  return run_.inputs.small.at(std::string(input));
}

std::int64_t Context::count_rows(std::string_view input) const {
  const LoadedInput* loaded = run_.inputs.find(input);
  return loaded == nullptr ? 0 : loaded->account.read - loaded->account.ignored - loaded->account.rejected;
}

DayRange Context::observed(std::initializer_list<std::string_view> inputs) const {
  DayRange all;
  for (const std::string_view input : inputs) {
    const LoadedInput* loaded = run_.inputs.find(input);
    if (loaded == nullptr || loaded->days.size() == 0) continue;
    all = all.size() == 0
              ? loaded->days
              : DayRange{std::min(all.first, loaded->days.first), std::max(all.last, loaded->days.last)};
  }
  return all;
}

DayRange Context::reported(std::initializer_list<std::string_view> inputs) const {
  return observed(inputs).within(job().period);
}

DayRange Context::watched(std::initializer_list<std::string_view> inputs) const {
  const std::vector<Day> days = engine::full_days(job(), run_.inputs, inputs, observed(inputs), {});
  return days.empty() ? DayRange{} : DayRange{days.front(), days.back()};
}

std::vector<Day> Context::full_days(std::initializer_list<std::string_view> inputs,
                                    std::optional<Mode> mode) const {
  return engine::full_days(job(), run_.inputs, inputs, job().period, mode);
}

DayRange Context::changed_days() const { return engine::changed_days(run_); }

Seconds Context::interval_of(std::string_view counts) const {
  const LoadedInput* loaded = run_.inputs.find(counts);
  return std::gcd(kHour, loaded != nullptr ? loaded->account.clock_step : 0);
}

void Context::put(const std::type_info& type, std::shared_ptr<const void> product) {
  run_.products.put(type, step_.number, std::move(product));
}

const void* Context::find(const std::type_info& type) const { return run_.products.find(type, step_.sees); }

store::Table& Context::table(std::string_view name) {
  const auto& schemas = step_.declaration.tables;
  return tables_.at(std::ranges::find(schemas, name, &store::TableSchema::name) - schemas.begin());
}

void Context::note(std::string_view message) const {
  run_.progress.say(step_.declaration.name + ": " + std::string(message));
}

std::vector<std::string> Context::spread(std::size_t tasks,
                                         const std::function<std::string(std::size_t)>& work) {
  const std::size_t ranks = run_.world.size();
  std::vector<std::string> mine;
  for (std::size_t task = run_.world.rank(); task < tasks; task += ranks) mine.push_back(work(task));

  std::vector<std::string> results(tasks);
  std::size_t rank = 0;
  for (std::string& bytes : gather(to_bytes(mine))) {
    std::size_t task = rank++;
    for (std::string& result : from_bytes<std::vector<std::string>>(std::move(bytes)))
      results[std::exchange(task, task + ranks)] = std::move(result);
  }
  return results;
}

std::vector<std::string> Context::gather(const std::string& bytes) { return run_.world.all_gather(bytes); }

std::optional<std::string> Context::reduce(const std::function<std::string()>& bytes,
                                           const std::function<void(std::string)>& absorb) {
  return run_.world.reduce(bytes, absorb);
}

}  // namespace fareflow::engine
