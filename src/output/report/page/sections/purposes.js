// Why passengers travel, month by month.
import { amountAxis, BLUE, GREY, labelAxis, ORANGE, PURPLE, stacks, TEAL, YELLOW } from "../charts.js";
import { groupBy, hasTable, largestFirst, rowsOf, sumOf, totalOf, totalsBy } from "../data.js";
import { legend } from "../elements.js";
import { figure } from "../figure.js";
import { count, longMonth, percent, say, shortMonth, term } from "../words.js";

const PURPOSE_COLOURS = {
  business: BLUE,
  family: ORANGE,
  tourism: TEAL,
  study: PURPLE,
  commute: YELLOW,
  other: GREY,
};

function monthNumber(row) {
  return 12 * row.year + row.month - 1;
}

function firstDay(number) {
  return Date.UTC(Math.floor(number / 12), number % 12);
}

function purposesView({ measure }) {
  const rows = rowsOf("report_purposes");
  const byMonth = groupBy(rows, monthNumber);
  const first = monthNumber(rows[0]);
  const months = Array.from({ length: monthNumber(rows.at(-1)) - first + 1 }, (_, i) => first + i);
  const shares = measure === "shares";
  const amount = (month, purpose) => {
    const all = byMonth.get(month) ?? [];
    const tickets = all.find((row) => row.purpose === purpose)?.tickets ?? 0;
    return shares ? tickets / sumOf(all, "tickets") || 0 : tickets;
  };
  const parts = Object.entries(PURPOSE_COLOURS)
    .filter(([purpose]) => rows.some((row) => row.purpose === purpose))
    .map(([purpose, colour]) => ({
      name: term("purpose", purpose),
      colour,
      values: months.map((month) => amount(month, purpose)),
    }));
  const days = months.map(firstDay);
  const option = stacks(days.map(longMonth), parts, {
    labelsAxis: labelAxis(days.map(rows[0].year === rows.at(-1).year ? shortMonth : longMonth)),
    format: shares ? percent : count,
    amounts: shares ? amountAxis(percent, { max: 1 }) : amountAxis(),
  });
  return { rows, option, height: 340, node: legend(parts.map(({ colour, name }) => [colour, name])) };
}

export function purposes() {
  if (!hasTable("report_purposes")) return;
  const rows = rowsOf("report_purposes");
  if (rows.length === 0) return { id: "purposes" };
  const [first, second] = totalsBy(rows, "purpose", "tickets");
  const [peak] = largestFirst(
    rows.filter((row) => row.purpose === (second ?? first).purpose),
    "tickets",
  );
  const finding = say("purposes.finding", {
    purpose: term("purpose", first.purpose),
    share: percent(first.tickets / totalOf("report_purposes", "tickets")),
    other: term("travel", peak.purpose),
    month: longMonth(firstDay(monthNumber(peak))),
  });
  const options = ["tickets", "shares"].map((measure) => [measure, say(`measure.${measure}`)]);
  const controls = [{ name: "measure", options }];
  return {
    id: "purposes",
    finding,
    figures: [figure({ id: "purpose_months", source: "report_purposes", controls, draw: purposesView })],
  };
}
