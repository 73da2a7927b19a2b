// A captioned chart or table with its controls and its download.
import { run } from "./data.js";
import { download } from "./download.js";
import { element } from "./elements.js";
import { locale, say, sentences } from "./words.js";

const figures = [];

function control({ name, options, initial }, choices, redraw) {
  choices[name] = initial ?? options[0]?.[0];
  if (options.length < 2) return null;
  const onchange = (event) => {
    choices[name] = options[event.target.selectedIndex][0];
    redraw();
  };
  const select = element(
    "select",
    { name, onchange },
    options.map(([, text]) => element("option", {}, text)),
  );
  select.selectedIndex = options.findIndex(([value]) => value === choices[name]);
  return element("label", {}, say(`control.${name}`), select);
}

function omissions(source) {
  const { hidden = 0, leftOut = 0 } = run.tables[source] ?? {};
  return [
    hidden > 0 && say("hidden_groups", { n: run.minPeople }),
    leftOut > 0 && say("left_out", { n: leftOut }),
  ];
}

/**
 * `draw(choices, width)` returns a view: the `rows` to download, and any of an ECharts `option` with its
 * `height`, a function `overlay(chart)` for elements on top of it, a `node` below it, and a `note`.
 * Without rows, it shows the text `empty`.
 * A control is { name, options: [[value, text]], initial }. `source` is the table whose omissions are told.
 * `size` is "narrow", "half" or "wide" for part of the page's width.
 */
export function figure({ id, source, size = "whole", controls = [], draw }) {
  const choices = {};
  const body = element("div.body");
  const note = element("p.note");
  const title = say(`figure.${id}`);
  const onclick = () => download(id, view.rows);
  const button = element("button.download", { type: "button", title: say("download"), onclick }, "↓ CSV");
  let view;
  let chart;
  let width;

  function dispose() {
    chart?.clear(); // or a frame that is still being painted would go on without its canvas
    chart?.dispose();
    chart = undefined;
  }

  function redraw() {
    dispose();
    width = body.clientWidth;
    view = draw(choices, width);
    const empty = view.rows.length === 0;
    button.disabled = empty;
    note.textContent = sentences(view.note, ...omissions(source));
    if (empty) return body.replaceChildren(element("p.empty", {}, view.empty ?? say("nothing_to_show")));
    const canvas =
      view.option && element("div", { style: `height: ${view.height}px`, role: "img", "aria-label": title });
    body.replaceChildren(...[canvas && element("div.chart", {}, canvas), view.node].filter(Boolean));
    if (!canvas) return;
    chart = echarts.init(canvas, null, { locale: locale() === "zh-CN" ? "ZH" : "EN" });
    chart.setOption({
      animation: false,
      textStyle: { fontFamily: getComputedStyle(body).fontFamily },
      ...view.option,
    });
    if (view.overlay) canvas.after(...view.overlay(chart));
  }

  figures.push({ refresh: () => width === body.clientWidth || redraw(), dispose });
  const labels = controls.map((each) => control(each, choices, redraw)).filter(Boolean);
  return element(
    `figure.${size}`,
    { id },
    element("figcaption", {}, element("h4", {}, title), button),
    labels.length > 0 && element("div.controls", {}, labels),
    body,
    note,
  );
}

/** Draws the figures that are new or have changed their width, from the top, and lets the page paint between. */
export async function drawFigures() {
  let painted = performance.now();
  for (const each of [...figures]) {
    if (!figures.includes(each)) return;
    try {
      each.refresh();
    } catch (error) {
      console.error(error); // the other figures may be sound
    }
    if (performance.now() - painted < 200) continue;
    await new Promise((resume) => setTimeout(resume));
    painted = performance.now();
  }
}

export function discardFigures() {
  for (const each of figures.splice(0)) each.dispose();
}
