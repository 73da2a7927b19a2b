// A figure's rows as a CSV file for spreadsheets.
import { element } from "./elements.js";

/** Text is quoted, and text that a spreadsheet would run as a formula gets an apostrophe. */
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${(/^[=+\-@\t\r]/.test(value) ? `'${value}` : value).replaceAll('"', '""')}"`;
}

export function download(name, rows) {
  const columns = Object.keys(rows[0]);
  const lines = [columns, ...rows.map((row) => columns.map((column) => csvCell(row[column])))];
  const text = `\uFEFF${lines.map((cells) => `${cells.join(",")}\n`).join("")}`;
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  element("a", { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
