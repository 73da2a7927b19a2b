// The types of station, on the network and by their morning tide.
import {
  amountAxis,
  BLUE,
  bars,
  GREY,
  INK,
  MARGINS,
  MUTED,
  ORANGE,
  PALETTE,
  PURPLE,
  RED,
  SKY,
  TEAL,
  tooltip,
  YELLOW,
} from "../charts.js";
import { distinct, groupBy, hasTable, largestFirst, rowsOf, sumOf } from "../data.js";
import { legend } from "../elements.js";
import { figure } from "../figure.js";
import { dots, hasPosition } from "../map.js";
import { network, networkView, stationName } from "../network.js";
import { listed, percent, say, term } from "../words.js";

const TYPE_COLOURS = {
  residential: BLUE,
  mixed_residential: SKY,
  mixed: TEAL,
  mixed_office: YELLOW,
  office: RED,
  tourist_hub: PURPLE,
};
const SPARE_COLOURS = [...PALETTE.slice(7), ORANGE, INK, GREY];

/** A name is a land use, or a trait that tells types of one use apart, or both. It may end in a number. */
function partsOf(name) {
  const uses = "mixed_residential|mixed_office|tourist_hub|residential|office|mixed|unknown";
  const [, use, trait, number] = name.match(new RegExp(`^(${uses})?_?([a-z_]*?)(?:_?(\\d+))?$`));
  return { use, trait, number };
}

function typeName(name) {
  const { use, trait, number } = partsOf(name);
  const words = [use && term("station_type", use), trait && term("station_trait", trait)].filter(Boolean);
  return [words.join(" · "), number].filter(Boolean).join(" ");
}

/** By its use, from blue for homes to red for offices. Further types of one use take other colours. */
function typeColour({ cluster, name }) {
  const { use } = partsOf(name);
  const first = rowsOf("station_type_centres").find((type) => partsOf(type.name).use === use);
  return (first.cluster === cluster && TYPE_COLOURS[use]) || SPARE_COLOURS[cluster % SPARE_COLOURS.length];
}

/** Each station with the type of its largest membership. */
function mainTypes() {
  return [...groupBy(rowsOf("station_types"), "station").values()].map(
    (rows) => largestFirst(rows, "membership")[0],
  );
}

function typeLegend() {
  return legend(
    rowsOf("station_type_centres")
      .filter((type) => type.stations > 0)
      .map((type) => [typeColour(type), `${typeName(type.name)} (${type.stations})`]),
  );
}

function typeLines(row) {
  return [
    stationName(row.station),
    say("membership", { name: typeName(row.name), share: percent(row.membership) }),
  ];
}

function typesMap(_, width) {
  const { points } = network();
  const rows = mainTypes();
  const placed = rows.filter((row) => points.has(row.station));
  const size = Math.min(Math.max(width / Math.sqrt(placed.length) / 5, 6), 12);
  const dot = (row) => ({
    at: points.get(row.station),
    size,
    colour: typeColour(row),
    label: placed.length <= 40 && stationName(row.station),
    lines: typeLines(row),
  });
  const marks = placed.map(dot);
  return {
    ...networkView(
      [dots(marks)],
      width,
      marks.map((mark) => mark.at),
    ),
    rows,
    node: typeLegend(),
  };
}

function typeSizes() {
  return largestFirst(rowsOf("station_type_centres"), "stations").filter((type) => type.stations > 0);
}

function sizesView(_, width) {
  const label = (type) => typeName(type.name);
  return { ...bars(typeSizes(), width, { label, value: "stations", colour: typeColour }), rows: mainTypes() };
}

function tides() {
  const features = new Map(rowsOf("station_features").map((row) => [row.station, row]));
  return mainTypes()
    .map((row) => ({ ...row, ...features.get(row.station) }))
    .filter((row) => Number.isFinite(row.morning_entry_share) && Number.isFinite(row.morning_exit_share));
}

function tidesView(_, width) {
  const rows = tides();
  const axis = (key, nameGap) =>
    amountAxis(percent, { name: say(key), nameLocation: "middle", nameGap, nameTextStyle: { color: MUTED } });
  const dot = (row) => ({
    at: [row.morning_entry_share, row.morning_exit_share],
    size: rows.length > 150 ? 7 : 10,
    colour: typeColour(row),
  });
  const option = {
    grid: MARGINS,
    tooltip: tooltip(({ dataIndex }) => typeLines(rows[dataIndex])),
    xAxis: axis("tide.entries", 26),
    yAxis: axis("tide.exits", 40),
    series: { ...dots(rows.map(dot)), silent: false },
  };
  return { rows, option, height: Math.min(width, 420), node: typeLegend(), note: say("tide.note") };
}

export function stationTypes() {
  if (!hasTable("station_types")) return;
  const stations = mainTypes();
  if (stations.length === 0) return { id: "stations" };
  const types = typeSizes();
  const sizes = types
    .slice(0, 3)
    .map((type) => say("stations.size", { name: typeName(type.name), n: type.stations }));
  const onMap = new Set([
    ...distinct(rowsOf("sections"), "from_station"),
    ...distinct(rowsOf("station_positions").filter(hasPosition), "station"),
  ]);
  const mapped = stations.some((row) => onMap.has(row.station));
  const tidal = distinct(tides(), "morning_entry_share").length > 1;
  return {
    id: "stations",
    finding: say(types.length > 3 ? "stations.many" : "stations.finding", {
      stations: sumOf(types, "stations"),
      n: types.length,
      sizes: listed(sizes),
    }),
    figures: [
      mapped
        ? figure({
            id: "station_map",
            source: "station_types",
            size: tidal ? "wide" : "whole",
            draw: typesMap,
          })
        : figure({ id: "type_sizes", source: "station_types", size: "narrow", draw: sizesView }),
      tidal && figure({ id: "station_tides", size: mapped ? "narrow" : "wide", draw: tidesView }),
    ],
  };
}
