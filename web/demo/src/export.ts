// Rows as text for a spreadsheet, by the command line's rules.

import type { Rows, Value } from "namebound";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** The mark has Excel read it as UTF-8. */
export function toCsv(rows: Rows): string {
  return `\ufeff${delimited(rows, ",", "\r\n")}`;
}

/** What a spreadsheet splits into cells when it is pasted. */
export function toTabs(rows: Rows): string {
  return delimited(rows, "\t", "\n");
}

function delimited({ columns, rows }: Rows, separator: string, lineEnd: string): string {
  // A blank line would be no row at all.
  const line = (row: Value[]): string => (row.map(field).join(separator) || '""') + lineEnd;
  return line(columns) + rows.map(line).join("");

  function field(value: Value): string {
    if (value === null) return "";
    if (value instanceof Uint8Array) {
      return `x'${Array.from(value, (byte) => byte.toString(16).padStart(2, "0")).join("")}'`;
    }
    if (typeof value !== "string") return `${value}`;
    // A leading apostrophe makes a spreadsheet show text that it would otherwise run.
    const isFormula = /^([\t\r]|\s*[=+\-@])/.test(value) && !NUMBER.test(value);
    const text = isFormula ? `'${value}` : value;
    const needsQuotes = /["\t\r\n]/.test(text) || (separator === "," && /[,;]/.test(text));
    return needsQuotes ? `"${text.replaceAll('"', '""')}"` : text;
  }
}
