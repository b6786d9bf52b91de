// Rows that leave the page, and the chart of those that stay.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { browse, opened, rows, run, serve } from "../site.js";

const counting = (last) =>
  `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${last})`;
let host, visit, page;

before(async () => {
  const permissions = ["clipboard-read", "clipboard-write"];
  [host, visit] = [await serve(), await browse({ permissions })];
  page = visit.page;
  await page.goto(host.url);
  await opened(page);
});
after(async () => {
  host.close();
  await visit.close();
});

async function downloaded() {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  return readFileSync(await download.path(), "utf8");
}

async function copied() {
  await page.click("#copy-rows");
  await page.waitForSelector("#result-note:has-text('Copied')");
  return page.evaluate(() => navigator.clipboard.readText());
}

async function chart(columns, values) {
  const names = columns.map((name, at) => `column${at + 1} AS "${name}"`);
  await run(page, `SELECT ${names} FROM (VALUES ${values})`);
  await rows(page);
  return page.evaluate(() => document.querySelector(".chart [role=img]")?.ariaLabel);
}

test("a long result has pages and a total, and is handed out whole", async () => {
  const banner = `-- SELECT 1;\n-- ${"-".repeat(80)}\n`;
  await run(page, `${banner}${counting(2345)} SELECT i FROM n; -- all of them`);
  await page.waitForSelector("#result-status:text-is('1–100 of 2,345 rows')");
  for (let turn = 1; turn <= 10; turn++) await page.press("#next", "Enter");
  await page.waitForSelector("#result-status:text-is('1,001–1,100 of 2,345 rows')");
  assert.deepEqual((await rows(page))[0], ["1001"]);

  await run(page, `${counting(23456)} SELECT i FROM n`);
  await rows(page);
  const lines = (await downloaded()).trimEnd().split("\r\n");
  assert.deepEqual([lines.length, lines[0], lines.at(-1)], [23457, "\ufeffi", "23456"]);
  assert.equal((await copied()).trimEnd().split("\n").length, 23457);
});

test("a result too large for a tab is refused, and not cut short", async () => {
  await run(page, `${counting(6000)} SELECT ${Array(1000).fill("i")} FROM n`);
  await page.waitForSelector("#result-status:has-text('of 6,000 rows')");
  await page.click("#download");
  await page.waitForSelector("#result-note:has-text('has room for 5,000 rows')");
});

test("text stays text in a spreadsheet", async () => {
  const texts = `'=1+1' AS "@a", ' -A1' AS b, '-5' AS c, 'Ł,"x"' || char(10, 9) AS d`;
  await run(page, `SELECT ${texts}, -0.1 AS e, NULL AS f, x'00ff' AS g`);
  await rows(page);
  const cells = [`'=1+1`, `' -A1`, "-5", `"Ł,""x""\n\t"`, "-0.1", "", "x'00ff'"];
  const table = [["'@a", ..."bcdefg"], cells];
  const lines = (separator, end) => table.map((row) => row.join(separator) + end).join("");
  assert.equal(await downloaded(), `\ufeff${lines(",", "\r\n")}`);
  assert.equal(await copied(), lines("\t", "\n"));
});

test("the chart plots a measure, says which, and can plot another", async () => {
  const books = "('Emma', 9.5, 1815), ('Dune', 12, 1965), ('Ubik', 7, 1969)";
  assert.equal(await chart(["title", "price", "year"], books), "Bar chart of price by title");
  assert.match(await page.textContent(".chart figcaption"), /price.* by title/);
  await page.selectOption("#measure", "year");
  assert.match(await page.textContent(".bars"), /Emma1815/);
});

test("only dates and years make a time line", async () => {
  const numbers = "(2001, 5), (2002, 7), (2003, -1)";
  for (const [columns, wanted] of [
    [["store", "sales"], "Bar chart of sales by store"],
    [["store_no", "sales"], "Bar chart of sales by store_no"],
    [["year", "sales"], "Line chart of sales by year"],
    [["id", "customer_id"], undefined],
  ]) {
    assert.equal(await chart(columns, numbers), wanted);
  }
  const months = "(3, '2024-02'), (4, '2024-01'), (NULL, '2024-05'), (1, '2024-03')";
  assert.equal(await chart(["COUNT(id)", "month"], months), "Line chart of COUNT(id) by month");
  assert.deepEqual(visit.faults, []);
});
