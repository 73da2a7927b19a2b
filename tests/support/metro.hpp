#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "network/build.hpp"
#include "network/route.hpp"

namespace fareflow::testing {

/// Stations of a sketched network are capital letters.
constexpr Station station(char letter) { return Station{letter - 'A'}; }

/// A row for each letter of each string, which is a line. Every section takes 120 s and is 1,000 m long.
inline std::vector<network::NetworkRow> network_rows(std::initializer_list<std::string_view> lines) {
  std::vector<network::NetworkRow> rows;
  std::int32_t line = 0;
  for (const std::string_view letters : lines) {
    double sequence = 0;
    for (const char letter : letters) rows.push_back({Line{line}, ++sequence, station(letter), 120, 1000});
    ++line;
  }
  return rows;
}

/// The stations of each leg, as in "ABC CD".
inline std::string spell(const network::MetroGraph& graph, const network::Route& route) {
  std::string text;
  const auto letter = [](Station code) { return static_cast<char>('A' + index(code)); };
  network::for_each_leg(graph, route, [&](const network::Leg& leg) {
    if (!text.empty()) text += ' ';
    text += letter(leg.board);
    for (const network::SectionId id : leg.sections) text += letter(graph.section(id).to);
  });
  return text;
}

}  // namespace fareflow::testing
