// How far the homes, rings and purposes can be trusted, and how the model chooses a home.
import { BLUE, bars, GREY } from "../charts.js";
import { groupBy, largestFirst, rowsOf, sumOf } from "../data.js";
import { element } from "../elements.js";
import { figure } from "../figure.js";
import { percent, say, term } from "../words.js";

/** Each method beside its rival, as far as labels scored them. */
function scores() {
  const rows = [];
  const add = (task, method, accuracy, used) =>
    rows.push({ task, method, accuracy, used: used ? "yes" : "no" });
  for (const row of rowsOf("residence_validation").filter(({ tickets }) => tickets === "any")) {
    for (const method of ["without_labels", "with_forest"])
      add("homes", method, row[method], row.used === method);
  }
  for (const row of rowsOf("ring_quality"))
    add("rings", row.method, row.accuracy, row.method === "residence");
  for (const row of rowsOf("purpose_validation").filter(({ purpose }) => purpose === "any")) {
    add("purposes", row.method, row.recall, row.used === "yes");
  }
  return rows;
}

function scoresView(_, width) {
  const view = bars(scores(), width, {
    label: (row) => say(`score.${row.task}.${row.method}`),
    value: "accuracy",
    format: percent,
    colour: (row) => (row.used === "yes" ? BLUE : GREY),
  });
  return { ...view, note: say("scores.note") };
}

function ticketsText(tickets) {
  return say(`tickets.${tickets}`);
}

function byTicketsView(_, width) {
  const rows = rowsOf("residence_validation").map((row) => ({
    tickets: row.tickets,
    years: row.years,
    accuracy: row[row.used],
  }));
  return bars(rows, width, { label: (row) => ticketsText(row.tickets), value: "accuracy", format: percent });
}

function ruleText(home) {
  const [, place, also] = home.match(/^the (.*?)(?:, if it is also the (.*))?$/);
  return say(also ? "rule.both" : "rule.one", { place: term("place", place), also: term("place", also) });
}

function flowView() {
  const rows = rowsOf("residence_rules");
  const step = (all) => (rule, i) => [
    i > 0 && element("li.otherwise", {}, say("rule.otherwise")),
    element(
      "li",
      {},
      ruleText(rule.home),
      element(
        "p",
        {},
        say("rule.amounts", { share: percent(rule.years / all), agreement: percent(rule.agreement) }),
      ),
    ),
  ];
  const flow = ([tickets, steps]) =>
    element(
      "div.flow",
      {},
      element("b", {}, ticketsText(tickets)),
      element("ol", {}, steps.map(step(sumOf(steps, "years")))),
    );
  return {
    rows,
    node: element("div.flows", {}, [...groupBy(rows, "tickets")].map(flow)),
    note: say("rule.note"),
  };
}

function importanceView(_, width) {
  const rows = largestFirst(rowsOf("residence_importance"), "importance");
  return bars(rows, width, {
    label: (row) => term("feature", row.feature),
    value: "importance",
    format: percent,
    most: 6,
  });
}

function confidenceView(_, width) {
  const rows = largestFirst(rowsOf("report_residents"), "residents");
  const view = bars(rows, width, { label: (row) => row.city, value: "confidence", format: percent, most: 6 });
  return { ...view, note: say("confidence.note") };
}

export function homeModel() {
  const homes = rowsOf("report_residents");
  const validated = rowsOf("residence_validation").find((row) => row.tickets === "any");
  if (homes.length === 0 && !validated) return;
  const expected =
    homes.reduce((sum, row) => sum + row.confidence * row.residents, 0) / sumOf(homes, "residents");
  const finding = validated
    ? say("model.finding", { accuracy: percent(validated[validated.used]), n: validated.years })
    : say("model.unlabelled", { accuracy: percent(expected) });
  const half = (id, draw) => figure({ id, size: "half", draw });
  return {
    id: "model",
    finding,
    figures: [
      scores().length > 0 && half("accuracy", scoresView),
      validated && half("accuracy_by_tickets", byTicketsView),
      rowsOf("residence_rules").length > 0 &&
        figure({ id: "rule_flow", source: "residence_rules", draw: flowView }),
      rowsOf("residence_importance").length > 0 && half("importance", importanceView),
      homes.length > 0 && half("confidence", confidenceView),
    ],
  };
}
