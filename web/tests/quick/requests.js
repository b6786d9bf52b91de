// What becomes of requests, edits and conversations, on a laptop's screen. Each test goes on from
// the one before it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { violations } from "../axe.js";
import { SITE, ask, browse, followUp, opened, rows, serve, siteIndex, write } from "../site.js";

const index = siteIndex();
const { sql } = index.models;
/** Stands for a long prompt, during which a worker hears nothing. */
const DEAF = `addEventListener("message", ({ data }) => {
  while (data.parameters?.[2] === "never ends");
});`;
let host, visit, page;
/** A part of the model that the server has begun to send. */
let held;

before(async () => {
  const viewport = { width: 1366, height: 650 };
  [host, visit] = [await serve(), await browse({ viewport, serviceWorkers: "block" })];
  page = visit.page;
  held = new Promise((resolve) => {
    host.intercept = (path, response) => {
      const file = () => readFileSync(join(SITE, path));
      if (path === "models/index.json") {
        const models = { ...index.models, sql: { ...sql, readsHistory: true } };
        return response.end(JSON.stringify({ ...index, models }));
      }
      if (path.startsWith("assets/worker-")) {
        return response.setHeader("content-type", "text/javascript").end(DEAF + file());
      }
      if (path !== `models/${sql.bundle[0].url}`) return false;
      response.write(file().subarray(0, 1e6));
      resolve({ path, release: () => response.end(file().subarray(1e6)) });
      return true;
    };
  });
  await page.addInitScript(() => {
    const send = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (call, ...rest) {
      if (call.method === "generate") window.sent = call.parameters;
      send.call(this, call, ...rest);
    };
  });
  await page.goto(host.url);
  await opened(page);
  await page.waitForSelector("#status:has-text('downloads a model of')");
});
after(async () => {
  host.close();
  await visit.close();
});

const example = (label) => page.click(`#examples button:text-is('${label}')`);
const history = () => page.evaluate(() => window.sent.at(-1));
const said = () => page.locator("#conversation .said").allTextContents();

test("a download goes on through another example, and an answer spares what was typed", async () => {
  await example("Top spenders");
  const { path, release } = await held;
  await example("Sales by country");
  await page.press("#search", "Escape");
  await write(page, "SELECT 'mine'");
  release();
  await page.waitForSelector("#status:has-text('Written')");
  assert.equal(host.paths.filter((it) => it === path).length, 1);
  assert.equal(await page.inputValue("#editor"), "SELECT 'mine'");
  await page.click("#kept button");
  assert.match(await page.textContent("#code"), /GROUP BY country/);
});

test("rows are in view after an example", async () => {
  await page.evaluate(() => scrollTo(0, 0));
  await example("Sales by country");
  await page.waitForSelector("#panel:not(.busy)");
  await rows(page);
  const { y, height } = await page.locator("#result tbody tr").nth(2).boundingBox();
  assert.ok(y + height <= 651, `the third row ends at ${y + height}`);
  assert.ok((await page.locator("#request").boundingBox()).y > 0);
});

test("an edit outlasts an empty request, an alternative and a new answer", async () => {
  const edited = "SELECT name FROM products";
  await page.click("#edit");
  await page.fill("#editor", edited);
  assert.match(await page.textContent("#stale"), /Out of date/);
  await page.fill("#request", " ");
  await page.click("#generate");
  assert.equal(await page.inputValue("#editor"), edited);
  await page.click("#run");
  assert.equal((await rows(page)).length, 9);
  assert.equal(await page.textContent("#stale"), "");

  await page.locator("#alternatives button").first().click();
  assert.ok(await page.isHidden("#editor"));
  await ask(page, "How many orders are there?");
  await page.click("#kept button");
  assert.equal(await page.inputValue("#editor"), edited);
  assert.match(await page.textContent("#alternatives"), /SELECT 'mine'/);
});

test("a follow-up is sent with the conversation as the visitor left it", async () => {
  const [request, code] = ["List the customers", "SELECT name, city FROM customers"];
  await ask(page, request);
  assert.deepEqual(await history(), []);
  assert.equal(await page.inputValue("#request"), "");
  await page.click("#edit");
  await page.fill("#editor", code);
  await followUp(page, "Which customers are from Canada?");
  assert.deepEqual(await history(), [{ request, code }]);
  assert.deepEqual(await violations(page), []);

  await followUp(page, "Delete the customers");
  assert.equal(await page.inputValue("#request"), "Delete the customers");
  assert.deepEqual(await said(), [request, "Which customers are from Canada?"]);

  await page.locator("#conversation button").first().click();
  await followUp(page, "Which customers are from Poland?");
  assert.deepEqual(await history(), [{ request, code }]);
  assert.deepEqual(await said(), [request, "Which customers are from Poland?"]);
});

const skip = !sql.readsHistory && "the SQL pack reads no history";
test("a follow-up narrows the last query, and a new subject starts afresh", { skip }, async () => {
  await ask(page, "List the names of the customers");
  await followUp(page, "only those in Germany");
  assert.deepEqual(await rows(page), [["Elke Wunderbaum"], ["Greta Puddlewick"]]);
  await followUp(page, "How many products are there?");
  assert.deepEqual(await rows(page), [["9"]]);
});

test("a cancelled request that does not stop holds up nothing", async () => {
  await page.fill("#request", "never ends");
  await page.click("#generate");
  await page.waitForFunction(() => window.sent[2] === "never ends");
  await page.keyboard.press("Escape");
  assert.equal(await page.textContent("#status"), "Cancelled.");
  await write(page, "SELECT nmae FROM customers");
  await page.waitForSelector("#code u");
  assert.match(await ask(page, "How many orders are there?"), /FROM orders$/);
});

test("the keyboard scrolls a description, and a short name can be tapped", async () => {
  await ask(page, "Show the id and the name of each customer");
  await page.addStyleTag({ content: "#why .description { max-height: 2lh; max-width: 4em }" });
  const [id, name] = await page.locator("#code .entity").all();
  const top = () => page.$eval("#why .description", (it) => it.scrollTop);
  await id.press("ArrowDown");
  assert.ok((await top()) > 0);
  await name.press("Enter");
  assert.equal(await top(), 0);
  assert.equal(await page.evaluate(() => document.activeElement.className), "description");

  await page.setViewportSize({ width: 360, height: 700 });
  const { width, height } = await id.boundingBox();
  assert.ok(Math.min(width, height) >= 32);
  assert.deepEqual(visit.faults, []);
});
