#include "cli/init_guess.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "core/text.hpp"
#include "input/words.hpp"

namespace fareflow::cli {
namespace {

using input::Kind;
using input::Role;

// How much each kind of evidence counts.
constexpr double kByName = 10;
constexpr double kByWords = 6;
constexpr double kByHint = 5;
constexpr double kByContent = 1;
constexpr double kMissingRole = -8;

constexpr std::size_t kMostWords = 20;  ///< in a column of choices

constexpr std::string_view kStarts = "start begin inicio entry depart checkin intime 进站 开始 出发 发车";
constexpr std::string_view kEnds = "end fin exit arriv checkout outtime stoptime 出站 结束 到达";
constexpr std::string_view kOrigins = "origin origen from start entry instation 起点 进站 出发 始发";
constexpr std::string_view kDestinations = "dest =to tostation end exit outstation 终点 出站 到达";

/// Parts of headers that suggest a role. One that begins with `=` must be the whole header.
const std::map<std::string_view, std::string_view> kHints{
    {"card", "card user usuario tarjeta cartao token rider customer media 卡 用户"},
    {"passenger", "passenger pax person travel idcard idno 旅客 乘客 证件"},
    {"time", "time date fecha hora period 时间"},
    {"date", "date day fecha 日期"},
    {"departure", kStarts},
    {"entry_time", kStarts},
    {"arrival", kEnds},
    {"exit_time", kEnds},
    {"from_station", kOrigins},
    {"entry_station", kOrigins},
    {"origin", kOrigins},
    {"to_station", kDestinations},
    {"exit_station", kDestinations},
    {"destination", kDestinations},
    {"action", "type action event inout status flag 类型 进出"},
    {"station", "station stn estacion stopname =stop =id 站"},
    {"stop_id", "stopid stopcode"},
    {"line", "line route linea ruta 线路"},
    {"device", "device equ gate terminal reader 设备 闸机"},
    {"vehicle", "vehicle carno busno busid plate 车牌 车辆"},
    {"fare", "fare price amount money 票价 金额"},
    {"train", "train 车次"},
    {"ticket_id", "ticketno ticketnum"},
    {"trips", "trips count flow volume passengers 客流 人数"},
    {"entries", "entries inflow 进站"},
    {"exits", "exits outflow 出站"},
    {"sequence", "seq order"},
    {"city", "city 城市"},
    {"lat", "lat"},
    {"lon", "lon lng"}};

bool hints_at(const Role& role, const std::string& key) {
  const auto hints = kHints.find(role.name);
  if (hints == kHints.end()) return false;
  return std::ranges::any_of(hints->second | std::views::split(' '), [&](const auto& part) {
    const std::string_view hint(part.begin(), part.end());
    return hint.starts_with('=') ? key == hint.substr(1) : key.find(hint) != std::string::npos;
  });
}

bool is_named(const Role& role, const std::string& key) {
  return key == input::header_key(role.name) ||
         std::ranges::any_of(role.headers,
                             [&](const std::string& other) { return key == input::header_key(other); });
}

bool can_hold(const Role& role, const ColumnProfile& column) {
  using enum Content;
  const Content content = column.content;
  if (role.kind == Kind::time) return content == time || content == date || content == clock;
  if (role.kind == Kind::date) return content == time || content == date;
  if (role.kind == Kind::clock) return content == clock || content == whole || content == time;
  if (is_numeric(role.kind)) return content == whole || content == decimal;
  if (role.kind == Kind::choice)
    return role.need != input::Need::nothing
               ? column.values.size() <= kMostWords && content != time && content != date
               : content != empty && unknown_words(role, column).empty();
  return content == text || content == whole || content == decimal;
}

double evidence(const Role& role, const ColumnProfile& column, const input::InputSchema& schema) {
  if (role.kind == Kind::rest) return 0;
  const bool required = role.need != input::Need::nothing;
  // Without a column such as `status`, refunds would count as rides. So its unknown words must be mapped.
  const bool decides = role.decisive && role.kind == Kind::choice && column.values.size() <= kMostWords;
  if (is_named(role, column.key) && (required || decides || can_hold(role, column))) return kByName;
  if (!can_hold(role, column) || column.filled == 0) return 0;
  // Of several columns that fit, an id or a time is the one that varies most.
  const double variety = static_cast<double>(column.values.size()) / static_cast<double>(column.filled + 1);
  if (role.kind == Kind::choice && column.content == Content::text &&
      unknown_words(role, column).size() + 2 <= column.values.size())
    return kByWords + (required ? 1 : 0);
  if (hints_at(role, column.key))
    return kByHint + (role.kind == Kind::id || role.kind == Kind::time ? variety : 0);
  if (!schema.records) return 0;
  const auto is_line = [](const auto& value) {
    return value.first.ends_with("号线") || value.first.starts_with("Line ");
  };
  if (role.name == "line" && std::ranges::count_if(column.values, is_line) > 1) return kByContent;
  if (required && role.kind == Kind::time && column.content != Content::clock) return kByContent + variety;
  if (role.kind == Kind::id && column.content != Content::decimal) return kByContent + variety;
  const bool is_station = role.domain == Domain::station || role.domain == Domain::rail_station;
  return column.key.empty() && is_station && column.content == Content::text && column.values.size() > 4
             ? kByContent
             : 0;
}

/// A time in two columns.
void join_date_and_clock(const TableProfile& table, std::vector<int>& columns) {
  const Content content = table.columns[columns[0]].content;
  if (content == Content::time) return;
  const auto other = std::ranges::find(
      table.columns, content == Content::clock ? Content::date : Content::clock, &ColumnProfile::content);
  if (other == table.columns.end()) return;
  columns.insert(content == Content::clock ? columns.begin() : columns.end(), other - table.columns.begin());
}

/// Where only an exit is charged, about half the fares are 0.
void tell_action_by_fare(const TableProfile& table, Guess& guess) {
  for (int place = 0; place < std::ssize(table.columns); ++place) {
    const ColumnProfile& column = table.columns[place];
    const bool is_fare = guess.roles.contains("fare") ? guess.roles["fare"].columns == std::vector{place}
                                                      : column.content == Content::decimal;
    for (const auto& [value, rows] : column.values) {
      if (!is_fare || input::choice_key(value) != "0" || 3 * rows < column.filled ||
          3 * rows > 2 * column.filled)
        continue;
      guess.roles["action"] = guess.roles["fare"] = {{place}};
      guess.free_fare = value;
      return;
    }
  }
}

Guess fit(const TableProfile& table, const input::InputSchema& schema) {
  std::vector<std::tuple<double, const Role*, int>> pairs;
  for (const Role& role : schema.roles) {
    for (int place = 0; place < std::ssize(table.columns); ++place)
      pairs.emplace_back(evidence(role, table.columns[place], schema), &role, place);
  }
  std::ranges::stable_sort(pairs, std::greater{}, [](const auto& pair) { return std::get<0>(pair); });
  Guess guess{&schema};
  std::set<int> taken;
  for (const auto& [score, role, place] : pairs) {
    if (score == 0 || guess.roles.contains(role->name) || !taken.insert(place).second) continue;
    Guess::Source& source = guess.roles[role->name] = {{place}, score == kByName};
    if (role->kind == Kind::time) join_date_and_clock(table, source.columns);
    source.certain &= source.columns.size() == 1;
    guess.score += score;
  }
  if (schema.name == "taps" && !guess.roles.contains("action")) tell_action_by_fare(table, guess);
  for (const Role& role : schema.roles) {
    if (guess.roles.contains(role.name)) continue;
    if (role.need != input::Need::nothing) {
      guess.missing.push_back(role.name);
      // Taps of one kind, such as boardings, need no column for it.
      guess.score += role.name == "action" ? -kByContent : kMissingRole;
    } else if (std::ranges::any_of(table.columns,
                                   [&](const auto& column) { return is_named(role, column.key); })) {
      guess.roles[role.name] = {};
    }
  }
  return guess;
}

/// TIDES and matrices, which the reader knows by itself.
std::optional<Guess> known_shape(const TableProfile& table) {
  input::Grid grid{table.header};
  grid.insert(grid.end(), table.rows.begin(),
              table.rows.begin() + std::min<std::size_t>(table.rows.size(), 49));
  for (const char* name : {"taps", "od_counts"}) {
    const input::InputSchema& schema = input::input_schema(name);
    const input::Binding binding = find_heading(grid, schema, {}).binding;
    if (binding.shape == input::Shape::plain) continue;
    Guess guess{&schema, binding.shape};
    if (binding.shape == input::Shape::matrix && !binding.roles[schema.find("date")].given())
      guess.missing = {"date"};
    return guess;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Guess> guess_input(const TableProfile& table, const std::string& file_name) {
  std::optional<Guess> shaped = known_shape(table), best;
  if (shaped && shaped->shape == input::Shape::tides) return shaped;
  for (const input::InputSchema& schema : input::input_schemas()) {
    if (schema.name == "gtfs") continue;
    Guess guess = fit(table, schema);
    if (guess.score <= 0 || guess.missing.size() > 1) continue;
    if (input::header_key(file_name).find(input::header_key(schema.name)) != std::string::npos)
      guess.score += kByHint;
    if (!best || guess.score > best->score) best = std::move(guess);
  }
  // Rows of numbers may look like a matrix, but a matrix has no header that names every needed role.
  const auto is_sure = [&](const Role& role) {
    return role.need == input::Need::nothing ||
           (best->roles.contains(role.name) && best->roles.at(role.name).certain);
  };
  return !shaped || (best && std::ranges::all_of(best->schema->roles, is_sure)) ? best : shaped;
}

std::vector<std::string> unknown_words(const Role& role, const ColumnProfile& column) {
  const auto known = input::choice_words(role);
  std::vector<std::string> unknown;
  for (const auto& [value, rows] : column.values) {
    if (!known.contains(input::choice_key(value))) unknown.push_back(value);
  }
  std::ranges::stable_sort(unknown, std::greater{},
                           [&](const std::string& value) { return column.values.at(value); });
  return unknown;
}

bool boardings_name_routes(const TableProfile& table, const Guess& guess) {
  if (guess.schema->name != "taps" || !guess.roles.contains("action") || !guess.roles.contains("station") ||
      guess.roles.at("station").columns.empty())
    return false;
  const auto actions = input::choice_words(guess.schema->roles[guess.schema->find("action")]);
  std::size_t boardings = 0;
  std::size_t numbered = 0;
  std::size_t others = 0;
  std::size_t others_numbered = 0;
  for (const auto& row : table.rows) {
    const auto action = actions.find(input::choice_key(row[guess.roles.at("action").columns[0]]));
    const bool boards = action != actions.end() && action->second == actions.at("board");
    ++(boards ? boardings : others);
    if (row[guess.roles.at("station").columns[0]].find_first_of("0123456789") != std::string::npos)
      ++(boards ? numbered : others_numbered);
  }
  return 2 * numbered > boardings && 10 * others_numbered < others;
}

}  // namespace fareflow::cli
