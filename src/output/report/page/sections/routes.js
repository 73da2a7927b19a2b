// The routes between any two stations, and the share of riders on each.
import { BLUE, bars, GREY, INK, PALETTE } from "../charts.js";
import { distinct, groupBy, largestFirst, rowsOf } from "../data.js";
import { element, swatch } from "../elements.js";
import { figure } from "../figure.js";
import { dots, strokes } from "../map.js";
import { network, networkView, pathOf, stationName } from "../network.js";
import { routesFrom } from "../packed.js";
import { alphabetical, decimal, say, term } from "../words.js";

const PAIRS_TRIED = 40;

function stationsOn({ sections }) {
  return [sections[0].from_station, ...sections.map((section) => section.to_station)];
}

function routesBetween(origin, destination) {
  return largestFirst(
    routesFrom(origin).filter((route) => route.destination === destination),
    "share",
  );
}

/** The last section of each ride on one line. */
function legEnds({ sections }) {
  return sections.filter((section, i) => section.line !== sections[i + 1]?.line);
}

function wayItem(route, i) {
  const legs = legEnds(route).map((end) =>
    say("route.leg", { line: end.line, station: stationName(end.to_station) }),
  );
  const facts = say("route.facts", { minutes: route.minutes, stops: route.sections.length });
  return element(
    "li",
    {},
    swatch(PALETTE[i % PALETTE.length]),
    element("b", {}, `${decimal(100 * route.share)}% `),
    facts,
    element("p", {}, legs.join(" › ")),
  );
}

function routesView({ origin, destination }, width) {
  const routes = routesBetween(origin, destination);
  if (routes.length === 0) return { rows: [], empty: say("route.none") };
  const rows = routes.map((route) => ({
    origin,
    destination,
    path: stationsOn(route).join("|"),
    share: route.share,
    minutes: route.minutes,
  }));
  // Where routes overlap, the rarer and thinner lies on top.
  const stroke = (route, i) => ({
    path: pathOf(stationsOn(route)),
    width: 2 + 9 * route.share,
    colour: PALETTE[i % PALETTE.length],
  });
  const changes = routes.flatMap((route) => legEnds(route).map((end) => end.to_station));
  const marked = [...new Set([origin, destination, ...changes])].filter((station) =>
    network().points.has(station),
  );
  const mark = (station, i) => ({
    at: network().points.get(station),
    size: i < 2 ? 14 : 8,
    colour: i < 2 ? INK : "#fff",
    label: stationName(station),
  });
  const layers = [
    strokes(routes.map(stroke)),
    dots(marked.map(mark), { borderColor: INK, borderWidth: 1.5 }),
  ];
  const view = networkView(
    layers,
    width,
    routes.flatMap((route) => pathOf(stationsOn(route))),
  );
  return { ...view, rows, node: element("ol.ways", {}, routes.map(wayItem)) };
}

/** The busiest pair whose riders are clearly divided, or else such a pair or the longest from the first station. */
function exampleRoutes() {
  const divided = (routes) => routes.length > 1 && routes[0].share < 0.8;
  for (const { origin, destination } of largestFirst(rowsOf("report_od"), "trips").slice(0, PAIRS_TRIED)) {
    const routes = routesBetween(origin, destination);
    if (divided(routes)) return routes;
  }
  const pairs = groupBy(routesFrom(rowsOf("report_routes")[0].origin), "destination").values();
  const sorted = [...pairs].map((routes) => largestFirst(routes, "share"));
  return sorted.find(divided) ?? sorted.reduce((a, b) => (b[0].minutes > a[0].minutes ? b : a));
}

function errorsView(_, width) {
  const rows = rowsOf("route_model_errors").filter((row) => row.mean_absolute_error !== null);
  const view = bars(rows, width, {
    label: (row) => term("method", row.method),
    value: "mean_absolute_error",
    format: (error) => decimal(100 * error, 1),
    colour: (row) => (row.chosen === "yes" ? BLUE : GREY),
  });
  return { ...view, note: say("errors.note") };
}

export function routeChoice() {
  if (rowsOf("report_routes").length === 0) return;
  const routes = exampleRoutes();
  const [{ destination, share }] = routes;
  const [origin] = stationsOn(routes[0]);
  const options = (list) => alphabetical(list, stationName).map((station) => [station, stationName(station)]);
  const controls = [
    {
      name: "origin",
      options: options(rowsOf("report_routes").map((row) => row.origin)),
      initial: origin,
    },
    {
      name: "destination",
      options: options(distinct(rowsOf("sections"), "to_station")),
      initial: destination,
    },
  ];
  const scored = rowsOf("route_model_errors").some((row) => row.mean_absolute_error !== null);
  return {
    id: "routes",
    finding: say(routes.length > 1 ? "routes.finding" : "routes.single", {
      origin: stationName(origin),
      destination: stationName(destination),
      n: routes.length,
      share: `${decimal(100 * share)}%`,
    }),
    figures: [
      figure({
        id: "pair_routes",
        source: "report_routes",
        size: scored ? "wide" : "whole",
        controls,
        draw: routesView,
      }),
      scored && figure({ id: "route_errors", size: "narrow", draw: errorsView }),
    ],
  };
}
