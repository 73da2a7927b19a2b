// The first screen: the size of the run, and every section's finding.
import { distinct, rowsOf, sumOf } from "../data.js";
import { element, tiles } from "../elements.js";
import { count, longDate, say } from "../words.js";

export function overview(sections) {
  const days = rowsOf("report_days");
  const sizes = {
    records: sumOf(rowsOf("accounting"), "read"),
    passengers: sumOf(rowsOf("report_residents"), "residents"),
    rings: sumOf(rowsOf("report_shapes"), "rings"),
    entries: sumOf(days, "entries"),
    stations: distinct(rowsOf("station_types"), "station").length,
    commuters: sumOf(rowsOf("commuter_total"), "commuters"),
    bus_routes: rowsOf("bus_route_summary").length,
  };
  const span = () => say("date_span", { from: longDate(days[0].date), to: longDate(days.at(-1).date) });
  const entry = ({ id, finding }) =>
    element(
      "li",
      {},
      element("a", { href: `#${id}` }, element("span.topic", {}, say(`section.${id}`)), finding),
    );
  return element(
    "section",
    { id: "overview" },
    tiles([
      ...Object.entries(sizes).map(([name, n]) => n > 0 && [count(n), say(`size.${name}`)]),
      days.length > 0 && [say("size.days", { n: days.length }), span()],
    ]),
    element("ul.findings", {}, sections.filter((section) => section.finding).map(entry)),
  );
}
