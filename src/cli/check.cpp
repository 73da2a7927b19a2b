#include "cli/check.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/estimate.hpp"
#include "engine/fingerprint.hpp"
#include "engine/job_calendar.hpp"
#include "engine/plan.hpp"
#include "engine/record_days.hpp"
#include "input/sample.hpp"
#include "stages/list.hpp"
#include "store/folder.hpp"

namespace fareflow::cli {
namespace {

constexpr std::int64_t kSampleRows = 200'000;
/// A column of ids may have been given another role by mistake, so only the common ones of few names are
/// shown.
constexpr std::int64_t kLeastRowsShown = 10;
constexpr std::size_t kMostNames = 1000;
constexpr std::size_t kMostShown = 4;

struct CheckedInput {
  const input::InputSchema* schema;
  input::Sample sample;
};

struct Findings {
  engine::Job job;
  std::vector<CheckedInput> inputs;
  Names names;  ///< which the samples' rows give by their codes
};

/// Reads the samples as ingestion reads the inputs.
void read_samples(Findings& findings) {
  const engine::Job& job = findings.job;
  input::Dictionary dictionary;
  engine::Inputs inputs;
  inputs.small["calendar"] = input::Rows(input::input_schema("calendar"));
  for (const input::InputSchema& schema : input::input_schemas()) {
    if (!job.inputs.contains(schema.name)) continue;
    const auto& layouts = job.inputs.at(schema.name);
    input::Sample sample = read_sample(schema, layouts, dictionary, kSampleRows);
    auto& [rows, rejects, account] = sample.harvest;
    if (sample.doubt.empty()) refuse_if_unusable(schema, layouts, account, job.max_rejected);
    if (schema.name == "aliases") dictionary.set_aliases(rows);
    if (schema.name == "gtfs") dictionary.set_feed_names(rows);
    if (schema.name == "calendar") inputs.small["calendar"] = rows;
    dictionary.share(dictionary.unshared(rows));
    dictionary.to_shared_numbers(rows);
    inputs.loaded.push_back({&schema, account, engine::days_of(schema, account, job)});
    findings.inputs.push_back({&schema, std::move(sample)});
  }
  // Each refuses what a run would.
  build_calendar(job, inputs);
  service_day_start_for(job, inputs);
  if (std::ranges::all_of(findings.inputs, [](const CheckedInput& input) { return input.sample.whole; }))
    refuse_empty_period(job, inputs);

  const auto [names, codes] = dictionary.finish();
  findings.names = names;
  for (auto& [schema, sample] : findings.inputs) {
    for (std::size_t role = 0; role < schema->roles.size(); ++role) {
      if (schema->roles[role].kind != input::Kind::name) continue;
      for (Value& name : sample.harvest.rows.values[role])
        name = name == kMissing ? kMissing : codes[index(schema->roles[role].domain)][name];
    }
  }
}

std::string describe_columns(const std::vector<int>& columns, const input::Binding& binding) {
  std::vector<std::string> names;
  for (const int column : columns) {
    if (column >= input::kFirstMadeColumn)
      return binding.shape == input::Shape::tides ? "TIDES" : "the matrix";
    names.push_back(binding.header.empty() ? fmt::format("column {}", column + 1)
                                           : "'" + binding.header[column] + "'");
  }
  return names.empty() ? "nothing" : fmt::to_string(fmt::join(names, " and "));
}

std::string describe_source(const input::RoleSource& source, const input::Binding& binding,
                            const input::InputSchema& schema) {
  std::string text =
      source.constant ? "the constant " + *source.constant : describe_columns(source.columns, binding);
  for (const auto& [action, columns] : source.when)
    text += fmt::format(", for {} {}", schema.roles[schema.find("action")].choices[action],
                        describe_columns(columns, binding));
  return text;
}

std::string describe_words(const input::Role& role, const std::vector<Value>& values, const Names& names,
                           bool may_be_ids) {
  std::map<Value, std::int64_t> counts;
  for (const Value value : values) ++counts[value];
  std::vector<std::pair<Value, std::int64_t>> commonest(counts.begin(), counts.end());
  std::ranges::stable_sort(commonest, std::greater{}, [](const auto& entry) { return entry.second; });
  const bool is_name = role.kind == input::Kind::name;
  std::vector<std::string> shown;
  for (const auto& [value, rows] : commonest) {
    if (is_name && (shown.size() == kMostShown ||
                    (may_be_ids && (rows < kLeastRowsShown || counts.size() > kMostNames))))
      break;
    shown.push_back(
        fmt::format("{} ({})", (is_name ? names.sorted[index(role.domain)] : role.choices)[value], rows));
  }
  return fmt::format(
      "{}{}", is_name ? fmt::format("{} names{}", counts.size(), shown.empty() ? "" : ", such as ") : "",
      fmt::join(shown, ", "));
}

std::string describe_values(const input::Role& role, std::vector<Value> values, const Names& names,
                            bool may_be_ids) {
  using enum input::Kind;
  const std::size_t empty = std::erase(values, kMissing);
  if (values.empty()) return "always empty";
  const auto [least, most] = std::ranges::minmax(values);
  std::string found;
  if (role.kind == id || role.kind == text) {
    found = "text";
  } else if (role.kind == name || role.kind == choice) {
    found = describe_words(role, values, names, may_be_ids);
  } else if (role.kind == time || role.kind == date) {
    const auto show = [&](Seconds value) {
      return role.kind == time ? format_time(value) : format_date(day_of(value));
    };
    found = show(least) + " to " + show(most);
  } else if (role.kind == clock) {
    found = format_minute(least) + " to " + format_minute(most);
  } else if (role.kind == number || is_degrees(role.kind)) {
    const auto [low, high] = std::ranges::minmax(values, {}, to_number);
    found = fmt::format("{:g} to {:g}", to_number(low), to_number(high));
  } else {
    found = fmt::format("{} to {}", least, most);
  }
  return found + (empty > 0 ? fmt::format("; {} empty", empty) : "");
}

std::string describe_files(const std::vector<input::Layout>& layouts) {
  constexpr const char* kFormats[] = {"delimited text", "JSON Lines",   "Parquet", "xlsx", "xls",
                                      "made",           "OpenStreetMap"};
  std::size_t files = 0;
  double bytes = 0;
  for (const input::Layout& layout : layouts) {
    files += layout.files.size();
    for (const input::InputFile& file : layout.files) bytes += static_cast<double>(file.bytes);
  }
  const input::InputFile& first = layouts.front().files.front();
  if (first.format == input::Format::gtfs) return "made from gtfs";
  return fmt::format("{} ({}){}, {:.1f} MB", first.name, kFormats[index(first.format)],
                     files > 1 ? fmt::format(" and {} more", files - 1) : "", bytes / 1e6);
}

std::string describe_input(const CheckedInput& checked, const Findings& findings) {
  const input::InputSchema& schema = *checked.schema;
  const input::Sample& sample = checked.sample;
  const input::Account& account = sample.harvest.account;
  const auto& layouts = findings.job.inputs.at(schema.name);
  std::string text =
      fmt::format("{}: {}\n  {} {} rows: {} ignored, {} rejected\n", schema.name, describe_files(layouts),
                  sample.whole ? "all" : "a sample of", account.read, account.ignored, account.rejected);
  const auto list = [&](const std::map<std::string, input::Account::Cause>& causes) {
    for (const auto& [cause, rows] : causes) {
      text += fmt::format("    {} like {} line {}: {}\n", rows.rows,
                          layouts[rows.first.file.first].files[rows.first.file.second].name, rows.first.line,
                          cause);
    }
  };
  list(account.causes);
  if (account.emptied > 0)
    text += fmt::format("  {} rows are kept without a cell that cannot be read\n", account.emptied);
  list(account.emptied_for);
  std::set<std::string> unused;
  for (const auto& [file, binding] : sample.bindings) {
    for (const int column : binding.unused) unused.insert(describe_columns({column}, binding));
  }
  for (std::size_t role = 0; role < schema.roles.size(); ++role) {
    std::set<std::string> sources;
    for (const auto& [file, binding] : sample.bindings) {
      if (binding.roles[role].given()) sources.insert(describe_source(binding.roles[role], binding, schema));
    }
    if (sources.empty()) continue;
    text += fmt::format("  {:<16}from {}: {}\n", schema.roles[role].name, fmt::join(sources, " or "),
                        describe_values(schema.roles[role], sample.harvest.rows.values[role], findings.names,
                                        schema.roles[0].kind == input::Kind::id));
  }
  if (!unused.empty()) text += fmt::format("  not used: {}\n", fmt::join(unused, ", "));
  if (!sample.doubt.empty()) text += "  unless later rows settle it, a run stops at " + sample.doubt + "\n";
  return text + "\n";
}

std::string report(const Findings& findings, const engine::Plan& plan, const store::Manifest& earlier) {
  std::string text;
  for (const CheckedInput& input : findings.inputs) text += describe_input(input, findings);
  for (const std::string& line : describe_plan(plan, earlier)) text += line + "\n";
  std::vector<const input::Rows*> samples;
  samples.reserve(findings.inputs.size());
  for (const CheckedInput& input : findings.inputs) samples.push_back(&input.sample.harvest.rows);
  return text + "results go to " + findings.job.output + "\n" + estimate_run(findings.job, plan, samples);
}

}  // namespace

std::string check_job(const engine::RunOptions& options) {
  engine::Plan plan(stages::all_stages());
  Findings findings{plan.load(options.job, options.overrides)};
  plan.select(options.only);
  const store::Manifest earlier = store::inspect_folder(findings.job.output);
  plan.take_fingerprints(engine::Fingerprints(findings.job));
  plan.reuse(earlier);
  read_samples(findings);
  return report(findings, plan, earlier);
}

}  // namespace fareflow::cli
