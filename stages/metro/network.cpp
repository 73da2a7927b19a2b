#include <fmt/format.h>

#include "core/error.hpp"
#include "engine/stage.hpp"
#include "network/build.hpp"
#include "stages/metro/station_path.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

/// Provides network::MetroGraph.
class MetroNetwork : public GlobalStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {
        .name = "network",
        .about = "Joins the metro's lines into a graph, and estimates what the input leaves out.",
        .needs = {from_input("network")},
        .uses = {from_input("transfers"), from_input("aliases")},
        .settings =
            {setting("closed", closed_,
                     "Sections without trains, each as `STATION|NEIGHBOUR`, or a longer stretch as `A|B|C`."),
             setting("stop_seconds", settings_.stop_seconds,
                     "Lost at each stop, if no section has both a length and a run time."),
             setting("metres_per_second", settings_.metres_per_second, "The speed between stops, likewise.",
                     kPositive),
             setting("section_metres", settings_.section_metres,
                     "If no section has a length, a run time or positions.", kPositive),
             setting("headway_seconds", settings_.headway_seconds, "If no line has a headway.", kPositive),
             setting("walk_seconds", settings_.walk_seconds, "At a change, if there are no `transfers`.")},
        .tables = {
            {"sections",
             "A row for each line, section and direction, with the values that were given or estimated.",
             {name<Line>("line"), small("direction", "0 along the line's sequence, 1 against it"),
              name<Station>("from_station"), name<Station>("to_station"), real("run_seconds"), real("metres"),
              real("headway_seconds"), real("capacity")}}}};
  }

  void run(Context& context) override {
    const std::vector<network::NetworkRow> rows = network_rows(context.rows("network"));
    const std::vector<network::TransferRow> transfers = transfer_rows(context.rows("transfers"));
    const auto build = [&] {
      return network::build_graph(rows, transfers, settings_, context.names().all<Line>());
    };
    if (!closed_.empty()) settings_.closed = closed_sections(context, build());
    const network::MetroGraph& graph = context.provide(build());
    for (const network::Section& s : graph.sections()) {
      context.table("sections")
          .add(s.line, s.direction, s.from, s.to, s.run_seconds, s.metres, s.headway_seconds, s.capacity);
    }
  }

 private:
  static std::vector<network::NetworkRow> network_rows(const input::Rows& rows) {
    const input::Column line = rows["line"], sequence = rows["sequence"], station = rows["station"],
                        run = rows["run_seconds"], metres = rows["metres"], headway = rows["headway_seconds"],
                        capacity = rows["capacity"], lat = rows["lat"], lon = rows["lon"],
                        branch = rows["branch"], oneway = rows["oneway"];
    std::vector<network::NetworkRow> result;
    result.reserve(rows.size);
    for (std::size_t i = 0; i < rows.size; ++i) {
      result.push_back({line.code<Line>(i),
                        static_cast<double>(sequence[i]),
                        station.code<Station>(i),
                        run.number(i),
                        metres.number(i),
                        headway.number(i),
                        capacity.number(i),
                        {lat.number(i), lon.number(i)},
                        branch.code(i, -1),
                        oneway.code(i, false)});
    }
    return result;
  }

  static std::vector<network::TransferRow> transfer_rows(const input::Rows& rows) {
    const input::Column station = rows["station"], from = rows["from_line"], to = rows["to_line"],
                        walk = rows["walk_seconds"];
    std::vector<network::TransferRow> result;
    result.reserve(rows.size);
    for (std::size_t i = 0; i < rows.size; ++i) {
      result.push_back({station.code<Station>(i), from.code<Line>(i), to.code<Line>(i), walk.number(i)});
    }
    return result;
  }

  std::vector<std::pair<Station, Station>> closed_sections(const Context& context,
                                                           const network::MetroGraph& open) const {
    const auto runs = [&](Station from, Station to) {
      return std::ranges::any_of(open.leaving(from),
                                 [&](network::SectionId id) { return open.section(id).to == to; });
    };
    const StationPathReader reader(context);
    std::vector<std::pair<Station, Station>> closed;
    for (const std::string& text : closed_) {
      const std::vector<Station> path = reader.read(text);
      bool found = path.size() > 1;
      for (std::size_t i = 1; i < path.size(); ++i) {
        found = found && (runs(path[i - 1], path[i]) || runs(path[i], path[i - 1]));
        closed.emplace_back(path[i - 1], path[i]);
      }
      if (!found) {
        throw InputError(
            fmt::format("network.closed: '{}' is no stretch of the network. Name neighbouring stations in "
                        "order, joined by |",
                        text));
      }
    }
    return closed;
  }

  network::GraphSettings settings_;
  std::vector<std::string> closed_;
};

}  // namespace

std::unique_ptr<Stage> metro_network() { return std::make_unique<MetroNetwork>(); }

}  // namespace fareflow::stages
