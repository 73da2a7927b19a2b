// What became of the rows that were read, and what is amiss in them.
import { BLUE, GREY, RED, TEAL } from "../charts.js";
import { hasTable, largestFirst, rowsOf, sumOf } from "../data.js";
import { element, legend, swatch, table } from "../elements.js";
import { figure } from "../figure.js";
import { stationName } from "../network.js";
import { dateSpan, decimal, percent, say, sentences, term } from "../words.js";

const OUTCOME_COLOURS = { used: BLUE, repaired: TEAL, ignored: GREY, rejected: RED };

/** Many reasons are a role and a complaint about its value. */
function reasonText(reason) {
  const [, role, complaint] = reason.match(/^(\w+) (is .*)$/s) ?? [];
  const [, choices] = complaint?.match(/^is none of (.*) \(/) ?? [];
  if (term("reason", reason) !== reason || !complaint) return term("reason", reason);
  if (choices) return say("none_of", { role, choices });
  return `${role} ${term("reason", complaint.replace(/\d{3,}/g, "N"))}`;
}

function outcomeBar(row) {
  const parts = { ...row, used: row.used - row.repaired };
  const part = ([outcome, colour]) =>
    parts[outcome] > 0 &&
    element("span", { style: `flex: ${parts[outcome] / row.read}; background: ${colour}` });
  return element("div.outcomes", {}, Object.entries(OUTCOME_COLOURS).map(part));
}

function accountsView(_, width) {
  const rows = largestFirst(rowsOf("accounting"), "read");
  const amount = (key) => ({ head: say(`outcome.${key}`), cell: (row) => decimal(row[key]), number: true });
  const outcomes = Object.keys(OUTCOME_COLOURS);
  const input = { head: say("head.input"), cell: (row) => [term("input", row.input), outcomeBar(row)] };
  const inWords = (row) =>
    outcomes
      .filter((key) => row[key] > 0)
      .map((key) => element("div", {}, `${say(`outcome.${key}`)} ${decimal(row[key])}`));
  const details =
    width < 560 ? [{ head: say("head.outcome"), cell: inWords, number: true }] : outcomes.map(amount);
  const columns = [input, amount("read"), ...details];
  const key = legend(
    Object.entries(OUTCOME_COLOURS).map(([outcome, colour]) => [colour, say(`outcome.${outcome}`)]),
  );
  return { rows, node: element("div", {}, table(columns, rows, 12), key), note: say("accounts.note") };
}

function reasonsView() {
  const rows = largestFirst(rowsOf("accounting_reasons"), "rows").filter((row) => row.rows > 0);
  const columns = [
    {
      head: say("head.outcome"),
      cell: ({ outcome }) =>
        element("span.unbroken", {}, swatch(OUTCOME_COLOURS[outcome] ?? TEAL), term("outcome", outcome)),
    },
    { head: say("head.input"), cell: (row) => term("input", row.input) },
    { head: say("head.reason"), cell: (row) => reasonText(row.reason) },
    { head: say("head.rows"), cell: (row) => decimal(row.rows), number: true },
  ];
  return { rows, node: table(columns, rows) };
}

function whereAndWhen({ station, suggestion, date, last_date }) {
  const name = suggestion ? say("nearest_name", { station, suggestion }) : stationName(station);
  return [name, date && dateSpan(date, last_date)].filter(Boolean).join(" · ");
}

function warningsView() {
  const rows = rowsOf("data_quality");
  const against = (row) => (row.expected === null ? decimal(row.count) : say("against_usual", row));
  const columns = [
    { head: say("head.finding"), cell: (row) => term("check", row.check) },
    { head: say("head.where"), cell: (row) => whereAndWhen(row) || term("input", row.input) },
    { head: say("head.count"), cell: against, number: true },
  ];
  return { rows, node: table(columns, rows) };
}

export function quality() {
  if (!hasTable("accounting")) return;
  const total = (key) => sumOf(rowsOf("accounting"), key);
  const [read, repaired, ignored, rejected] = ["read", "repaired", "ignored", "rejected"].map(total);
  const sound = rowsOf("accounting_reasons").every((row) => row.rows === 0);
  const used = percent(total("used") / read);
  const hasFindings = rowsOf("data_quality").length > 0;
  const size = !sound && hasFindings ? "half" : "whole";
  return {
    id: "quality",
    finding: sentences(
      say(sound ? "quality.sound" : "quality.finding", { read, used, repaired, ignored, rejected }),
      hasFindings && say("quality.warnings", { n: rowsOf("data_quality").length }),
    ),
    figures: [
      figure({ id: "accounts", draw: accountsView }),
      !sound && figure({ id: "reasons", size, draw: reasonsView }),
      hasFindings && figure({ id: "warnings", size, source: "data_quality", draw: warningsView }),
    ],
  };
}
