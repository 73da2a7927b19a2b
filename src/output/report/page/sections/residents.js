// Where the railway's passengers live, and between which cities they travel.
import { BLUE, bars, GREY, ORANGE } from "../charts.js";
import { hasTable, largestFirst, maxOf, rowsOf, totalOf, totalsBy } from "../data.js";
import { figure } from "../figure.js";
import { dots, mapView, projection, strokes } from "../map.js";
import { alphabetical, percent, say, sentences } from "../words.js";

const FLOWS_DRAWN = 300;
const CITIES_NAMED = 14;

const pairName = (flow) => `${flow.city} – ${flow.other_city}`;

function flowsAt(city) {
  const flows = rowsOf("report_flows").filter(
    (flow) => !city || flow.city === city || flow.other_city === city,
  );
  return largestFirst(flows, "tickets");
}

function citiesOf(flows) {
  return [...new Set(flows.flatMap((flow) => [flow.city, flow.other_city]))];
}

/** By the cities' positions, or without any, the busiest in a circle. */
function cityPoints(flows, width) {
  const placed = rowsOf("city_positions");
  if (placed.length > 0) {
    const project = projection(placed);
    return new Map(placed.map((row) => [row.city, project(row)]));
  }
  const homes = largestFirst(rowsOf("report_residents"), "residents").map((row) => row.city);
  const cities = (flows.length > 0 ? citiesOf(flows) : homes).slice(0, width < 600 ? 14 : 30);
  const angle = (place) => (2 * Math.PI * (place + 0.5)) / cities.length;
  return new Map(
    alphabetical(cities).map((city, place) => [city, [Math.sin(angle(place)), Math.cos(angle(place))]]),
  );
}

function railMap({ city: chosen }, width) {
  const toScale = hasTable("city_positions");
  const points = cityPoints(flowsAt(chosen), width);
  const flows = flowsAt(chosen)
    .filter((flow) => points.has(flow.city) && points.has(flow.other_city))
    .slice(0, FLOWS_DRAWN);
  const homes = new Map(rowsOf("report_residents").map((row) => [row.city, row.residents]));
  const most = maxOf(rowsOf("report_residents"), "residents");
  const cities = largestFirst(
    [...points].map(([city, at]) => ({ city, at, residents: homes.get(city) ?? 0 })),
    "residents",
  );
  const named = new Set(
    (chosen || most === 0 ? citiesOf(flows) : cities.map((row) => row.city)).slice(0, CITIES_NAMED),
  );

  const stroke = (flow) => ({
    path: [points.get(flow.city), points.get(flow.other_city)],
    width: 0.3 + (width < 600 ? 4 : 7) * Math.sqrt(flow.tickets / flows[0].tickets),
    colour: ORANGE,
    opacity: 0.25 + 0.6 * Math.sqrt(flow.tickets / flows[0].tickets),
    lines: [pairName(flow), say("flow.amounts", flow)],
  });
  const dot = ({ city, at, residents }) => ({
    at,
    size: (toScale ? 3 : 6) + (width < 600 ? 12 : 20) * Math.sqrt(residents / most || 0),
    colour: residents > 0 ? BLUE : GREY,
    label: (!toScale || named.has(city)) && city,
    side: !toScale && at[0] < 0 ? "left" : "right",
    lines: [city, residents > 0 && say("residents.amount", { n: residents })],
  });
  const layers = [
    strokes(flows.map(stroke), toScale ? 0.18 : 0.05),
    dots(cities.map(dot), { opacity: 0.75 }),
  ];
  const ends = (flow) => ({ residents: homes.get(flow.city), other_residents: homes.get(flow.other_city) });
  const rows =
    flows.length > 0 ? flows.map((flow) => ({ ...flow, ...ends(flow) })) : rowsOf("report_residents");
  if (rows.length === 0) return { rows };
  return {
    ...mapView([...points.values()], layers, width, toScale ? {} : { toScale, margin: 80 }),
    rows,
    note: say(toScale ? "rail_map.note" : "rail_map.circle", { n: flows.length }),
  };
}

function residentsFinding(homes, flows) {
  return sentences(
    homes.length > 0 &&
      say("residents.finding", {
        ...homes[0],
        share: percent(homes[0].residents / totalOf("report_residents", "residents")),
      }),
    flows.length > 0 && say("flows.finding", flows[0]),
  );
}

export function residents() {
  if (!hasTable("report_residents") && !hasTable("report_flows")) return;
  const homes = largestFirst(rowsOf("report_residents"), "residents");
  const flows = flowsAt(null);
  const finding = residentsFinding(homes, flows);
  if (!finding) return { id: "residents" };
  const cities = [[null, say("all_cities")], ...alphabetical(citiesOf(flows)).map((city) => [city, city])];
  const moves = totalsBy(
    rowsOf("moves").map((row) => ({ ...row, move: `${row.from_city} → ${row.to_city}` })),
    "move",
    "passengers",
  );
  const ranking = (id, source, rows, label, value) =>
    rows.length > 0 &&
    figure({ id, source, size: "half", draw: (_, width) => bars(rows, width, { label, value, most: 10 }) });
  return {
    id: "residents",
    finding,
    figures: [
      figure({
        id: "rail_map",
        source: "report_flows",
        controls: [{ name: "city", options: cities }],
        draw: railMap,
      }),
      ranking("homes", "report_residents", homes, (row) => row.city, "residents"),
      ranking("city_flows", "report_flows", flows, pairName, "tickets"),
      ranking("moves", "moves", moves, (row) => row.move, "passengers"),
    ],
  };
}
