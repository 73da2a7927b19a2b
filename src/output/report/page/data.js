// The run's data, as json.cpp wrote it.

export const run = JSON.parse(document.getElementById("data").textContent);

const decodedTables = new Map();

function decodeColumn({ values, type, names }) {
  const decode = (value) => {
    if (names) return names[value];
    if (type === "date") return new Date(value * 86400000).toISOString().slice(0, 10);
    return type === "clock" ? clockText(value) : value;
  };
  const known = new Map([[null, null]]);
  return values.map((value) => {
    if (!known.has(value)) known.set(value, decode(value));
    return known.get(value);
  });
}

/** Hours go past 24 within a service day, so these texts sort by time. */
export function clockText(seconds) {
  const twoDigits = (number) => String(Math.floor(number)).padStart(2, "0");
  return `${twoDigits(seconds / 3600)}:${twoDigits((seconds / 60) % 60)}`;
}

export function clockHours(text) {
  return Number(text.slice(0, 2)) + Number(text.slice(3)) / 60;
}

export function hasTable(name) {
  return name in run.tables;
}

/** A table's rows as objects; none if the run lacks it. An unknown value is null. */
export function rowsOf(name) {
  if (!decodedTables.has(name)) {
    const rows = [];
    for (const [key, column] of Object.entries(run.tables[name]?.columns ?? {})) {
      decodeColumn(column).forEach((value, i) => {
        rows[i] ??= {};
        rows[i][key] = value;
      });
    }
    decodedTables.set(name, rows);
  }
  return decodedTables.get(name);
}

export function sumOf(rows, key) {
  return rows.reduce((sum, row) => sum + row[key], 0);
}

/** With the rows that the page lacks, as far as it may know their sum. */
export function totalOf(name, key) {
  return sumOf(rowsOf(name), key) + (run.tables[name]?.rest ?? 0);
}

export function maxOf(rows, key) {
  return rows.reduce((most, row) => Math.max(most, row[key]), 0);
}

export function largestFirst(rows, key) {
  return [...rows].sort((a, b) => b[key] - a[key]);
}

export function distinct(rows, key) {
  return [...new Set(rows.map((row) => row[key]))];
}

/** A Map from each key to its rows. `keyOf` is a function or a column's name. */
export function groupBy(rows, keyOf) {
  const groups = new Map();
  for (const row of rows) {
    const key = typeof keyOf === "function" ? keyOf(row) : row[keyOf];
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(row);
  }
  return groups;
}

/** A row for each value of `key` with its sum of `amount`, the largest first. */
export function totalsBy(rows, key, amount) {
  const totals = [...groupBy(rows, key)].map(([value, group]) => ({
    [key]: value,
    [amount]: sumOf(group, amount),
  }));
  return largestFirst(totals, amount);
}

/** A Map from each value to its place. */
export function placesOf(values) {
  return new Map(values.map((value, place) => [value, place]));
}
