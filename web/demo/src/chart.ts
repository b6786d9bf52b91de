// A chart of a result, where its shape suits one.

import type { Rows } from "namebound";
import { h, svg } from "./dom.ts";
import { type Point, type Series, bestMeasure, numericColumns, seriesOf } from "./series.ts";

type Format = (value: number) => string;

const MOST_BARS = 50;

function shortNumber(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e6)
    return value.toLocaleString("en", { maximumSignificantDigits: 4, notation: "compact" });
  if (size < 1) return value.toLocaleString("en", { maximumSignificantDigits: 3 });
  return value.toLocaleString("en", { maximumFractionDigits: size < 1000 ? 2 : 0 });
}

/** A line for numbers by date, or bars for a few by label, under a caption that picks the number. */
export function chartOf(result: Rows): HTMLElement | undefined {
  const best = bestMeasure(result);
  if (best === undefined) return;
  const first = seriesOf(result, best);
  if (!first.isTimeline && first.points.length > MOST_BARS) return;

  const numeric = numericColumns(result);
  const menu = h("select", { id: "measure", "aria-label": "What the chart shows" });
  for (const at of numeric) menu.add(new Option(result.columns[at], `${at}`, false, at === best));
  const by = h("span");
  const caption = h(
    "figcaption",
    {},
    numeric.length > 1 ? menu : h("b", {}, result.columns[best]),
    by,
  );
  const figure = h("figure", { class: "chart" }, caption, h("div"));
  const draw = (): void => {
    const measure = Number(menu.value);
    const series = seriesOf(result, measure);
    const isCut = !series.isTimeline && series.points.length > MOST_BARS;
    by.textContent = ` by ${series.by}${isCut ? `, the first ${MOST_BARS}` : ""}`;
    const name = `${result.columns[measure]}${by.textContent}`;
    const format: Format = series.isNominal ? String : shortNumber;
    figure.lastChild?.replaceWith((series.isTimeline ? line : bars)(series, name, format));
  };
  menu.onchange = draw;
  draw();
  return figure;
}

function bars({ points }: Series, name: string, format: Format): Element {
  const shown = points.slice(0, MOST_BARS);
  const low = Math.min(0, ...shown.map(({ value }) => value));
  const range = Math.max(0, ...shown.map(({ value }) => value)) - low || 1;
  const cells = shown.flatMap(({ label, value }) => {
    const from = (Math.min(0, value) - low) / range;
    return [
      h("span", { title: label }, label),
      h("span", { class: "bar", style: `--from: ${from}; --share: ${Math.abs(value) / range}` }),
      h("span", {}, format(value)),
    ];
  });
  const look = { class: "bars", role: "img", "aria-label": `Bar chart of ${name}`, tabindex: "0" };
  return h("div", look, ...cells);
}

function line({ points }: Series, name: string, format: Format): Element {
  const [width, height, left, right, top, bottom] = [400, 170, 48, 388, 10, 146];
  const [first, last] = [points[0], points.at(-1)] as [Point, Point];
  const values = points.map(({ value }) => value);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const [start, end] = [Date.parse(first.label), Date.parse(last.label)];
  const x = ({ label }: Point): number =>
    left + ((Date.parse(label) - start) / (end - start || 1)) * (right - left);
  const y = (value: number): number =>
    bottom - ((value - low) / (high - low || 1)) * (bottom - top);
  const path = points.map((point) => `${x(point)},${y(point.value)}`).join(" ");
  const level = (value: number): SVGElement[] => [
    svg("line", { x1: left, x2: right, y1: y(value), y2: y(value) }),
    svg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, format(value)),
  ];
  const dot = (point: Point): SVGElement => {
    const title = svg("title", {}, `${point.label}: ${point.value}`);
    return svg("circle", { cx: x(point), cy: y(point.value), r: 3 }, title);
  };
  return svg(
    "svg",
    {
      class: "line",
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": `Line chart of ${name}`,
    },
    ...[low, (low + high) / 2, high].flatMap(level),
    svg("polygon", { points: `${left},${y(0)} ${path} ${right},${y(0)}` }),
    svg("polyline", { points: path }),
    ...(points.length <= MOST_BARS ? points.map(dot) : []),
    svg("text", { x: left, y: height - 8 }, first.label),
    svg("text", { x: right, y: height - 8, "text-anchor": "end" }, last.label),
  );
}
