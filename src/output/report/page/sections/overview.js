// The first screen: the size of the run, and every section's finding.
import { rowsOf, sumOf, totalOf } from "../data.js";
import { element, tiles } from "../elements.js";
import { count, dateSpan, say } from "../words.js";

export function overview(sections) {
  const days = rowsOf("report_days");
  const sizes = {
    records: sumOf(rowsOf("accounting"), "read"),
    passengers: totalOf("report_residents", "residents"),
    rings: totalOf("report_shapes", "rings"),
    entries: sumOf(days, "entries"),
    stations: sumOf(rowsOf("station_type_centres"), "stations"),
    commuters: totalOf("home_areas", "commuters"),
    bus_routes: rowsOf("bus_route_summary").length,
  };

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
      days.length > 0 && [say("size.days", { n: days.length }), dateSpan(days[0].date, days.at(-1).date)],
    ]),
    element("ul.findings", {}, sections.filter((section) => section.finding).map(entry)),
  );
}
