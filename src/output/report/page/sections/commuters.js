// Where commuters live and work.
import { BLUE, bars, ORANGE } from "../charts.js";
import { hasTable, largestFirst, maxOf, rowsOf, totalOf } from "../data.js";
import { figure } from "../figure.js";
import { dots, hasPosition, mapView, projection } from "../map.js";
import { stationName } from "../network.js";
import { percent, say, sentences } from "../words.js";

const END_COLOURS = { home: BLUE, work: ORANGE };
const AREAS_NAMED = 6;

function areasOf(end) {
  return largestFirst(rowsOf(`${end}_areas`), "commuters");
}

/** Both ends share one frame, so that their maps can be compared. */
function areasMap(end, width) {
  const everywhere = [...areasOf("home"), ...areasOf("work")].filter(hasPosition);
  const project = projection(everywhere);
  const rows = areasOf(end);
  const placed = rows.filter(hasPosition);
  const most = maxOf(everywhere, "commuters");
  const largest = Math.min(width / 16, (0.7 * width) / Math.sqrt(everywhere.length / 2));
  const dot = (row, place) => ({
    at: project(row),
    size: 1 + largest * Math.sqrt(row.commuters / most),
    colour: END_COLOURS[end],
    label: place < AREAS_NAMED && stationName(row.station),
    lines: [
      say("area.around", { station: stationName(row.station) }),
      say("area.commuters", { n: row.commuters }),
    ],
  });
  const view = mapView(
    everywhere.map(project),
    [dots(placed.map(dot), { opacity: 0.6, borderWidth: 0 })],
    width,
  );
  return { ...view, rows, note: say("area.note", { km: placed[0].metres / 1000 }) };
}

function areasBars(end, width) {
  const label = (row) => stationName(row.station);
  return bars(areasOf(end), width, { label, value: "commuters", colour: () => END_COLOURS[end], most: 10 });
}

export function commuters() {
  if (!hasTable("home_areas")) return;
  const all = totalOf("home_areas", "commuters");
  if (all === 0) return { id: "commuters" };
  const ends = Object.keys(END_COLOURS).filter((end) => areasOf(end).length > 0);
  const largest = (end) => {
    const [{ station, commuters: n }] = areasOf(end);
    return say(`commuters.${end}`, { station: stationName(station), share: percent(n / all) });
  };
  const areas = (end) => {
    const view = areasOf(end).some(hasPosition) ? areasMap : areasBars;
    return figure({
      id: `${end}_areas`,
      source: `${end}_areas`,
      size: "half",
      draw: (_, width) => view(end, width),
    });
  };
  return {
    id: "commuters",
    finding: sentences(say("commuters.finding", { n: all }), ...ends.map(largest)),
    figures: ends.map(areas),
  };
}
