// The visitor's own code, which is checked against the source as it changes.
//
// The text area is transparent, and lies on a coloured and underlined copy of its text.

import type { Finding, Language, Report } from "namebound";
import { coloured } from "./code.ts";
import { byId, h, prose } from "./dom.ts";
import { count, sentence } from "./words.ts";

interface Placed extends Finding {
  start: number;
  end: number;
  level: "problem" | "warning";
}

const TYPING_PAUSE_MS = 250;
const MOST_FINDINGS = 100;
/** Longer code is not coloured, so that typing stays quick. */
const MOST_COLOURED = 20_000;
/** What a check without findings shows, which is less than that the code is right. */
const PASSED: Record<Language, string> = {
  sql: "No invented table or column found.",
  shell: "No invented flag found. Commands that the source does not list are not checked.",
  python: "No invented name found. Other packages, and values of unknown type, are not checked.",
};

const card = byId("answer");
const code = byId("code");
const editor = byId<HTMLTextAreaElement>("editor");
const verdict = byId("verdict");
const list = byId("findings");
/** Counts what was shown, so that a late report on earlier code is dropped. */
let version = 0;

export function closeEditor(): void {
  version += 1;
  list.replaceChildren();
  setOpen(false);
}

export function showEditor(language: Language, text: string, check: () => Promise<Report>): void {
  const own = (version += 1);
  setOpen(true);
  // While the visitor types, the last findings stay, so that the page does not jump.
  if (editor.value !== text || !text.trim()) list.replaceChildren();
  if (editor.value !== text) editor.value = text;
  list.inert = true;
  paint(language, text, []);
  verdict.textContent = text.trim() ? "Checking…" : "The check needs no model, and runs nothing.";
  const report = async (): Promise<void> => {
    if (own !== version || !text.trim()) return;
    try {
      const found = await check();
      if (own === version) showReport(language, text, found);
    } catch (error) {
      if (own === version) verdict.textContent = sentence(error);
    }
  };
  setTimeout(() => void report(), TYPING_PAUSE_MS);
}

function setOpen(isOpen: boolean): void {
  editor.hidden = !isOpen;
  code.ariaHidden = `${isOpen}`;
  card.classList.toggle("editing", isOpen);
  byId("answer-title").textContent = isOpen ? "Your code" : "Answer";
  byId("edit").ariaPressed = `${isOpen}`;
}

function showReport(language: Language, text: string, { problems, warnings }: Report): void {
  const starts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  // A column counts code points, and a string UTF-16.
  const offset = (line: number, column: number): number => {
    const start = starts[line - 1] ?? text.length;
    const points = Array.from(text.slice(start, start + 2 * column));
    return start + points.slice(0, column - 1).join("").length;
  };
  const place = (all: Finding[], level: Placed["level"]): Placed[] =>
    all.slice(0, MOST_FINDINGS).map((it) => ({
      ...it,
      level,
      start: offset(it.line, it.column),
      end: offset(it.endLine, it.endColumn),
    }));
  const findings = [...place(problems, "problem"), ...place(warnings, "warning")];
  paint(language, text, findings);
  list.replaceChildren(...findings.map((finding) => item(language, text, finding)));
  list.inert = false;
  const amounts = [
    problems.length && count(problems.length, "problem"),
    warnings.length && count(warnings.length, "warning"),
  ];
  verdict.textContent = amounts.filter(Boolean).join(" and ") || PASSED[language];
}

/** Of findings that overlap, the earlier in the list is underlined. */
function paint(language: Language, text: string, findings: Placed[]): void {
  const plain = (part: string): (Node | string)[] =>
    text.length > MOST_COLOURED ? [part] : coloured(language, part);
  const isFree = (one: Placed, at: number): boolean =>
    findings.slice(0, at).every((it) => it.end <= one.start || one.end <= it.start);
  const nodes: (Node | string)[] = [];
  let done = 0;
  for (const { start, end, level } of findings.filter(isFree).sort((a, b) => a.start - b.start)) {
    nodes.push(...plain(text.slice(done, start)), h("u", { class: level }, text.slice(start, end)));
    done = end;
  }
  code.replaceChildren(...nodes, ...plain(text.slice(done)));
}

function item(language: Language, text: string, finding: Placed): HTMLElement {
  const { start, end, level, line, message, suggestions } = finding;
  const select = (): void => {
    editor.focus();
    editor.setSelectionRange(start, end);
  };
  const place = h("button", { class: "quiet" }, `Line ${line}`);
  place.onclick = select;
  const fix = (name: string): HTMLElement => {
    const button = h("button", { class: "fix" }, "Use ", h("code", {}, name));
    const isLiteral = language === "sql" && text[start - 1] === "'";
    button.onclick = (): void => {
      select();
      editor.setRangeText(isLiteral ? name.replaceAll("'", "''") : name);
      editor.dispatchEvent(new Event("input"));
    };
    return button;
  };
  return h("li", { class: level }, place, prose(sentence(message)), ...suggestions.map(fix));
}
