// The line under the request: what is going on, and how far a download has come.

import type { Language, Progress } from "namebound";
import { byId } from "./dom.ts";
import { megabytes } from "./words.ts";

const SUBJECTS = {
  engine: "the engine",
  manual: "the catalog of utilities",
  sql: "the SQL model",
  shell: "the shell model",
  python: "the Python model",
};

const status = byId("status");
const amount = byId("amount");
const bar = byId<HTMLProgressElement>("progress");

export function currentLanguage(): Language {
  return byId("panel").dataset.language as Language;
}

/** The tabs share the line, so one that is not in view says nothing. */
export function say(language: Language, text: string): void {
  if (language !== currentLanguage()) return;
  // A screen reader speaks every assignment.
  if (status.textContent !== text) status.textContent = text;
  amount.textContent = "";
  bar.classList.remove("shown");
}

export function showProgress({ subject, loaded, total }: Progress): void {
  if (subject === "webgpu") {
    // It may come after an answer, whose line stays.
    const size = `${megabytes(loaded)} of ${megabytes(total)}`;
    byId("device-status").textContent = `Downloading the engine for WebGPU, ${size}…`;
    return;
  }
  const language = currentLanguage();
  if (subject !== "engine" && language !== (subject === "manual" ? "shell" : subject)) return;
  if (loaded === total) return say(language, `Starting ${SUBJECTS[subject]}…`);
  say(language, `Downloading ${SUBJECTS[subject]}, ${megabytes(total)}…`);
  amount.textContent = `${(loaded / 1e6).toFixed(1)} MB`;
  bar.value = loaded / total;
  bar.classList.add("shown");
}
