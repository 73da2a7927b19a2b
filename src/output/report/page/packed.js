// Unpacks the routes that the stage report_routes packed; see stages/report/network.cpp.
import { groupBy, rowsOf } from "./data.js";

const PACKED_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const FULL_NUMBER = 2 ** 24;

const leaving = groupBy(rowsOf("sections"), "from_station");
const leadingOn = new Map(
  rowsOf("sections").map((section) => [
    section,
    leaving.get(section.to_station)?.filter((way) => way.to_station !== section.from_station),
  ]),
);

function unpackNumbers(text) {
  const numbers = [];
  let number = 0;
  let base = 1;
  for (const letter of text) {
    const digit = PACKED_LETTERS.indexOf(letter);
    number += base * (digit % 32);
    base *= 32;
    if (digit >= 32) continue;
    numbers.push(number);
    [number, base] = [0, 1];
  }
  return numbers;
}

/** Each route is { destination, share, minutes, sections }. */
export function routesFrom(origin) {
  const numbers = unpackNumbers(rowsOf("report_routes").find((row) => row.origin === origin)?.routes ?? "");
  const routes = [];
  for (let at = 0; at < numbers.length; ) {
    const [percentage, minutes, length] = [numbers[at++], numbers[at++], numbers[at++]];
    const sections = [];
    let choices = 0;
    let base = FULL_NUMBER;
    for (let ways = leaving.get(origin); sections.length < length; ways = leadingOn.get(sections.at(-1))) {
      if (base >= FULL_NUMBER) [choices, base] = [numbers[at++], 1];
      sections.push(ways[Math.floor(choices / base) % ways.length]);
      base *= ways.length;
    }
    routes.push({ destination: sections.at(-1).to_station, share: percentage / 100, minutes, sections });
  }
  return routes;
}
