// What a chart of a result should plot.

import type { Rows, Value } from "namebound";

export interface Point {
  label: string;
  value: number;
}

export interface Series {
  /** The name of the columns that label the points. */
  by: string;
  points: Point[];
  /** Whether the labels are dates or years. The points are then in their order. */
  isTimeline: boolean;
  /** Whether the values only name things, and so are written out in full. */
  isNominal: boolean;
}

const DATE = /^\d{4}-\d\d(-\d\d)?$/;
const YEAR = /^[12]\d{3}$/;
/** A word of a column that was computed from many rows. */
const AGGREGATE = /^(count|sum|total|avg|average|median|min|max|share)$/;
/** The last word of a column whose numbers name things, and measure nothing. */
const NOMINAL = /^(id|key|no|nr|num|number|code|zip|zipcode|postcode|phone|isbn|sku|rank|row)$/;
const CALENDAR = /^(year|yr|quarter|month|week|weekday|day|date|hour|timestamp)$/;

function wordsOf(name: string): string[] {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2");
  return spaced.toLowerCase().match(/[\p{L}%]+/gu) ?? [];
}

function valuesOf({ rows }: Rows, column: number): Value[] {
  return rows.flatMap((row) => row[column] ?? []);
}

/** The columns that hold nothing but numbers. */
export function numericColumns(result: Rows): number[] {
  return [...result.columns.keys()].filter((column) => {
    const values = valuesOf(result, column);
    return values.length > 1 && values.every(Number.isFinite);
  });
}

function holdsYears(result: Rows, column: number): boolean {
  const saysSo = (word: string): boolean =>
    /^(year|yr|%y|date|born|published|founded|released|built|season)$/.test(word);
  const isYear = (value: Value): boolean => YEAR.test(String(value));
  return (
    wordsOf(result.columns[column] ?? "").some(saysSo) && valuesOf(result, column).every(isYear)
  );
}

function isNominal(result: Rows, column: number): boolean {
  const words = wordsOf(result.columns[column] ?? "");
  // `COUNT(id)` and `orders per day` are amounts, whatever they end in.
  if (words.some((word) => /^(count|sum|total|per)$/.test(word))) return false;
  const last = words.at(-1) ?? "";
  const isNamed = NOMINAL.test(last) || CALENDAR.test(last);
  const isWhole = valuesOf(result, column).every(Number.isInteger);
  return holdsYears(result, column) || (isNamed && isWhole);
}

/** The first aggregate, or else the first number that measures something. */
export function bestMeasure(result: Rows): number | undefined {
  const measures = numericColumns(result).filter((column) => !isNominal(result, column));
  // With nothing but measures, the first column is what the others are listed by.
  if (measures.length === result.columns.length) measures.shift();
  const isAggregate = (column: number): boolean =>
    wordsOf(result.columns[column] ?? "").some((word) => AGGREGATE.test(word));
  return measures.find(isAggregate) ?? measures[0];
}

/** The rows that have a number in `measure`, labelled by as few other columns as tell them apart. */
export function seriesOf(result: Rows, measure: number): Series {
  const { columns } = result;
  const rows = result.rows.filter((row) => row[measure] !== null);
  const numeric = numericColumns(result);
  const others = [...columns.keys()].filter((column) => column !== measure);
  const texts = others.filter((column) => !numeric.includes(column));
  const names = [...texts, ...others.filter((it) => numeric.includes(it) && isNominal(result, it))];
  const labelOf = (row: Value[], by: number[]): string =>
    by.map((column) => String(row[column] ?? "NULL")).join(" · ");
  const tellsApart = (by: number[]): boolean =>
    by.length > 0 && new Set(rows.map((row) => labelOf(row, by))).size === rows.length;
  const choices = [...names.map((column) => [column]), names.slice(0, 2)];
  const by = choices.find(tellsApart) ?? [...names, ...others].slice(0, 1);

  const points = rows.map((row) => ({ label: labelOf(row, by), value: Number(row[measure]) }));
  const isDate = ({ label }: Point): boolean => DATE.test(label) && !isNaN(Date.parse(label));
  const isYears = by.length === 1 && by.every((column) => holdsYears(result, column));
  const isDated = points.every((point) => isDate(point) || (isYears && YEAR.test(point.label)));
  const isTimeline = points.length > 2 && isDated && tellsApart(by);
  if (isTimeline) points.sort((left, right) => left.label.localeCompare(right.label));
  return {
    by: by.map((column) => columns[column]).join(" and "),
    points,
    isTimeline,
    isNominal: isNominal(result, measure),
  };
}
