#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/text.hpp"
#include "engine/context.hpp"

namespace fareflow::stages {

/// Reads stations' names that are joined by `|`. The stage must declare that it uses `aliases`.
class StationPathReader {
 public:
  explicit StationPathReader(const engine::Context& context) : names_(&context.names()) {
    const input::Rows& rows = context.rows("aliases");
    const input::Column name = rows["name"], station = rows["station"];
    for (std::size_t row = 0; row < rows.size; ++row) {
      aliases_.try_emplace(normalise(name.text(row)), normalise(station.text(row)));
    }
  }

  /// `none` stands for a name that no input holds.
  std::vector<Station> read(std::string_view text) const {
    std::vector<Station> stations;
    const std::string plain = normalise(text);
    for (std::size_t start = 0, end = 0; start < plain.size(); start = end + 1) {
      end = std::min(plain.find('|', start), plain.size());
      const std::string name(trim(std::string_view(plain).substr(start, end - start)));
      if (name.empty()) continue;
      const auto alias = aliases_.find(name);
      stations.push_back(names_->find<Station>(alias == aliases_.end() ? name : alias->second));
    }
    return stations;
  }

 private:
  const Names* names_;
  std::map<std::string, std::string> aliases_;
};

}  // namespace fareflow::stages
