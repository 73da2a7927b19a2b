// Sentences, numbers and dates in the reader's language.
import { clockHours, clockText, run } from "./data.js";

const WORDS = JSON.parse(document.getElementById("words").textContent);
const LOCALES = { en: "en-GB", zh: "zh-CN" };

let language = run.language;
const formats = new Map();

export function locale() {
  return LOCALES[language];
}

export function switchLanguage() {
  language = language === "en" ? "zh" : "en";
  formats.clear();
}

/** Fills in `{name}`, and `{name:one|many}` by whether the value is 1. Numbers are written as counts. */
export function say(key, values = {}) {
  if (!Object.hasOwn(WORDS[language], key)) throw new Error(`no words for ${key}`);
  return WORDS[language][key].replace(/\{(\w+)(?::([^|]*)\|([^}]*))?\}/g, (_, name, one, many) => {
    const value = values[name];
    if (one !== undefined) return value === 1 ? one : many;
    return typeof value === "number" ? count(value) : value;
  });
}

/** Joins those that are there. */
export function sentences(...texts) {
  return texts.filter(Boolean).join(say("between_sentences"));
}

/** The word for a value of the tables, such as a purpose. A value without one stays as it is. */
export function term(kind, value) {
  const key = `${kind}.${value}`;
  return Object.hasOwn(WORDS[language], key) ? WORDS[language][key] : value;
}

function formatter(Format, name, options) {
  if (!formats.has(name)) formats.set(name, new Format(locale(), options));
  return formats.get(name);
}

export function decimal(number, digits = 0) {
  return formatter(Intl.NumberFormat, digits, {
    maximumFractionDigits: digits,
    signDisplay: "negative",
  }).format(number);
}

/** In full up to a million, and rounded from there. */
export function count(number) {
  if (number < 1e6) return decimal(number, number < 10 ? 1 : 0);
  const options = { notation: "compact", compactDisplay: "long", maximumSignificantDigits: 3 };
  return formatter(Intl.NumberFormat, "long", options).format(number);
}

/** For an axis. */
export function brief(number) {
  return formatter(Intl.NumberFormat, "brief", { notation: "compact", maximumSignificantDigits: 3 }).format(
    number,
  );
}

/** A share just short of all, or just above none, is not rounded to that. */
export function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.999 && share < 1) return ">99.9%";
  return `${decimal(100 * share, 1)}%`;
}

function dateFormatter(name, options) {
  return (date) =>
    formatter(Intl.DateTimeFormat, name, { ...options, timeZone: "UTC" }).format(new Date(date));
}

export const longDate = dateFormatter("date", { day: "numeric", month: "short", year: "numeric" });
export const shortDate = dateFormatter("day", { day: "numeric", month: "short" });
export const longMonth = dateFormatter("month", { month: "long", year: "numeric" });
export const shortMonth = dateFormatter("short month", { month: "short" });
export const weekdayLetter = dateFormatter("weekday", { weekday: "narrow" });

export function dateSpan(first, last) {
  return first === last ? longDate(first) : say("date_span", { from: longDate(first), to: longDate(last) });
}

export function listed(texts) {
  return formatter(Intl.ListFormat, "list", {}).format(texts);
}

export function alphabetical(texts, nameOf = (text) => text) {
  const { compare } = formatter(Intl.Collator, "order", { numeric: true });
  return [...texts].sort((a, b) => compare(nameOf(a), nameOf(b)));
}

/** As a clock shows it, also past midnight. */
export function timeOfDay(clock) {
  return clock > "24:00" ? clockText(Math.round(3600 * (clockHours(clock) - 24))) : clock;
}

export function periodText({ start, end }) {
  return start === null ? say("whole_day") : `${timeOfDay(start)}–${timeOfDay(end)}`;
}
