// Runs SQL, pages through its rows, and hands them out.

import type { Namebound, Source } from "namebound";
import { chartOf } from "./chart.ts";
import { byId, h, hint } from "./dom.ts";
import { toCsv, toTabs } from "./export.ts";
import { Query } from "./query.ts";
import { tableOf } from "./table.ts";
import { count, sentence } from "./words.ts";

/** These keep the page responsive, whatever a query returns. */
const PAGE_ROWS = 100;
const PAGE_CELLS = 4000;
/** Most queries are done sooner, and the button should not flicker for them. */
const PATIENCE_MS = 150;
/** After an answer, the page scrolls until so many rows are in view. */
const ROWS_IN_VIEW = 3;

const area = byId("result");
const status = byId("result-status");
const note = byId("result-note");
const button = byId("run");
let running: AbortController | undefined;
let query: Query | undefined;
/** The first row of the page in view. */
let first = 0;
/** The code whose failure is shown. */
let failed: string | undefined;
/** The code in view, which may no longer be the query's. */
let code = "";

export function connectResult(): void {
  byId("previous").onclick = () => turnPage(-1);
  byId("next").onclick = () => turnPage(1);
  byId("copy-rows").onclick = () => handOut("Copied", toTabs, copy);
  byId("download").onclick = () => handOut("Saved", toCsv, download);
  clearResult();
}

export function clearResult(): void {
  stopQuery();
  show(undefined, hint("The query's rows appear here. The data is only ever read."));
}

/** Marks the rows as out of date, and takes a failure away, unless they are those of this code. */
export function markResult(shown: string): void {
  code = shown;
  if (failed !== undefined && failed !== code && !running) return clearResult();
  const isStale = query !== undefined && query.sql.trim() !== code.trim();
  area.classList.toggle("stale", isStale);
  byId("stale").textContent = isStale ? "Out of date. Run the new query." : "";
}

export function revealResult(): void {
  const rows = [...area.querySelectorAll("tbody tr")].slice(0, ROWS_IN_VIEW);
  rows.at(-1)?.scrollIntoView({ block: "nearest" });
}

/** Whether the visitor can see that it is. */
export function isQueryRunning(): boolean {
  return button.textContent === "Stop";
}

export function stopQuery(): void {
  if (!running) return;
  running.abort();
  running = undefined;
  button.textContent = "Run";
  note.textContent = "";
  if (!query) status.textContent = "Stopped";
}

/** Returns whether it gave rows. */
export async function runQuery(engine: Namebound, source: Source, sql: string): Promise<boolean> {
  const wait = (): void => {
    show(undefined);
    status.textContent = "Running…";
  };
  try {
    const found = await stoppable((signal) => Query.run(engine, source, sql, signal), wait);
    first = 0;
    show(found);
    countRows(found);
    return true;
  } catch (error) {
    if (isStop(error)) return false;
    show(undefined, h("p", { class: "failure", role: "alert" }, sentence(error)));
    failed = sql;
    return false;
  }
}

/** In the background. Without a total the rows are still worth having. */
function countRows(found: Query): void {
  if (found !== query || found.total !== undefined || running) return;
  stoppable((signal) => found.count(signal)).then(showPlace, () => undefined);
}

/** Does the database's one job, in place of any other. `wait` is called if that takes a while. */
async function stoppable<T>(
  work: (signal: AbortSignal) => Promise<T>,
  wait?: () => void,
): Promise<T> {
  stopQuery();
  const own = (running = new AbortController());
  const waiting = setTimeout(() => {
    if (running !== own || !wait) return;
    button.textContent = "Stop";
    wait();
  }, PATIENCE_MS);
  try {
    const result = await work(own.signal);
    own.signal.throwIfAborted();
    return result;
  } finally {
    clearTimeout(waiting);
    if (running === own) {
      running = undefined;
      button.textContent = "Run";
    }
  }
}

function isStop(error: unknown): boolean {
  return error instanceof DOMException && error.name === "AbortError";
}

function pageRows({ result }: Query): number {
  return Math.min(PAGE_ROWS, Math.ceil(PAGE_CELLS / result.columns.length));
}

function show(found: Query | undefined, ...instead: Node[]): void {
  query = found;
  failed = undefined;
  note.textContent = "";
  if (found) {
    const { columns, rows, truncated } = found.result;
    const chart = truncated ? undefined : chartOf(found.result);
    const table = tableOf(columns, rows.slice(first, first + pageRows(found)));
    area.replaceChildren(table, ...(chart ? [chart] : []));
  } else {
    area.replaceChildren(...instead);
  }
  showPlace();
  markResult(code);
}

/** Which rows are in view, of how many. */
function showPlace(): void {
  byId("row-actions").hidden = !query;
  if (!query) return status.replaceChildren();
  const { total, result } = query;
  const last = Math.min(first + pageRows(query), result.rows.length);
  const all =
    total === undefined ? `over ${count(result.rows.length, "row")}` : count(total, "row");
  const isPaged = first > 0 || last !== total;
  const range = `${(first + 1).toLocaleString("en")}–${last.toLocaleString("en")}`;
  status.textContent = isPaged ? `${range} of ${all}` : all;
  byId("previous").hidden = byId("next").hidden = !isPaged;
  // A disabled button would lose the focus.
  byId("previous").ariaDisabled = `${first === 0}`;
  byId("next").ariaDisabled = `${last === total}`;
}

/** Rows that are here already are not waited for, so that a count goes on. */
async function fetchRows(found: Query, wanted: number): Promise<void> {
  if (!found.result.truncated || wanted <= found.result.rows.length) return;
  const wait = (): void => note.replaceChildren("Reading more rows…");
  await stoppable((signal) => found.fetch(wanted, signal), wait);
  countRows(found);
}

async function turnPage(step: number): Promise<void> {
  const found = query;
  if (!found) return;
  const start = first + step * pageRows(found);
  try {
    await fetchRows(found, start + pageRows(found));
    if (start < 0 || start >= found.result.rows.length || found !== query) return;
    first = start;
    show(found);
  } catch (error) {
    if (!isStop(error)) note.textContent = sentence(error);
  }
}

async function handOut(
  verb: string,
  format: typeof toCsv,
  deliver: (text: Promise<string>) => Promise<void>,
): Promise<void> {
  const found = query;
  if (!found) return;
  const text = fetchRows(found, Infinity).then(() => format(found.result));
  // The text's own failure says more than the clipboard's report of it.
  const outcomes = await Promise.allSettled([text, deliver(text)]);
  const failure = outcomes.find((outcome) => outcome.status === "rejected");
  if (found !== query || isStop(failure?.reason)) return;
  const done = `${verb} ${count(found.result.rows.length, "row")}.`;
  note.textContent = failure ? sentence(failure.reason) : done;
  showPlace();
}

/** The clipboard is asked during the click, and gets the text when that is ready. */
async function copy(text: Promise<string>): Promise<void> {
  const blob = text.then((it) => new Blob([it], { type: "text/plain" }));
  blob.catch(() => undefined);
  await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
}

async function download(text: Promise<string>): Promise<void> {
  const href = URL.createObjectURL(new Blob([await text], { type: "text/csv" }));
  h("a", { href, download: "result.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
