// Which pattern of demand follows which, and which trips cards make together.
import { groupBy, rowsOf } from "../data.js";
import { element, table } from "../elements.js";
import { figure } from "../figure.js";
import { stationName } from "../network.js";
import { count, percent, periodText, say, term } from "../words.js";

function patternText(shape) {
  const [level, trend] = shape.split("_");
  return say("pattern", { level: term("level", level), trend: term("trend", trend) });
}

function timeRulesView() {
  const rows = rowsOf("time_rules");
  const side = (station, shape) => [
    element("b", {}, stationName(station)),
    element("div", {}, patternText(shape)),
  ];
  const columns = [
    { head: say("head.when"), cell: (row) => side(row.station, row.shape) },
    { head: say("head.then"), cell: (row) => side(row.then_station, row.then_shape) },
    { head: say("head.confidence"), cell: (row) => percent(row.confidence), number: true },
    { head: say("head.prior"), cell: (row) => percent(row.prior), number: true },
  ];
  return { rows, node: table(columns, rows, 6), note: say("time_rules.note") };
}

/** Each as its trips' rows. The limit on the table's size may have cut the last one short. */
function wholeItemsets() {
  return [...groupBy(rowsOf("itemsets"), "itemset").values()].filter(
    (trips) => trips.length === trips[0].size,
  );
}

function itemText(trip) {
  return `${periodText(trip)} ${stationName(trip.origin)} → ${stationName(trip.destination)}`;
}

function itemsetsView({ size }) {
  const sets = wholeItemsets().filter((trips) => trips.length === size);
  const columns = [
    { head: say("head.trips"), cell: (trips) => trips.map((trip) => element("div", {}, itemText(trip))) },
    { head: say("head.card_days"), cell: ([trip]) => count(trip.card_days), number: true },
  ];
  return { rows: sets.flat(), node: table(columns, sets, 6) };
}

export function rules() {
  const [rule] = rowsOf("time_rules");
  const sets = wholeItemsets();
  if (!rule && sets.length === 0) return;
  const finding = rule
    ? say("rules.finding", {
        station: stationName(rule.station),
        pattern: patternText(rule.shape),
        then_station: stationName(rule.then_station),
        then_pattern: patternText(rule.then_shape),
        confidence: percent(rule.confidence),
        prior: percent(rule.prior),
      })
    : say("itemsets.finding", { trip: itemText(sets[0][0]) });
  const sizes = [...groupBy(sets, "length").keys()].sort();
  const controls = [
    { name: "size", options: sizes.map((n) => [n, say("itemsets.size", { n })]), initial: sizes[1] },
  ];
  const size = rule && sets.length > 0 ? "half" : "whole";
  return {
    id: "rules",
    finding,
    figures: [
      rule && figure({ id: "time_rules", source: "time_rules", size, draw: timeRulesView }),
      sets.length > 0 && figure({ id: "itemsets", source: "itemsets", size, controls, draw: itemsetsView }),
    ],
  };
}
