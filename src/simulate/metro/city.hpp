#pragma once

#include <array>
#include <string>
#include <vector>

#include "network/build.hpp"
#include "simulate/draws.hpp"
#include "simulate/simulation.hpp"

namespace fareflow::simulate {

/// What a rider goes to a station for.
enum class Use : std::uint8_t { home, work, leisure, sights, terminal };

/// An invented city and its metro, the same for every seed: eleven lines across a loop.
class MetroCity {
 public:
  struct Stop {
    Word name;
    Position position;
    std::array<double, 5> land{};  ///< shares, by Use
    double size = 1;               ///< how much there is around it, against a typical station
    double gate_seconds = 0;       ///< the walk between gates and platform
    int device_prefix = 0;
  };

  MetroCity();

  const network::MetroGraph& graph() const { return graph_; }
  std::size_t station_count() const { return stops_.size(); }
  const Stop& stop(Station station) const { return stops_[index(station)]; }

  Station anywhere(Use use, Random& random) const { return Station{anywhere_[index(use)].draw(random)}; }
  /// Nearer stations are likelier. Never `from` itself.
  Station destination(Station from, Use use, Random& random) const {
    return Station{destinations_[index(from)][index(use)].draw(random)};
  }

  /// The inputs `network`, `transfers`, `stations` and `places`, and the true land use.
  std::vector<TextFile> files() const;

 private:
  void lay_lines(Random& random);
  void add_transfers(Random& random);
  std::string places() const;

  std::vector<Stop> stops_;
  std::vector<network::NetworkRow> rows_;
  std::vector<network::TransferRow> transfers_;
  network::MetroGraph graph_;
  std::array<Choice, 5> anywhere_;                   ///< by Use
  std::vector<std::array<Choice, 5>> destinations_;  ///< by origin and Use
};

}  // namespace fareflow::simulate
