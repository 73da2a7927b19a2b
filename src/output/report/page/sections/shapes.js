// The shapes of rings and of yearly chains, each drawn as it looks on a map.
import { distinct, hasTable, largestFirst, rowsOf, sumOf, totalOf, totalsBy } from "../data.js";
import { drawing, element } from "../elements.js";
import { figure } from "../figure.js";
import { count, percent, say } from "../words.js";

const polar = (degrees, radius) => [
  radius * Math.sin((degrees * Math.PI) / 180),
  -radius * Math.cos((degrees * Math.PI) / 180),
];
const corners = (number) => Array.from({ length: number }, (_, i) => polar(180 + (360 * i) / number, 36));
const HUB = [0, 0];
const FOOT = [0, 36];
const outAndBack = (degrees, radius, bend = 0.12) => ({ stops: [HUB, polar(degrees, radius)], bend });
const petal = (degrees, ...stops) => ({
  stops: [HUB, ...stops.map(([turn, radius]) => polar(degrees + turn, radius))],
});
const eight = (degrees) => ({ ...petal(degrees, [0, 22], [0, 43], [0, 22]), bend: 0.5 });

// A sketch is a list of rings. A ring's stops start at home, and its edges bend by a share of their length.
const RING_SKETCHES = {
  same_city: [{ stops: [[0, 14]] }],
  round_trip: [{ stops: [FOOT, [0, -36]], bend: 0.3 }],
  triangle: [{ stops: [FOOT, [-36, -28], [36, -28]] }],
  quadrilateral: [{ stops: corners(4) }],
  polygon: [{ stops: corners(6) }],
  figure_eight: [{ stops: [FOOT, HUB, [-26, -34], [26, -34], HUB], bend: 0.25 }],
};
const CHAIN_SKETCHES = {
  dandelion: [42, 30, 40, 34, 43, 29, 38].map((radius, i) => outAndBack((360 * i) / 7, radius)),
  lantern_lily: [0.15, 0.42, 0.7].map((bend) => ({ stops: [FOOT, [0, -36]], bend })),
  lotus: [0, 120, 240].map(eight),
  carnation: [
    petal(0, [-25, 42], [25, 42]),
    petal(120, [-30, 32], [0, 44], [30, 32]),
    petal(240, [-25, 42], [25, 40]),
  ],
  sunflower: [{ stops: corners(9), bend: 0.3 }],
  agapanthus: [outAndBack(-20, 42), petal(70, [-22, 40], [22, 40]), eight(175), outAndBack(260, 38)],
};

function ringPath({ stops, bend = 0 }) {
  if (stops.length === 1) return `M${stops[0]} c-46,-50 46,-50 0,0`;
  const edges = stops.map(([x, y], i) => {
    const [nextX, nextY] = stops[(i + 1) % stops.length];
    return `Q${(x + nextX) / 2 + bend * (nextY - y)},${(y + nextY) / 2 - bend * (nextX - x)} ${nextX},${nextY}`;
  });
  return `M${stops[0]} ${edges.join(" ")}`;
}

function sketch(rings) {
  const city = ([cx, cy], more) => drawing("circle", { cx, cy, r: 3, ...more });
  return drawing(
    "svg",
    { viewBox: "-50 -50 100 100", "aria-hidden": "true" },
    rings.map((ring) => drawing("path", { d: ringPath(ring) })),
    rings.map((ring) => ring.stops.slice(1).map((stop) => city(stop))),
    city(rings[0].stops[0], { r: 5.5, class: "home" }),
  );
}

/** A card for each sketch, also for one whose group is absent or hidden. */
function shapeCards(sketches, rows, kind, amount, total = sumOf(rows, amount)) {
  const card = ([name, rings]) => {
    const row = rows.find((each) => each[kind] === name);
    return element(
      "li",
      {},
      sketch(rings),
      element("strong", {}, row ? percent(row[amount] / total) : "–"),
      element("b", {}, say(`${kind}.${name}`)),
      element("p", {}, say(`${kind}.${name}.about`)),
      row && element("p", {}, say(`${kind}.amount`, { n: count(row[amount]) })),
    );
  };
  return {
    rows,
    node: element("ul.shapes", {}, Object.entries(sketches).map(card)),
    note: say("shapes.note"),
  };
}

function commonest(rows, kind, amount, total = sumOf(rows, amount)) {
  const [top] = largestFirst(rows, amount);
  const share = percent(top[amount] / total);
  return say(`${kind}.finding`, {
    name: say(`${kind}.${top[kind]}`),
    about: say(`${kind}.${top[kind]}.about`),
    share,
  });
}

export function ringShapes() {
  if (!hasTable("report_shapes")) return;
  const rows = rowsOf("report_shapes");
  if (rows.length === 0) return { id: "rings" };
  const total = totalOf("report_shapes", "rings");
  const draw = () => shapeCards(RING_SKETCHES, rows, "topology", "rings", total);
  return {
    id: "rings",
    finding: commonest(rows, "topology", "rings", total),
    figures: [figure({ id: "ring_shapes", source: "report_shapes", draw })],
  };
}

export function chainTypes() {
  if (!hasTable("report_chains")) return;
  const rows = rowsOf("report_chains");
  if (rows.length === 0) return { id: "chains" };
  const years = distinct(rows, "year").map((year) => [year, String(year)]);
  const inYear = (year) =>
    totalsBy(
      rows.filter((row) => !year || row.year === year),
      "type",
      "passengers",
    );
  const controls = [
    { name: "year", options: years.length > 1 ? [[null, say("all_years")], ...years] : years },
  ];
  const draw = ({ year }) => shapeCards(CHAIN_SKETCHES, inYear(year), "type", "passengers");
  return {
    id: "chains",
    finding: commonest(inYear(null), "type", "passengers"),
    figures: [figure({ id: "chain_types", source: "report_chains", controls, draw })],
  };
}
