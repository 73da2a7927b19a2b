// The types of day: on a calendar, as a tree, and as demand through the day.
import { amountAxis, GREY, INK, labelAxis, MARGINS, stacks, tooltip } from "../charts.js";
import { clockHours, clockText, distinct, groupBy, hasTable, rowsOf } from "../data.js";
import { dayLegend, dayStyles, inSeries, seriesControl, WHOLE_NETWORK } from "../day_styles.js";
import { element } from "../elements.js";
import { figure } from "../figure.js";
import {
  decimal,
  listed,
  longDate,
  longMonth,
  periodText,
  say,
  sentences,
  shortDate,
  term,
  timeOfDay,
  weekdayLetter,
} from "../words.js";

const A_MONDAY = Date.UTC(2024, 0, 1);

function monthGrid(month, days, styles) {
  const first = new Date(`${month}-01`);
  const length = new Date(Date.UTC(first.getUTCFullYear(), first.getUTCMonth() + 1, 0)).getUTCDate();
  const cell = (_, i) => {
    const datetime = `${month}-${String(i + 1).padStart(2, "0")}`;
    const day = days.find((row) => row.date === datetime);
    const node = element("time", { datetime }, String(i + 1));
    if (i === 0) node.style.gridColumnStart = ((first.getUTCDay() + 6) % 7) + 1;
    if (!day) return node;
    const { colour, name } = styles.get(day.cluster);
    node.style.background = colour;
    node.style.color = echarts.color.lum(colour, 1) > 0.55 ? INK : "#fff";
    node.title = say("day.about", {
      date: longDate(datetime),
      label: name,
      kind: term("day", day.kind),
    });
    return node;
  };
  const weekdays = Array.from({ length: 7 }, (_, i) =>
    element("span", {}, weekdayLetter(A_MONDAY + i * 86400000)),
  );
  return element("div.month", {}, element("b", {}, longMonth(first)), weekdays, Array.from({ length }, cell));
}

function calendarView({ line }) {
  const rows = inSeries("day_types", line);
  const styles = dayStyles(line);
  const months = [...groupBy(rows, (row) => row.date.slice(0, 7))].map(([month, days]) =>
    monthGrid(month, days, styles),
  );
  return {
    rows,
    node: element(
      "div",
      {},
      element(months.length < 4 ? "div.months.few" : "div.months", {}, months),
      dayLegend(styles),
    ),
  };
}

function dailyView() {
  const styles = dayStyles(WHOLE_NETWORK);
  const types = new Map(inSeries("day_types", WHOLE_NETWORK).map((row) => [row.date, row]));
  const typed = (row, { cluster = null, label = null } = {}) => ({ ...row, cluster, label });
  const rows = rowsOf("report_days").map((row) => typed(row, types.get(row.date)));
  const part = (cluster) => ({
    ...(styles.get(cluster) ?? { colour: GREY, name: say("size.entries") }),
    values: rows.map((row) => (row.cluster === cluster ? row.entries : null)),
  });
  const dates = distinct(rows, "date");
  const option = stacks(dates.map(longDate), distinct(rows, "cluster").map(part), {
    labelsAxis: labelAxis(dates.map(shortDate)),
  });
  return { rows, option, height: 260 };
}

/** The leaves in order, and a bracket for each merge. Merge i makes the node that follows the leaves by i. */
function dendrogram(merges) {
  const leaves = [];
  const brackets = [];
  const place = (node, date) => {
    if (date !== null) return [leaves.push(date) - 1, 0];
    const { left, right, left_date, right_date, height } = merges[node - merges.length - 1];
    const [a, b] = [place(left, left_date), place(right, right_date)];
    brackets.push({ coords: [a, [a[0], height], [b[0], height], b] });
    return [(a[0] + b[0]) / 2, height];
  };
  if (merges.length > 0) place(2 * merges.length, null);
  return { leaves, brackets };
}

