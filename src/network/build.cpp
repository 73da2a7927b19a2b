#include "network/build.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "core/error.hpp"
#include "network/estimates.hpp"

namespace fareflow::network {
namespace {

/// The rows of one line and branch, in the order of their sequence.
using Run = std::vector<NetworkRow>;
using SectionKey = std::tuple<Line, Station, Station>;

/// Exports write 0 for a value that they do not have.
double positive_or_unknown(double value) { return value > 0 && std::isfinite(value) ? value : kNoNumber; }
double known_or(double value, double otherwise) { return std::isnan(value) ? otherwise : value; }

std::vector<Run> split_into_runs(std::span<const NetworkRow> given, std::span<const std::string> line_names) {
  std::vector<NetworkRow> rows(given.begin(), given.end());
  std::erase_if(rows, [](const NetworkRow& row) { return row.station == Station::none; });
  std::ranges::stable_sort(rows, {},
                           [](const NetworkRow& r) { return std::tuple(r.line, r.branch, r.sequence); });
  std::vector<Run> runs;
  for (const NetworkRow& row : rows) {
    if (runs.empty() || runs.back().back().line != row.line || runs.back().back().branch != row.branch) {
      runs.push_back({row});
    } else if (const NetworkRow& before = runs.back().back(); before.station != row.station) {
      if (before.sequence == row.sequence) {
        throw InputError(fmt::format(
            "network: line {} has two stations at sequence {}. Number its stations once each, or tell its "
            "branches or directions apart in the column `branch`",
            index(row.line) < line_names.size() ? line_names[index(row.line)] : "", row.sequence));
      }
      runs.back().push_back(row);
    }
  }
  return runs;
}

bool share_a_station(const Run& a, const Run& b) {
  return std::ranges::find_first_of(a, b, {}, &NetworkRow::station, &NetworkRow::station) != a.end();
}

/// Adds the junction to each branch that names no other station of its line.
void attach_spurs(std::vector<Run>& runs) {
  const Run* trunk = nullptr;
  for (Run& run : runs) {
    if (trunk == nullptr || trunk->front().line != run.front().line) {
      trunk = &run;
      continue;
    }
    const auto meets = [&](const Run& other) {
      return &other != &run && other.front().line == run.front().line && share_a_station(run, other);
    };
    if (trunk->front().branch >= 0 || std::ranges::any_of(runs, meets)) continue;
    const auto after = std::ranges::lower_bound(*trunk, run.front().sequence, {}, &NetworkRow::sequence);
    if (after != trunk->begin()) {
      run.insert(run.begin(), {.line = run.front().line, .station = std::prev(after)->station});
    }
  }
}

/// A flag on the first row alone has no section to describe, so it speaks of the whole run.
void spread_oneway(Run& run) {
  if (!run.front().oneway || std::any_of(run.begin() + 1, run.end(), [](auto& row) { return row.oneway; }))
    return;
  for (NetworkRow& row : run) row.oneway = true;
}

/// A row describes the section before it. Where only the last row is blank, it is the section after it.
void shift_values_to_next(Run& run, double NetworkRow::* value) {
  const auto given = [&](const NetworkRow& row) { return row.*value > 0; };
  if (run.size() < 2 || given(run.back()) || !std::all_of(run.begin(), run.end() - 1, given)) return;
  for (std::size_t i = run.size() - 1; i > 0; --i) run[i].*value = run[i - 1].*value;
}

/// Two branches that pass the same stations in opposite order are a line's two directions. Each running both
/// ways would double its trains. What one leaves blank is as on the other.
void part_directions(std::vector<Run>& runs) {
  for (Run& run : runs) {
    const auto returns = [&](const Run& other) {
      return &other != &run && other.front().line == run.front().line &&
             std::ranges::equal(run, other | std::views::reverse, {}, &NetworkRow::station,
                                &NetworkRow::station);
    };
    const auto back = std::ranges::find_if(runs, returns);
    for (std::size_t i = 1; back != runs.end() && i < run.size(); ++i) {
      run[i].oneway = true;
      for (const auto value : {&NetworkRow::run_seconds, &NetworkRow::metres, &NetworkRow::headway_seconds,
                               &NetworkRow::capacity})
        run[i].*value = known_or(positive_or_unknown(run[i].*value), (*back)[run.size() - i].*value);
    }
  }
}

/// 1 if the run is listed against the branches before it, as the return run of a timetable is.
std::uint8_t direction_of(const Run& run, const std::map<SectionKey, Section>& sections) {
  int along = 0;
  for (std::size_t i = 1; i < run.size(); ++i) {
    const Station from = run[i - 1].station, to = run[i].station;
    if (const auto same = sections.find({run[i].line, from, to}); same != sections.end()) {
      along += same->second.direction == 0 ? 1 : -1;
    } else if (const auto back = sections.find({run[i].line, to, from}); back != sections.end()) {
      along += back->second.direction == 0 ? -1 : 1;
    }
  }
  return along < 0 ? 1 : 0;
}

/// Branches on one section add their trains.
void add_section(std::map<SectionKey, Section>& sections, const Section& added) {
  const auto [place, is_new] = sections.try_emplace({added.line, added.from, added.to}, added);
  if (is_new) return;
  Section& s = place->second;
  s.run_seconds = known_or(s.run_seconds, added.run_seconds);
  s.metres = known_or(s.metres, added.metres);
  s.capacity = known_or(s.capacity, added.capacity);
  s.headway_seconds = known_or(1 / (1 / s.headway_seconds + 1 / added.headway_seconds),
                               known_or(s.headway_seconds, added.headway_seconds));
}

std::vector<Section> sections_of(std::span<const Run> runs) {
  std::map<SectionKey, Section> sections;
  for (const Run& run : runs) {
    const std::uint8_t direction = direction_of(run, sections);
    double headway_seconds = positive_or_unknown(run.front().headway_seconds);
    for (std::size_t i = 1; i < run.size(); ++i) {
      const NetworkRow& row = run[i];
      headway_seconds = known_or(positive_or_unknown(row.headway_seconds), headway_seconds);
      Section s{run[i - 1].station,
                row.station,
                row.line,
                direction,
                positive_or_unknown(row.run_seconds),
                positive_or_unknown(row.metres),
                headway_seconds,
                known_or(positive_or_unknown(row.capacity), positive_or_unknown(run[i - 1].capacity))};
      add_section(sections, s);
      if (row.oneway) continue;
      std::swap(s.from, s.to);
      s.direction = 1 - direction;
      add_section(sections, s);
    }
  }
  const auto values = sections | std::views::values;
  return {values.begin(), values.end()};
}

void set_walks(MetroGraph& graph, std::span<const TransferRow> transfers, double default_seconds) {
  std::map<std::tuple<Station, Line, Line>, double> walks;
  std::vector<double> all_seconds;
  for (const TransferRow& row : transfers) {
    if (!(row.walk_seconds >= 0)) continue;
    double& seconds = walks[{row.station, row.from_line, row.to_line}];
    seconds = std::max(seconds, row.walk_seconds);
    all_seconds.push_back(row.walk_seconds);
  }
  const double usual_seconds = median_or(std::move(all_seconds), default_seconds);
  for (const Station station : graph.stations()) {
    for (const std::int32_t place : graph.arriving(station)) {
      const SectionId in{place};
      for (const SectionId out : graph.leaving(station)) {
        const Line from = graph.section(in).line, to = graph.section(out).line;
        auto given = walks.find({station, from, to});
        if (given == walks.end()) given = walks.find({station, to, from});
        const double otherwise = from == to ? 0 : usual_seconds;
        graph.turn(in, out).walk_seconds = given != walks.end() ? given->second : otherwise;
      }
    }
  }
}

/// Trains of `line` run from `before` through `at` to `after`, and back, wherever those sections exist.
void run_through(MetroGraph& graph, Line line, Station before, Station at, Station after) {
  for (const auto& [from, to] : {std::pair(before, after), std::pair(after, before)}) {
    const SectionId in = graph.find(line, from, at), out = graph.find(line, at, to);
    if (in != SectionId::none && out != SectionId::none) graph.turn(in, out) = {.change = false};
  }
}

/// The run ends at `end`, reached from `before`: its trains go on along any branch that keeps their
/// direction.
void join_spur(MetroGraph& graph, Line line, Station before, Station end) {
  const SectionId in = graph.find(line, before, end), out = graph.find(line, end, before);
  if (in == SectionId::none && out == SectionId::none) return;  // closed
  const int inward = in != SectionId::none ? graph.section(in).direction : 1 - graph.section(out).direction;
  for (const SectionId id : graph.leaving(end)) {
    const Section& next = graph.section(id);
    if (next.line == line && next.direction == inward) run_through(graph, line, before, end, next.to);
  }
  for (const std::int32_t place : graph.arriving(end)) {
    const Section& last = graph.sections()[place];
    if (last.line == line && last.direction != inward) run_through(graph, line, before, end, last.from);
  }
}

void connect_run(MetroGraph& graph, const Run& run) {
  if (run.size() < 2) return;
  const Line line = run.front().line;
  const std::size_t last = run.size() - 1;
  for (std::size_t i = 1; i < last; ++i) {
    run_through(graph, line, run[i - 1].station, run[i].station, run[i + 1].station);
  }
  const std::size_t first_visit =
      std::ranges::find(run, run[last].station, &NetworkRow::station) - run.begin();
  if (first_visit < last) {
    // A loop goes round again; a balloon at a line's end leads back the way that the train came.
    const Station next = run[first_visit == 0 ? 1 : first_visit - 1].station;
    run_through(graph, line, run[last - 1].station, run[last].station, next);
  } else {
    join_spur(graph, line, run[last - 1].station, run[last].station);
  }
  if (first_visit > 0) join_spur(graph, line, run[1].station, run[0].station);
}

}  // namespace

MetroGraph build_graph(std::span<const NetworkRow> rows, std::span<const TransferRow> transfers,
                       const GraphSettings& settings, std::span<const std::string> line_names) {
  std::vector<Run> runs = split_into_runs(rows, line_names);
  for (Run& run : runs) {
    for (const auto value : {&NetworkRow::run_seconds, &NetworkRow::metres}) shift_values_to_next(run, value);
  }
  attach_spurs(runs);
  part_directions(runs);
  std::vector<Position> positions;
  for (Run& run : runs) {
    spread_oneway(run);
    for (const NetworkRow& row : run) {
      positions.resize(std::max(positions.size(), index(row.station) + 1));
      if (!positions[index(row.station)].known()) positions[index(row.station)] = row.position;
    }
  }
  std::vector<Section> sections = sections_of(runs);
  estimate_missing(sections, positions, settings);
  for (const auto& [a, b] : settings.closed) {
    std::erase_if(sections, [&](const Section& s) { return std::minmax(s.from, s.to) == std::minmax(a, b); });
  }

  MetroGraph graph(std::move(sections), positions);
  set_walks(graph, transfers, settings.walk_seconds);
  for (const Run& run : runs) connect_run(graph, run);
  return graph;
}

}  // namespace fareflow::network
