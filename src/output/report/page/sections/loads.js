// How many ride each section of the network, and each line.
import { bars, INK, ORANGE, RED, YELLOW } from "../charts.js";
import { clockHours, distinct, groupBy, hasTable, largestFirst, maxOf, rowsOf } from "../data.js";
import { legend, table } from "../elements.js";
import { figure } from "../figure.js";
import { dots, strokes } from "../map.js";
import { network, networkView, pathOf, stationName, trackOf } from "../network.js";
import { count, decimal, percent, periodText, say, sentences } from "../words.js";
import { daysControl } from "./demand.js";

const LOAD_COLOURS = ["#8fb8d8", YELLOW, ORANGE, RED];

function loadsIn(days, start) {
  const load = ({ section, end, passengers }) => {
    const { line, from_station, to_station, headway_seconds, capacity } = rowsOf("sections")[section];
    const places =
      start && capacity && (capacity * (clockHours(end) - clockHours(start)) * 3600) / headway_seconds;
    return {
      line,
      from_station,
      to_station,
      days,
      start,
      end,
      passengers,
      load_factor: places ? Number((passengers / places).toFixed(3)) : null,
    };
  };
  return largestFirst(
    rowsOf("report_sections")
      .filter((row) => row.days === days && row.start === start)
      .map(load),
    "passengers",
  );
}

function sectionName(row) {
  return `${stationName(row.from_station)} → ${stationName(row.to_station)}`;
}

function loadText(row) {
  const full = row.load_factor === null ? "" : ` · ${say("loads.full", { share: percent(row.load_factor) })}`;
  return `${row.line} · ${sectionName(row)}: ${count(row.passengers)}${full}`;
}

function loadsMap({ days, period }, width) {
  const rows = loadsIn(days, period);
  // All periods share a scale, so that the map thins out after the peak.
  const most = maxOf(
    rowsOf("report_sections").filter((row) => (row.start === null) === (period === null)),
    "passengers",
  );
  const power = 10 ** Math.floor(Math.log10(most / 4));
  const step = power * Math.round(most / 4 / power);
  const stroke = (sections) => {
    const [{ from_station, to_station, passengers }] = sections;
    return {
      path: pathOf([from_station, to_station]),
      width: 1.5 + ((width < 600 ? 6 : 10) * passengers) / most,
      colour: LOAD_COLOURS[Math.min(Math.floor(passengers / step), 3)],
      lines: [say("loads.passengers"), ...sections.map(loadText)],
    };
  };
  const tracks = [...groupBy(rows, trackOf).values()]
    .reverse()
    .map(stroke)
    .filter(({ path }) => path.length === 2);
  const named = distinct(rows, "from_station")
    .slice(0, 10)
    .filter((station) => network().points.has(station));
  const marks = named.map((station) => ({
    at: network().points.get(station),
    size: 5,
    colour: INK,
    label: stationName(station),
  }));
  const view = networkView([strokes(tracks), dots(marks)], width);
  const band = (colour, i) => [
    colour,
    i < 3 ? `${count(step * i)}–${count(step * (i + 1))}` : `≥ ${count(step * i)}`,
  ];
  return {
    ...view,
    rows,
    node: legend(LOAD_COLOURS.map(band)),
    note: sentences(say("loads.note"), view.note),
  };
}

function linesView() {
  const rows = largestFirst(rowsOf("line_totals"), "boardings");
  const amount = (key) => ({ head: say(`head.${key}`), cell: (row) => decimal(row[key]), number: true });
  const amounts = ["boardings", "passenger_km", "revenue"].filter((key) => rows[0][key] !== null);
  return {
    rows,
    node: table([{ head: say("head.line"), cell: (row) => row.line }, ...amounts.map(amount)], rows),
  };
}

function expressView() {
  const best = [...groupBy(rowsOf("express_plans"), "line").values()].map(([plan]) => plan);
  const rows = largestFirst(
    best.filter((plan) => plan.net_minutes > 0),
    "net_minutes",
  );
  const columns = [
    { head: say("head.line"), cell: (row) => row.line },
    { head: say("head.stops"), cell: (row) => `${row.stops} / ${row.stations}`, number: true },
    { head: say("head.ratio"), cell: (row) => `${row.expresses} : ${row.locals}`, number: true },
    { head: say("head.hours_saved"), cell: (row) => count(row.net_minutes / 60), number: true },
  ];
  return { rows, node: table(columns, rows) };
}

export function sectionLoads() {
  if (!hasTable("report_sections")) return;
  const all = rowsOf("report_sections");
  if (all.length === 0) return { id: "loads" };
  const days = daysControl(all);
  const usual = days.options[0][0];
  const [peak] = largestFirst(
    all.filter((row) => row.days === usual && row.start !== null),
    "passengers",
  );
  const start = peak?.start ?? null;
  const [top] = loadsIn(usual, start);
  const periods = [...groupBy(all, "start").values()].map(([row]) => [row.start, periodText(row)]);
  periods.sort(([a], [b]) => (a ?? "").localeCompare(b ?? ""));
  const finding = say(peak ? "loads.finding" : "loads.untimed", {
    ...top,
    period: periodText(top),
    from: stationName(top.from_station),
    to: stationName(top.to_station),
    day: say(`mean.${usual}`),
  });
  const controls = [days, { name: "period", options: periods, initial: start }];
  const busiest = (_, width) => ({
    ...bars(loadsIn(usual, start), width, { label: sectionName, value: "passengers", most: 14 }),
    note: `${say(`days.${usual}`)} · ${periodText(top)}`,
  });
  const express = expressView().rows.length > 0;
  return {
    id: "loads",
    finding,
    figures: [
      figure({ id: "load_map", source: "report_sections", size: "wide", controls, draw: loadsMap }),
      figure({ id: "busiest_sections", size: "narrow", draw: busiest }),
      rowsOf("line_totals").length > 0 &&
        figure({ id: "lines", size: express ? "half" : "whole", draw: linesView }),
      express && figure({ id: "express", size: "half", draw: expressView }),
    ],
  };
}
