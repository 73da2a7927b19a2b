#include "input/schema.hpp"

#include <algorithm>
#include <stdexcept>

namespace fareflow::input {
namespace {

using Words = std::vector<std::string>;

Role role(const char* name, Kind kind, Words headers = {}) {
  return {name, kind, Need::nothing, {}, {}, std::move(headers)};
}

Role named(const char* name, Domain domain, Words headers = {}) {
  return {name, Kind::name, Need::nothing, domain, {}, std::move(headers)};
}

/// The words are in the order of the enum that stages cast them to.
Role one_of(const char* name, Words words, Words headers = {}) {
  return {name, Kind::choice, Need::nothing, {}, std::move(words), std::move(headers)};
}

Role required(Role optional, Need need = Need::value) {
  optional.need = need;
  return optional;
}

Role decisive(Role role) {
  role.decisive = true;
  return role;
}

std::vector<InputSchema> make_schemas() {
  using enum Kind;
  const Role passenger =
      required(role("passenger", id, {"passenger_id", "旅客", "旅客编号", "乘客", "证件号"}));
  const Role card = required(role("card", id, {"card_id", "卡号", "卡片编号", "一卡通卡号"}));
  const Role departure = role("departure", time, {"departure_time", "发车时间", "出发时间", "乘车日期"});
  const Role ticket_id = role("ticket_id", text, {"票号"});
  const Role rail_station = required(named("station", Domain::rail_station, {"车站", "站名", "站点"}));
  const Role city = required(named("city", Domain::city, {"城市"}));
  const Role train = named("train", Domain::train, {"车次"});
  const Role station =
      named("station", Domain::station, {"station_name", "站点", "站点名称", "车站", "车站名称", "站名"});
  const Role origin = required(named("origin", Domain::station, {"起点"}));
  const Role destination = required(named("destination", Domain::station, {"终点"}));
  const Role stop_id = named("stop_id", Domain::stop);
  const Role line = named("line", Domain::line, {"线路", "线路名称"});
  const Role direction = named("direction", Domain::label, {"方向"});
  const Role vehicle = named("vehicle", Domain::vehicle, {"车辆", "车牌号"});
  const Role place_in_line = decisive(role("sequence", sequence, {"站序", "序号"}));
  const Role mode = decisive(one_of("mode", {"metro", "bus"}));
  const Role card_type = one_of("card_type", {"single", "stored"}, {"卡类型"});
  const Role fare = role("fare", number, {"票价", "交易金额"});
  const Role lat = role("lat", latitude, {"latitude", "纬度"});
  const Role lon = role("lon", longitude, {"longitude", "lng", "long", "经度"});
  const Role day = required(role("date", date, {"日期"}));
  const Role time_of_day = decisive(role("time", clock, {"hour", "时间", "时段"}));
  const Role other_columns = role("rest", rest);

  return {
      {"calendar",
       Space::everywhere,
       {day, required(one_of("kind", {"holiday", "workday"})), role("name", text)}},
      {"aliases",
       Space::everywhere,
       {required(role("name", text)), required(role("station", text)), decisive(role("line", text))}},
      // Its rows are made from the feeds: the names of the stops and routes that records may give by id.
      {"gtfs", Space::everywhere, {one_of("of", {"stop", "route"}), role("id", text), role("name", text)}},
      {"rail_stations", Space::everywhere, {rail_station, city, lat, lon}},
      {"timetable", Space::everywhere, {required(train), place_in_line, rail_station, role("seats", count)}},
      {"stations", Space::everywhere, {required(station), role("name", text), lat, lon}},
      {"network",
       Space::everywhere,
       {required(line), decisive(named("branch", Domain::label)), place_in_line, required(station),
        role("run_seconds", number), role("metres", number), role("headway_seconds", number),
        role("capacity", number), lat, lon, one_of("oneway", {"no", "yes"})}},
      {"transfers",
       Space::everywhere,
       {required(station), required(named("from_line", Domain::line)),
        required(named("to_line", Domain::line)), required(role("walk_seconds", number))}},
      {"places",
       Space::everywhere,
       {required(one_of("category", {"residential", "office", "attraction", "other"})), required(lat),
        required(lon)}},
      {"observed_routes",
       Space::everywhere,
       {origin, destination, decisive(required(role("via", text), Need::column)),
        required(role("share", number))}},
      {"bus_stops",
       Space::everywhere,
       {required(line), decisive(direction), place_in_line, required(station), stop_id, required(lat),
        required(lon)}},
      {"roads",
       Space::everywhere,
       {required(role("from_lat", latitude)), required(role("from_lon", longitude)),
        required(role("to_lat", latitude)), required(role("to_lon", longitude)), role("name", text),
        one_of("oneway", {"no", "yes"}), role("speed_kmh", number),
        one_of("class",
               {"motorway", "trunk", "primary", "secondary", "tertiary", "residential", "service"})}},
      {"vehicle_stops",
       Space::counts,
       {required(vehicle), required(role("time", time, {"到站时间", "时间"})), station, stop_id, line,
        direction},
       false,
       {"station", "stop_id"}},
      {"tickets",
       Space::passengers,
       {passenger, required(departure),
        required(named("from_station", Domain::rail_station, {"出发站", "发站", "上车站"})),
        required(named("to_station", Domain::rail_station, {"到达站", "到站", "下车站"})), ticket_id,
        decisive(one_of("status", {"valid", "refunded"}, {"状态"})),
        role("arrival", time, {"arrival_time", "到达时间"}), train,
        one_of("ticket_type", {"adult", "student", "child"}, {"票种"}),
        named("seat_class", Domain::label, {"席别"}), fare, other_columns},
       true},
      {"passengers",
       Space::passengers,
       {passenger, named("native_city", Domain::city, {"籍贯"}), role("birth_year", year, {"出生年份"})}},
      {"residence_labels", Space::passengers, {passenger, decisive(role("year", year)), city}},
      {"ring_labels",
       Space::passengers,
       {passenger, decisive(departure), decisive(ticket_id), required(role("ring", text)),
        one_of("purpose", {"business", "family", "tourism", "study", "commute", "other"})},
       false,
       {"departure", "ticket_id"}},
      {"taps",
       Space::cards,
       {card, required(role("time", time, {"交易时间", "刷卡时间", "时间"})),
        required(one_of("action", {"entry", "exit", "board", "alight", "ignore"},
                        {"交易类型", "进出站", "进出站类型"})),
        mode, station, stop_id, line, direction, role("order", integer),
        named("device", Domain::device, {"设备编号", "设备号"}), vehicle, card_type, fare, lat, lon,
        other_columns},
       true},
      {"trips",
       Space::cards,
       {card, required(role("entry_time", time, {"进站时间"})),
        required(named("entry_station", Domain::station, {"进站站点", "进站车站"}), Need::column),
        required(named("exit_station", Domain::station, {"出站站点", "出站车站"}), Need::column),
        role("exit_time", time, {"出站时间"}), mode, line, card_type, fare, other_columns},
       true},
      {"od_counts",
       Space::counts,
       {day, time_of_day, origin, destination, required(role("trips", count, {"客流量", "客流"}))},
       true},
      {"station_counts",
       Space::counts,
       {day, time_of_day, required(station), required(role("entries", count, {"进站量"})),
        required(role("exits", count, {"出站量"}))},
       true},
  };
}

template <class Key, class Member>
int find_role(const std::vector<Role>& roles, const Key& key, Member member) {
  const auto found = std::ranges::find(roles, key, member);
  return found == roles.end() ? -1 : static_cast<int>(found - roles.begin());
}

}  // namespace

int InputSchema::find(std::string_view role) const { return find_role(roles, role, &Role::name); }

int InputSchema::find(Kind kind) const { return find_role(roles, kind, &Role::kind); }

std::span<const InputSchema> input_schemas() {
  static const std::vector<InputSchema> schemas = make_schemas();
  return schemas;
}

const InputSchema& input_schema(std::string_view name) {
  const auto found = std::ranges::find(input_schemas(), name, &InputSchema::name);
  if (found == input_schemas().end()) throw std::logic_error("there is no input " + std::string(name));
  return *found;
}

}  // namespace fareflow::input
