import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { NAMEBOUND, SHOP } from "./site.js";

/** Model-written questions about the sample shop. */
export const QUESTIONS = readFileSync(join(import.meta.dirname, "questions.txt"), "utf8")
  .trim()
  .split("\n");

/** The command line then computes with the very weights that the site has. */
export const COMPACT = { ...process.env, NAMEBOUND_COMPACT: "true" };

/** The command line's result lines. */
export function nativeAnswers(requests, source = `sql:${SHOP}`) {
  const input = requests.map((request) => JSON.stringify({ source, request })).join("\n");
  const output = execFileSync(NAMEBOUND, ["generate", "--batch", "-"], {
    input,
    encoding: "utf8",
    env: COMPACT,
  });
  return output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
