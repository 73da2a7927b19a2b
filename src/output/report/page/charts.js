// The colours, and the kinds of chart that several sections use.
import { element } from "./elements.js";
import { brief, count } from "./words.js";

export const BLUE = "#2563a8";
export const ORANGE = "#e07b1a";
export const TEAL = "#1b9e8f";
export const RED = "#c8403b";
export const PURPLE = "#8560b3";
export const YELLOW = "#e6b422";
export const SKY = "#74b3e0";
export const GREY = "#a3adb8";
export const PALE = "#d5dbe2";
export const INK = "#1c2733";
export const MUTED = "#5b6876";
export const PALETTE = [BLUE, ORANGE, TEAL, PURPLE, RED, YELLOW, SKY, "#8c6239", "#d983b5", "#7a9a3a"];
export const HEAT = ["#eef4fa", "#b5d3ea", "#5b9bd0", "#2563a8", "#0d2a52"];

export const MARGINS = { left: 4, right: 16, top: 12, bottom: 4, outerBoundsMode: "same" };

/** `linesOf(item)` gives a heading and further lines. They become elements, as ECharts reads a string as HTML. */
export function tooltip(linesOf, trigger = "item") {
  const formatter = (item) => {
    const [heading, ...lines] = linesOf(item).filter(Boolean);
    return element(
      "div.tip",
      {},
      element("b", {}, heading),
      lines.map((line) => element("div", {}, line)),
    );
  };
  return { trigger, formatter, confine: true, transitionDuration: 0, axisPointer: { type: "shadow" } };
}

export function amountAxis(formatter = brief, more = {}) {
  return {
    type: "value",
    axisLabel: { color: MUTED, formatter: (value) => formatter(value), hideOverlap: true },
    splitLine: { lineStyle: { color: "#eceff3" } },
    ...more,
  };
}

/** ECharts keeps the widths of texts in a plain object, which a name such as `constructor` would corrupt. */
export function chartText(text) {
  return text in {} ? `${text}\u200b` : text;
}

/** Its data are places in `labels`, since two labels may be alike. */
export function labelAxis(labels, label = {}, more = {}) {
  return {
    type: "category",
    data: labels.map((_, place) => place),
    axisLabel: { color: INK, formatter: (place) => chartText(labels[place]), overflow: "truncate", ...label },
    axisLine: { lineStyle: { color: PALE } },
    axisTick: { show: false },
    ...more,
  };
}

/** A list of labels down the left. */
export function rowAxis(labels, width, label = {}) {
  return labelAxis(labels, { interval: 0, width: Math.min(0.45 * width, 260), ...label }, { inverse: true });
}

/** A row of labels that run upward, or downward in the case of Chinese. */
export function columnAxis(labels, label) {
  const chinese = labels.filter((text) => /^\p{Script=Han}+$/u.test(text)).length > labels.length / 2;
  if (!chinese) return labelAxis(labels, { ...label, rotate: 90 });
  const upright = (text) => (text.length > 6 ? [...text.slice(0, 5), "⋮"] : [...text]).join("\n");
  return labelAxis(labels.map(upright), { ...label, width: null });
}

/** A view of horizontal bars, one for each of the first rows. Where space is short, labels stand above them. */
export function bars(rows, width, { label, value, format = count, colour = () => BLUE, most = 12 }) {
  const shown = rows.slice(0, most);
  const above = width < 420;
  const onTop = { inside: true, margin: 0, width, verticalAlign: "bottom", padding: [0, 0, 7, 0] };
  const option = {
    grid: { ...MARGINS, left: 0, top: above ? 10 : 0, right: 76 },
    tooltip: tooltip(({ dataIndex }) => [label(shown[dataIndex]), format(shown[dataIndex][value])]),
    xAxis: { type: "value", show: false, min: 0, max: "dataMax" },
    yAxis: { ...rowAxis(shown.map(label), width, above ? onTop : {}), axisLine: { show: false } },
    series: {
      type: "bar",
      barWidth: above ? 9 : 16,
      data: shown.map((row) => ({ value: row[value], itemStyle: { color: colour(row), borderRadius: 2 } })),
      label: { show: true, position: "right", color: MUTED, formatter: (item) => format(item.value) },
    },
  };
  return { rows, option, height: (above ? 36 : 30) * shown.length + 12 };
}

/** The option of stacked bars. A part is { name, colour, values }, with a value for each label. */
export function stacks(
  labels,
  parts,
  { labelsAxis, format = count, horizontal = false, amounts = amountAxis() },
) {
  const linesOf = ([{ dataIndex }]) => [
    labels[dataIndex],
    ...parts.map(({ name, values }) => values[dataIndex] > 0 && `${name}: ${format(values[dataIndex])}`),
  ];
  return {
    grid: MARGINS,
    tooltip: tooltip(linesOf, "axis"),
    [horizontal ? "yAxis" : "xAxis"]: labelsAxis,
    [horizontal ? "xAxis" : "yAxis"]: amounts,
    series: parts.map(({ colour, values }) => ({
      type: "bar",
      stack: "all",
      color: colour,
      data: values,
      barMaxWidth: horizontal ? 18 : 56,
      barCategoryGap: "25%",
    })),
  };
}

/** The option of a heat map. A cell is [column, row, value]; with a `power` below 1 the small ones show better. */
export function heatMap(cells, { xAxis, yAxis, linesOf, format = brief, labelled = false, power = 0.5 }) {
  const most = cells.reduce((top, cell) => Math.max(top, cell[2]), 0);
  return {
    grid: { ...MARGINS, bottom: 44 },
    tooltip: tooltip(({ dataIndex }) => linesOf(cells[dataIndex])),
    xAxis: { ...xAxis, position: "top" },
    yAxis,
    visualMap: {
      dimension: 3,
      min: 0,
      max: most ** power || 1,
      inRange: { color: HEAT },
      text: [format(most), "0"],
      textStyle: { color: MUTED },
      hoverLink: false,
      orient: "horizontal",
      right: 12,
      bottom: 0,
      itemWidth: 10,
    },
    series: {
      type: "heatmap",
      progressive: 0,
      label: { show: labelled, fontSize: 11, formatter: ({ value }) => format(value[2]) },
      data: cells.map((cell) => [...cell, cell[2] ** power]),
      itemStyle: { borderColor: "#fff", borderWidth: cells.length < 2000 ? 1 : 0 },
    },
  };
}
