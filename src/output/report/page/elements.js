// Builds the page's elements. Text only ever enters as text nodes, so no name can become markup.
import { say } from "./words.js";

const ROWS_AT_FIRST = 8;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Number.POSITIVE_INFINITY).filter(Boolean));
  return node;
}

/** `tag` may carry classes, as in "p.note". Children that are false, null or empty are left out. */
export function element(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  if (classes.length > 0) node.className = classes.join(" ");
  return fill(node, attributes, children);
}

export function drawing(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function swatch(colour) {
  return element("span.swatch", { style: `background: ${colour}` });
}

/** Each entry is [colour, text]. */
export function legend(entries) {
  return element(
    "ul.legend",
    {},
    entries.map(([colour, text]) => element("li", {}, swatch(colour), text)),
  );
}

/** Each entry is [value, label]. */
export function tiles(entries) {
  const tile = ([value, label]) => element("div", {}, element("dt", {}, label), element("dd", {}, value));
  return element("dl.tiles", {}, entries.filter(Boolean).map(tile));
}

/** A column is { head, cell }, with `number` to align it right. A button shows the rows past the first. */
export function table(columns, rows, shown = ROWS_AT_FIRST) {
  const aligned = (tag, column) => (column.number ? `${tag}.number` : tag);
  const line = (row) =>
    element(
      "tr",
      {},
      columns.map((column) => element(aligned("td", column), {}, column.cell(row))),
    );
  const head = element(
    "tr",
    {},
    columns.map((column) => element(aligned("th", column), { scope: "col" }, column.head)),
  );
  const body = element("tbody", {}, rows.slice(0, shown).map(line));
  const showAll = (event) => {
    body.replaceChildren(...rows.map(line));
    event.target.remove();
  };
  return element(
    "div",
    {},
    element("div.scrolls", {}, element("table", {}, element("thead", {}, head), body)),
    rows.length > shown &&
      element("button.more", { type: "button", onclick: showAll }, say("show_all", { n: rows.length })),
  );
}
