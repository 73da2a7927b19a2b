// The direct routes that are proposed for commuters, on a map and with their timetables.
import { BLUE, INK, ORANGE, TEAL } from "../charts.js";
import { groupBy, hasTable, largestFirst, rowsOf, sumOf } from "../data.js";
import { element, legend, table } from "../elements.js";
import { figure } from "../figure.js";
import { dots, mapView, projection, strokes } from "../map.js";
import { stationName } from "../network.js";
import { count, decimal, say, sentences, term, timeOfDay } from "../words.js";

function ofRoute(name, route) {
  return rowsOf(name).filter((row) => row.route === route);
}

function routeName(route) {
  const stops = ofRoute("bus_routes", route).map((stop) => stationName(stop.station));
  return `${route} · ${stops[0]} → ${stops.at(-1)}`;
}

function routesMap({ route: chosen }, width) {
  const summaries = largestFirst(rowsOf("bus_route_summary"), "riders");
  const project = projection(rowsOf("bus_routes"));
  const courses = groupBy(rowsOf("bus_route_shapes"), "route");
  const stops = groupBy(rowsOf("bus_routes"), "route");
  // Thinning a course may have cost it its last point.
  const pathOfRoute = (route) => [...(courses.get(route) ?? []), stops.get(route).at(-1)].map(project);
  const stroke = (row) => ({
    path: pathOfRoute(row.route),
    width: 1 + (4 * row.riders) / summaries[0].riders,
    colour: chosen ? INK : TEAL,
    opacity: chosen ? 0.07 : 0.4,
    lines: [routeName(row.route), say("bus.facts", { ...row, km: row.metres / 1000 })],
  });
  const layers = [strokes(summaries.map(stroke).reverse())];
  const note = say(`bus.runs_on.${summaries[0].runs_on}`);
  const node = legend([
    [BLUE, say("bus.first_stop")],
    [ORANGE, say("bus.last_stop")],
  ]);
  if (!chosen) {
    const ends = (place, colour) =>
      [...stops.values()].map((list) => ({ at: project(list.at(place)), size: 8, colour }));
    layers.push(dots([...ends(0, BLUE), ...ends(-1, ORANGE)]));
    const rows = rowsOf("bus_routes");
    return { ...mapView(rows.map(project), layers, width), rows, node, note };
  }

  const rows = stops.get(chosen);
  const dot = (stop, place) => ({
    at: project(stop),
    size: place === 0 || place === rows.length - 1 ? 13 : 9,
    colour: place === 0 ? BLUE : place === rows.length - 1 ? ORANGE : "#fff",
    label: stationName(stop.station),
    lines: [stationName(stop.station), timeOfDay(stop.time)],
  });
  layers.push(
    strokes([{ path: pathOfRoute(chosen), width: 5, colour: BLUE }]),
    dots(rows.map(dot), { borderColor: INK }),
  );
  return { ...mapView(pathOfRoute(chosen), layers, width), rows, node, note };
}

function serviceTable(service, rows) {
  const time = (bus) => (calls) => timeOfDay(calls.find((call) => call.bus === bus)?.time ?? "");
  const columns = [
    { head: term("service", service), cell: ([call]) => stationName(call.station) },
    ...[...groupBy(rows, "bus").keys()].map((bus) => ({
      head: say("bus.number", { n: bus }),
      cell: time(bus),
      number: true,
    })),
  ];
  return table(columns, [...groupBy(rows, "sequence").values()], Number.POSITIVE_INFINITY);
}

function timetableView({ route }) {
  const rows = ofRoute("bus_timetables", route);
  const [summary] = ofRoute("bus_route_summary", route);
  const tables = [...groupBy(rows, "service")].map(([service, calls]) => serviceTable(service, calls));
  return {
    rows,
    node: element("div.services", {}, tables),
    note: say("bus.facts", { ...summary, km: summary.metres / 1000 }),
  };
}

function summaryView() {
  const rows = largestFirst(rowsOf("bus_route_summary"), "riders");
  const amount = (key, text = count) => ({
    head: say(`head.${key}`),
    cell: (row) => (row[key] === null ? "–" : text(row[key])),
    number: true,
  });
  const columns = [
    { head: say("head.route"), cell: (row) => routeName(row.route) },
    amount("riders"),
    amount("buses"),
    amount("metres", (metres) => decimal(metres / 1000, 1)),
    amount("minutes", decimal),
    amount("minutes_saved", decimal),
  ];
  return { rows, node: table(columns, rows) };
}

export function busRoutes() {
  if (!hasTable("bus_route_summary")) return;
  const routes = rowsOf("bus_route_summary");
  if (routes.length === 0) return { id: "bus" };
  const timed = routes.filter((row) => row.minutes_saved !== null);
  const saved = timed.reduce((sum, row) => sum + row.minutes_saved * row.riders, 0) / sumOf(timed, "riders");
  const riders = sumOf(routes, "riders");
  const options = routes.map(({ route }) => [route, routeName(route)]);
  const timetable = figure({
    id: "bus_timetable",
    controls: [{ name: "route", options }],
    draw: timetableView,
  });
  const map = figure({
    id: "bus_map",
    source: "bus_route_summary",
    controls: [{ name: "route", options: [[null, say("all_routes")], ...options] }],
    draw: routesMap,
  });
  // The timetable follows the map's choice.
  map.addEventListener("change", ({ target }) => {
    const select = timetable.querySelector("select");
    if (!select || target.selectedIndex === 0) return;
    select.selectedIndex = target.selectedIndex - 1;
    select.dispatchEvent(new Event("change"));
  });
  return {
    id: "bus",
    finding: sentences(
      say("bus.finding", { n: routes.length, riders, buses: sumOf(routes, "buses") }),
      timed.length > 0 && say(saved < 0 ? "bus.slower" : "bus.saves", { n: Math.abs(saved) }),
    ),
    figures: [map, timetable, figure({ id: "bus_summary", draw: summaryView })],
  };
}
