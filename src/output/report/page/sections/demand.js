// The metro's trips between stations, and each station's passengers through the day, as heat maps.
import { bars, columnAxis, heatMap, labelAxis, rowAxis } from "../charts.js";
import { distinct, groupBy, hasTable, largestFirst, placesOf, rowsOf, totalsBy } from "../data.js";
import { figure } from "../figure.js";
import { stationName } from "../network.js";
import { count, periodText, say } from "../words.js";

const STATIONS_AT_ONCE = 25;

/** Cuts long names short, so that the destination is seen too. */
function tripName({ origin, destination }, letters) {
  const cut = (name) => (name.length > letters ? `${name.slice(0, letters - 1)}…` : name);
  return `${cut(stationName(origin))} → ${cut(stationName(destination))}`;
}

function busiestEnds() {
  const ends = rowsOf("report_od").flatMap(({ origin, destination, trips }) =>
    [origin, destination].map((station) => ({ station, trips })),
  );
  return distinct(totalsBy(ends, "station", "trips"), "station");
}

function matrixView({ stations: size }, width) {
  const stations = busiestEnds().slice(0, size);
  const places = placesOf(stations);
  const rows = rowsOf("report_od").filter((row) => places.has(row.origin) && places.has(row.destination));
  const names = stations.map(stationName);
  const label = {
    fontSize: 11,
    width: Math.min(0.25 * width, 110),
    interval: width / names.length > 17 ? 0 : "auto",
  };
  const option = heatMap(
    rows.map((row) => [places.get(row.destination), places.get(row.origin), row.trips]),
    {
      xAxis: columnAxis(names, label),
      yAxis: rowAxis(names, width, label),
      linesOf: ([to, from, trips]) => [`${names[from]} → ${names[to]}`, say("od.amount", { n: trips })],
    },
  );
  return { rows, option, height: Math.min(width + 30, 40 * names.length + 140, 680), note: say("od.note") };
}

export function stationPairs() {
  if (!hasTable("report_od")) return;
  const pairs = largestFirst(rowsOf("report_od"), "trips").filter((row) => row.origin !== row.destination);
  if (pairs.length === 0) return { id: "od" };
  const all = busiestEnds().length;
  const sizes = [...[15, 30, 60].filter((size) => size < all), all];
  const options = sizes.map((n) => [n, say("busiest", { n })]);
  const controls = [{ name: "stations", options, initial: sizes[innerWidth < 600 ? 0 : 1] }];
  const [{ origin, destination, trips }] = pairs;
  return {
    id: "od",
    finding: say("od.finding", { origin: stationName(origin), destination: stationName(destination), trips }),
    figures: [
      figure({ id: "od_matrix", source: "report_od", size: "wide", controls, draw: matrixView }),
      figure({
        id: "od_pairs",
        size: "narrow",
        draw: (_, width) =>
          bars(pairs, width, {
            label: (row) => tripName(row, Math.floor(width / 14)),
            value: "trips",
            most: 15,
          }),
      }),
    ],
  };
}

/** The choice between working days and days off, as far as the rows have both. */
export function daysControl(rows) {
  const kinds = ["workday", "day_off"].filter((kind) => rows.some((row) => row.days === kind));
  return { name: "days", options: kinds.map((kind) => [kind, say(`days.${kind}`)]) };
}

function periodsView(stations, { days, gate, stations: first }, width) {
  const shown = stations.slice(first, first + STATIONS_AT_ONCE);
  const places = placesOf(shown);
  const all = rowsOf("report_stations").filter((row) => row.days === days && row.gate === gate);
  const rows = all.filter((row) => row.start !== null);
  if (rows.length === 0) {
    const ranked = largestFirst(
      all.filter((row) => places.has(row.station)),
      "passengers",
    );
    const label = (row) => stationName(row.station);
    return { ...bars(ranked, width, { label, value: "passengers", most: STATIONS_AT_ONCE }), rows: all };
  }

  const byStart = groupBy(rows, "start");
  const columns = placesOf([...byStart.keys()].sort());
  const periods = [...columns.keys()].map((start) => periodText(byStart.get(start)[0]));
  const names = shown.map(stationName);
  const cells = rows
    .filter((row) => places.has(row.station))
    .map((row) => [columns.get(row.start), places.get(row.station), row.passengers]);
  const option = heatMap(cells, {
    xAxis: labelAxis(
      periods.map((text) => (width < 100 * periods.length ? text.split("–")[0] : text)),
      { fontSize: 11 },
    ),
    yAxis: rowAxis(names, 0.7 * width, { fontSize: 11 }),
    linesOf: ([column, row, passengers]) => [
      `${names[row]} ${periods[column]}`,
      `${say(`gate.${gate}`)}: ${count(passengers)}`,
    ],
  });
  return { rows, option, height: 17 * shown.length + 90 };
}

export function stationPeriods() {
  if (!hasTable("report_stations")) return;
  const rows = rowsOf("report_stations");
  if (rows.length === 0) return { id: "periods" };
  const days = daysControl(rows);
  const gates = distinct(rows, "gate").sort();
  const usual = rows.filter((row) => row.days === days.options[0][0]);
  const [peak] = largestFirst(
    usual.filter((row) => row.gate === gates[0] && row.start !== null),
    "passengers",
  );
  const wholeDays = rows.filter((row) => row.start === null);
  const stations = distinct(totalsBy(wholeDays, "station", "passengers"), "station");
  const top = peak ?? largestFirst(usual, "passengers").find((row) => row.gate === gates[0]) ?? usual[0];
  const pages = [];
  for (let first = 0; first < stations.length; first += STATIONS_AT_ONCE) {
    pages.push([
      first,
      say("ranks", { from: first + 1, to: Math.min(first + STATIONS_AT_ONCE, stations.length) }),
    ]);
  }
  const controls = [
    days,
    { name: "gate", options: gates.map((gate) => [gate, say(`gate.${gate}`)]) },
    { name: "stations", options: pages },
  ];
  const finding = say(peak ? "periods.finding" : "periods.untimed", {
    ...top,
    station: stationName(top.station),
    period: periodText(top),
    day: say(`mean.${top.days}`),
    verb: say(`gate.${top.gate}.verb`),
  });
  const draw = (choices, width) => periodsView(stations, choices, width);
  return {
    id: "periods",
    finding,
    figures: [figure({ id: "station_periods", source: "report_stations", controls, draw })],
  };
}
