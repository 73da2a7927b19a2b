#include "engine/job.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "core/calendar.hpp"
#include "core/error.hpp"
#include "engine/job_file.hpp"
#include "engine/record_days.hpp"
#include "engine/report.hpp"
#include "input/timezone.hpp"

namespace fareflow::engine {
namespace {

/// Walks down the sections, and gives each value to all settings of its key.
void assign_section(const JobFile& file, const JobFile::Entry& section,
                    const std::vector<const Setting*>& settings, Job& job) {
  const std::string prefix = section.key.empty() ? "" : section.key + ".";
  std::vector<std::string> known;
  if (prefix.empty()) known = {"inputs"};
  for (const Setting* setting : settings) {
    if (!setting->key.starts_with(prefix)) continue;
    known.push_back(
        setting->key.substr(prefix.size(), setting->key.find('.', prefix.size()) - prefix.size()));
  }

  for (const JobFile::Entry& entry : file.entries(section, known)) {
    if (entry.key == "inputs") continue;
    if (std::ranges::count(settings, entry.key, &Setting::key) == 0) {
      assign_section(file, entry, settings, job);
      continue;
    }
    for (const Setting* setting : settings) {
      if (setting->key == entry.key) file.assign(entry, *setting);
    }
    if (!entry.node.IsNull()) job.keys.insert(entry.key);
  }
}

/// Leaves the built-in calendars in the list, and makes the others an input.
void read_calendar_files(const JobFile& file, const JobFile::Entry& entry, Job& job) {
  std::erase_if(job.calendars, [&](const std::string& name) {
    if (built_in_calendar(name)) return false;
    if (name.find_first_of("./") == std::string::npos && !std::filesystem::exists(file.resolve(name))) {
      file.fail(
          entry,
          fmt::format("there is no calendar '{}'. Write CN, or a file with the columns date and kind", name));
    }
    job.inputs["calendar"].push_back({.setting = "calendar", .files = file.find_files(entry, name)});
    return true;
  });
}

}  // namespace

std::vector<Setting> job_settings(Job& job) {
  return {
      path_setting("output", job.output, "The results folder; `results` unless set."),
      setting(
          "calendar", job.calendars,
          "`CN`, or files of date, kind (holiday or workday) and name. Without any, weekends alone are off."),
      date_setting("period.from", job.period.first,
                   "The first day to report. Records outside the period only close rings and trips."),
      date_setting("period.to", job.period.last, "The last day to report."),
      path_setting("previous", job.previous, "The results folder of the run before this one."),
      setting("update", job.update, "Adds the inputs, which hold new days alone, to the days of `previous`."),
      dates_setting("replace_days", job.replace_days, "Days of `previous` that an update leaves out."),
      choice_setting("held_records", job.held_records, {"refuse", "skip", "add"},
                     "What an update does with records from a time that `previous` holds: `skip` for copies, "
                     "`add` for late ones."),
      clock_setting("service_day_start", job.service_day_start, "Earlier taps belong to the day before."),
      setting(
          "timezone", job.timezone,
          "Of the local clock, such as Asia/Shanghai or +08:00. Needed only for times in UTC or since 1970."),
      setting("seed", job.seed, "Of all random numbers."),
      setting("max_rejected", job.max_rejected,
              "The run stops if a larger share of an input's rows cannot be read in full.", kShare),
      bytes_setting(
          "memory_per_rank", job.memory_per_rank,
          "What does not fit spills to `scratch`. Unless set, three quarters of a rank's share of the "
          "machine or the Slurm allocation.",
          1 << 20),
      path_setting("scratch", job.scratch, "A folder to spill to; the results folder unless set."),
      setting("checkpoint_seconds", job.checkpoint_seconds,
              "How often the rows read and the stages finished are saved for a resume."),
      bytes_setting("read_bytes", job.read_bytes, "How much of a file a rank parses at a time.", 1),
      setting("slice_rows", job.slice_rows, "About how many rows of a bucket the stages see at a time.",
              kFromOne),
      bytes_setting("exchange_bytes", job.exchange_bytes,
                    "The most that a rank sends or receives in one round.", 1),
  };
}

Job load_job(const std::string& path, const std::vector<std::string>& overrides,
             const std::vector<const Setting*>& stage_settings) {
  const JobFile file(path, overrides);
  Job job;
  std::vector<Setting> own = job_settings(job);
  ReportSettings report;  // only checked here: the report reads them from the stored job
  std::ranges::move(report_settings(report), std::back_inserter(own));
  std::vector<const Setting*> settings = stage_settings;
  for (const Setting& setting : own) settings.push_back(&setting);
  assign_section(file, file.root(), settings, job);

  if (job.output.empty()) job.output = file.resolve("results");
  if (job.scratch.empty()) job.scratch = job.output;
  if (job.scratch != job.output && !std::filesystem::is_directory(job.scratch))
    throw InputError(fmt::format("{}: scratch: there is no folder {}", path, job.scratch));
  job.read_bytes = std::min<std::int64_t>(job.read_bytes, 64 << 20);
  if (job.period.size() == 0) throw InputError(path + ": period.from lies after period.to");
  std::error_code absent;
  if (job.update ? job.previous.empty() || std::filesystem::equivalent(job.previous, job.output, absent)
                 : !job.replace_days.empty()) {
    throw InputError(path +
                     ": to add or replace days, set `update: true`, the earlier results as `previous`, and "
                     "another folder as `output`");
  }
  const input::Timezone known_zone(job.timezone);
  if (job.update) job.held = records_taken_over(job);
  for (const JobFile::Entry& entry : file.entries(file.root(), {})) {
    if (entry.key == "inputs") read_inputs(file, entry, job);
  }
  if (job.inputs.empty())
    throw InputError(path + " names no files. Add them under `inputs:`, as in `tickets: tickets.csv`");
  for (const JobFile::Entry& entry : file.entries(file.root(), {})) {
    if (entry.key == "calendar") read_calendar_files(file, entry, job);
  }
  job.yaml = YAML::Dump(file.root().node);
  return job;
}

}  // namespace fareflow::engine
