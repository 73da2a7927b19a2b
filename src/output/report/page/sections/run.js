// The run itself: where its time and memory went, its settings, and the versions.
import {
  amountAxis,
  BLUE,
  GREY,
  heatMap,
  labelAxis,
  ORANGE,
  PURPLE,
  rowAxis,
  stacks,
  TEAL,
} from "../charts.js";
import { distinct, groupBy, largestFirst, maxOf, placesOf, rowsOf, run, sumOf, totalsBy } from "../data.js";
import { element, legend, table } from "../elements.js";
import { figure } from "../figure.js";
import { decimal, say, term } from "../words.js";

const ACTIVITY_COLOURS = { read: TEAL, exchange: PURPLE, compute: BLUE, write: ORANGE, wait: GREY };
const STAGES_SHOWN = 14;

function secondsText(seconds) {
  if (seconds >= 7200) return say("hours", { n: decimal(seconds / 3600, 1) });
  if (seconds >= 120) return say("minutes", { n: decimal(seconds / 60, 1) });
  return say("seconds", { n: decimal(seconds, seconds < 1 ? 3 : 1) });
}

const memoryText = (mib) => (mib < 2048 ? `${decimal(mib)} MiB` : `${decimal(mib / 1024, 1)} GiB`);

function rankCount() {
  return sumOf(
    [...groupBy(rowsOf("timings"), "rank").values()].map(([row]) => row),
    "ranks",
  );
}

/** The rows with their part of the mean rank's time. */
function meanTimes() {
  const ranks = rankCount();
  return rowsOf("timings").map((row) => ({ ...row, seconds: (row.seconds * row.ranks) / ranks }));
}

function slowestStages() {
  return distinct(totalsBy(meanTimes(), "stage", "seconds"), "stage").slice(0, STAGES_SHOWN);
}

/** The engine charges reading and sorting to accounts of their own, which are no stages. */
function stageName(stage) {
  const [, kind, name] = stage.match(/^(input|buckets of) (.*)$/) ?? [];
  return kind ? say(`account.${kind}`, { name: term("input", name) }) : term("account", stage);
}

function stagesView(_, width) {
  const stages = slowestStages();
  const parts = [...groupBy(meanTimes(), "activity")].map(([activity, rows]) => ({
    name: term("activity", activity),
    colour: ACTIVITY_COLOURS[activity] ?? GREY,
    values: stages.map((stage) =>
      sumOf(
        rows.filter((row) => row.stage === stage),
        "seconds",
      ),
    ),
  }));
  const names = stages.map(stageName);
  const option = stacks(names, parts, {
    labelsAxis: rowAxis(names, width),
    horizontal: true,
    format: secondsText,
    amounts: amountAxis(secondsText),
  });
  return {
    rows: rowsOf("timings"),
    option,
    height: 24 * stages.length + 50,
    node: legend(parts.map((part) => [part.colour, part.name])),
  };
}

function ranksView({ measure }, width) {
  const stages = slowestStages();
  const groups = [...groupBy(rowsOf("timings"), "rank").values()].map(([row]) => row);
  const [rowOf, columnOf] = [placesOf(stages), placesOf(distinct(groups, "rank"))];
  const format = measure === "seconds" ? secondsText : memoryText;
  const shown = rowsOf("timings").filter((row) => rowOf.has(row.stage));
  const cells = [...groupBy(shown, (row) => `${row.rank} ${row.stage}`).values()].map((rows) => [
    columnOf.get(rows[0].rank),
    rowOf.get(rows[0].stage),
    measure === "seconds" ? sumOf(rows, "seconds") : maxOf(rows, "peak_mib"),
  ]);
  const ranks = groups.map(({ rank, ranks: n }) => (n > 1 ? `${rank}–${rank + n - 1}` : String(rank)));
  const names = stages.map(stageName);
  const option = heatMap(cells, {
    xAxis: labelAxis(ranks),
    yAxis: rowAxis(names, width),
    linesOf: ([column, row, value]) => [names[row], `${say("rank", { n: ranks[column] })}: ${format(value)}`],
    format,
    power: 1,
    labelled: width / ranks.length > 140,
  });
  return { rows: rowsOf("timings"), option, height: 21 * stages.length + 80, note: say("ranks.note") };
}

function versionsView() {
  const rows = Object.entries({ fareflow: "", ...run.versions, "Apache ECharts": echarts.version }).map(
    ([part, version]) => ({ part, version }),
  );
  const columns = ["part", "version"].map((key) => ({ head: say(`head.${key}`), cell: (row) => row[key] }));
  return { rows, node: table(columns, rows) };
}

function settingsView() {
  return {
    rows: run.job.split("\n").map((line) => ({ line })),
    node: element("pre", {}, run.job),
    note: say("settings.note"),
  };
}

export function theRun() {
  const timed = rowsOf("timings").length > 0;
  const [slowest] = largestFirst(totalsBy(rowsOf("timings"), "rank", "seconds"), "seconds");
  const options = ["peak_mib", "seconds"].map((measure) => [measure, say(`measure.${measure}`)]);
  const finding = () =>
    say("run.finding", {
      time: secondsText(slowest.seconds),
      n: rankCount(),
      memory: memoryText(maxOf(rowsOf("timings"), "peak_mib")),
    });
  return {
    id: "run",
    finding: timed ? finding() : say("run.untimed"),
    figures: [
      timed && figure({ id: "stage_times", size: "half", draw: stagesView }),
      timed &&
        figure({ id: "ranks", size: "half", controls: [{ name: "measure", options }], draw: ranksView }),
      figure({ id: "settings", size: "wide", draw: settingsView }),
      figure({ id: "versions", size: "narrow", draw: versionsView }),
    ],
  };
}
