#include "engine/stage.hpp"
#include "stages/metro/station_positions.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class ReportPositions : public GlobalStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "report_positions",
            .about = "Lists where the metro's stations lie.",
            .needs = {from_stage("network") | from_input("stations")},
            .tables = {{"station_positions",
                        "A row for each station with a position or a name.",
                        {name<Station>("station"), text("name", "as `stations` gives it"), real("lat"),
                         real("lon")}}}};
  }

  void run(Context& context) override {
    std::vector<std::string_view> names(context.names().count<Station>());
    const input::Rows& rows = context.rows("stations");
    const input::Column station = rows["station"], name = rows["name"];
    for (std::size_t row = 0; row < rows.size; ++row) names[station[row]] = name.text(row);
    const std::vector<Position> positions = station_positions(context);
    for (std::size_t code = 0; code < names.size(); ++code) {
      if (!names[code].empty() || positions[code].known())
        context.table("station_positions").add(code, names[code], positions[code].lat, positions[code].lon);
    }
  }
};

}  // namespace

std::unique_ptr<Stage> report_positions() { return std::make_unique<ReportPositions>(); }

}  // namespace fareflow::stages
