// A warm SQL answer in Chromium beside the command line on one thread, question by question.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { COMPACT, QUESTIONS } from "./native.js";
import { NAMEBOUND, SHOP, browse, generate, loadPackage, serve } from "./site.js";

const MOST_TIMES = 4;
/** The usual bound on what feels immediate. */
const LONGEST_STALL_MS = 100;

const native = spawn(NAMEBOUND, ["generate", "--threads", "1", "--batch", "-"], { env: COMPACT });
const lines = createInterface({ input: native.stdout })[Symbol.asyncIterator]();
const [host, { page, close }] = [await serve(), await browse()];
await loadPackage(page, host, readFileSync(SHOP, "utf8"));

async function natively(request) {
  const start = performance.now();
  native.stdin.write(`${JSON.stringify({ source: `sql:${SHOP}`, request })}\n`);
  if (!JSON.parse((await lines.next()).value).code) throw new Error(`no answer to ${request}`);
  return performance.now() - start;
}

/** The time as the page sees it, and the longest that a timer of the page was kept waiting. */
function inBrowser(request) {
  return page.evaluate(async (request) => {
    const start = performance.now();
    let [last, stall] = [start, 0];
    const tick = () =>
      ([stall, last] = [Math.max(stall, performance.now() - last), performance.now()]);
    const timer = setInterval(tick, 10);
    await window.engine.generate(window.shop, request);
    clearInterval(timer);
    tick();
    return { time: last - start, stall };
  }, request);
}

// The browser optimises code only after it has run for a while.
for (const request of QUESTIONS.slice(0, 10))
  await Promise.all([natively(request), generate(page, request)]);

const measured = QUESTIONS.slice(10);
let [nativeTime, wasmTime, longest] = [0, 0, 0];
for (const request of measured) {
  nativeTime += await natively(request);
  const { time, stall } = await inBrowser(request);
  [wasmTime, longest] = [wasmTime + time, Math.max(longest, stall)];
}
native.stdin.end();
host.close();
await close();

const [ratio, mean] = [wasmTime / nativeTime, (total) => (total / measured.length).toFixed(0)];
console.log(
  "| Warm SQL answer | WebAssembly | Native, one thread | Ratio | Longest wait of a 10 ms timer |",
);
console.log("|---|---|---|---|---|");
console.log(
  `| Mean of ${measured.length} | ${mean(wasmTime)} ms | ${mean(nativeTime)} ms | ${ratio.toFixed(2)} | ${longest.toFixed(0)} ms |`,
);
if (ratio > MOST_TIMES || longest > LONGEST_STALL_MS) {
  console.error(
    `the target is a ratio of at most ${MOST_TIMES}, and no stall over ${LONGEST_STALL_MS} ms`,
  );
  process.exitCode = 1;
}
