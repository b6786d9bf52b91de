// A page of rows.

import type { Value } from "namebound";
import { h } from "./dom.ts";
import { count } from "./words.ts";

const LONGEST_TEXT = 300;

export function tableOf(columns: string[], rows: Value[][]): HTMLElement {
  const isNumber = (value?: Value): boolean => ["number", "bigint"].includes(typeof value);
  const sides = columns.map((_, at): Record<string, string> =>
    rows.some((row) => isNumber(row[at])) ? { class: "number" } : {},
  );
  const heads = columns.map((name, at) => h("th", { scope: "col", ...sides[at] }, name));
  const line = (row: Value[]): Node =>
    h("tr", {}, ...row.map((value, at) => h("td", sides[at], cell(value))));
  const table = h(
    "table",
    {},
    h("thead", {}, h("tr", {}, ...heads)),
    h("tbody", {}, ...rows.map(line)),
  );
  return h("div", { class: "rows", tabindex: "0", role: "group", "aria-label": "Rows" }, table);
}

function cell(value: Value): Node | string {
  if (value === null) return h("i", {}, "NULL");
  if (value instanceof Uint8Array) return h("i", {}, count(value.length, "byte"));
  // Fifteen digits, as SQLite's own shell prints, hide the noise of a sum.
  const isFraction = typeof value === "number" && !Number.isInteger(value);
  const text = `${isFraction ? Number(value.toPrecision(15)) : value}`;
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
}
