// The series in which days get types (the whole network, and each line and direction), and how types look.
import { BLUE, ORANGE, PURPLE, RED, SKY, YELLOW } from "./charts.js";
import { groupBy, rowsOf } from "./data.js";
import { legend } from "./elements.js";
import { alphabetical, say, term } from "./words.js";

const DAY_COLOURS = {
  normal_workday: BLUE,
  week_start: SKY,
  week_end: PURPLE,
  weekend: YELLOW,
  holiday: ORANGE,
  outlier: RED,
};

export const WHOLE_NETWORK = "";

function seriesOf({ line, direction }) {
  return direction === null ? WHOLE_NETWORK : `${line} ${direction}`;
}

export function inSeries(name, series) {
  return rowsOf(name).filter((row) => seriesOf(row) === series);
}

export function seriesControl(name) {
  const text = (series) =>
    series ? say(`direction.${series.at(-1)}`, { line: series.slice(0, -2) }) : say("whole_network");
  const all = alphabetical(groupBy(rowsOf(name), seriesOf).keys());
  return { name: "line", options: all.map((series) => [series, text(series)]) };
}

/** A Map from each cluster to its { colour, name }. A further cluster of one label gets a number and a darker shade. */
export function dayStyles(series) {
  const styles = new Map();
  const byLabel = groupBy(inSeries("day_types", series), "label");
  for (const [label, colour] of Object.entries(DAY_COLOURS)) {
    const clusters = [...groupBy(byLabel.get(label) ?? [], "cluster").values()].sort(
      (a, b) => b.length - a.length,
    );
    clusters.forEach(([{ cluster }], i) => {
      const name = i === 0 ? term("day", label) : `${term("day", label)} ${i + 1}`;
      styles.set(cluster, { colour: echarts.color.lerp(1 - 0.65 ** i, [colour, "#000"]), name });
    });
  }
  return styles;
}

export function dayLegend(styles) {
  return legend([...styles.values()].map(({ colour, name }) => [colour, name]));
}