function treeView({ line, linkage }, width) {
  const rows = inSeries("day_trees", line).filter((row) => row.linkage === linkage);
  const styles = dayStyles(line);
  const styleOn = new Map(inSeries("day_types", line).map((row) => [row.date, styles.get(row.cluster)]));
  const { leaves, brackets } = dendrogram(rows);
  const leafWidth = Math.min(Math.max((width - 60) / leaves.length, 2), 12);
  const option = {
    grid: { ...MARGINS, bottom: 8 },
    tooltip: tooltip(({ dataIndex }) => [longDate(leaves[dataIndex]), styleOn.get(leaves[dataIndex])?.name]),
    xAxis: [
      { show: false, min: -0.5, max: leaves.length - 0.5 },
      labelAxis(leaves.map(shortDate), { rotate: 90, margin: 12, fontSize: 11 }, { position: "bottom" }),
    ],
    yAxis: amountAxis((height) => decimal(height, 3), {
      max: 1.05 * rows.at(-1)?.height || 1,
      axisLine: { show: false },
      axisTick: { show: false },
    }),
    series: [
      {
        type: "lines",
        coordinateSystem: "cartesian2d",
        polyline: true,
        silent: true,
        data: brackets,
        lineStyle: { color: GREY, width: 1.2, opacity: 1 },
      },
      {
        type: "scatter",
        symbol: "rect",
        symbolSize: [leafWidth, 12],
        z: 3,
        data: leaves.map((date, i) => ({
          value: [i, 0],
          itemStyle: { color: styleOn.get(date)?.colour ?? GREY, opacity: 1 },
        })),
      },
    ],
  };
  option.yAxis.axisLabel.showMaxLabel = false;
  return { rows, option, height: 320, node: dayLegend(styles), note: say("tree.note") };
}

function profileView({ line }) {
  const rows = inSeries("timetable_periods", line);
  const styles = dayStyles(line);
  const steps = (periods) => ({
    type: "line",
    color: styles.get(periods[0].cluster).colour,
    symbolSize: 5,
    data: periods.flatMap((period) =>
      [period.start, period.end].map((clock) => ({
        value: [clockHours(clock), period.boardings_per_hour],
        period,
      })),
    ),
  });
  const linesOf = ({ data: { period } }) => [
    `${styles.get(period.cluster).name} ${periodText(period)}`,
    say("profile.boardings", { n: period.boardings_per_hour }),
    period.headway_seconds && say("profile.headway", { n: period.headway_seconds / 60 }),
  ];
  const option = {
    grid: MARGINS,
    tooltip: tooltip(linesOf),
    xAxis: amountAxis((hour) => timeOfDay(clockText(3600 * hour)), {
      scale: true,
      minInterval: 1,
      splitLine: { show: false },
    }),
    yAxis: amountAxis(undefined, { axisLine: { show: false }, axisTick: { show: false } }),
    series: [...groupBy(rows, "cluster").values()].map(steps),
  };
  return {
    rows,
    option,
    height: 320,
    node: dayLegend(new Map([...styles].filter(([cluster]) => cluster >= 0))),
    note: say("profile.note"),
  };
}

function daysFinding(days) {
  const outliers = days.filter((day) => day.label === "outlier").map((day) => shortDate(day.date));
  const usual = days.filter((day) => day.label !== "outlier");
  const n = distinct(usual, "cluster").length;
  if (usual.length < 2) return say("days.too_few");
  const types = say(n === 1 ? "days.alike" : "days.finding", { days: usual.length, n });
  if (outliers.length === 0) return types;
  const odd = say(outliers.length > 3 ? "days.many_outliers" : "days.outliers", {
    n: outliers.length,
    dates: listed(outliers),
  });
  return sentences(types, odd);
}

export function dayTypes() {
  const days = inSeries("day_types", WHOLE_NETWORK);
  if (!hasTable("day_types")) return;
  if (days.length === 0) return { id: "days" };
  const months = groupBy(days, (day) => day.date.slice(0, 7)).size;
  const [calendarSize, dailySize] =
    [
      ["narrow", "wide"],
      ["half", "half"],
    ][months - 1] ?? [];
  const has = (name) => rowsOf(name).length > 0;
  const size = has("day_trees") && has("timetable_periods") && days.length < 70 ? "half" : "whole";
  const linkages = {
    name: "linkage",
    options: ["average", "ward"].map((name) => [name, say(`linkage.${name}`)]),
  };
  return {
    id: "days",
    finding: daysFinding(days),
    figures: [
      figure({
        id: "calendar",
        source: "day_types",
        size: calendarSize,
        controls: [seriesControl("day_types")],
        draw: calendarView,
      }),
      rowsOf("report_days").length > 1 &&
        figure({
          id: "daily_entries",
          source: "report_days",
          size: dailySize,
          draw: dailyView,
        }),
      has("day_trees") &&
        figure({ id: "day_tree", size, controls: [seriesControl("day_trees"), linkages], draw: treeView }),
      has("timetable_periods") &&
        figure({
          id: "day_profile",
          size,
          controls: [seriesControl("timetable_periods")],
          draw: profileView,
        }),
    ],
  };
}
