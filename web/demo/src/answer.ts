// The answer, its warnings and its alternatives.

import type { Answer, Candidate, Source } from "namebound";
import { codeNodes } from "./code.ts";
import { byId, h, hint, meter, prose } from "./dom.ts";
import { clearWhy, showWhy } from "./why.ts";
import { percent, sentence } from "./words.ts";

/** An answer, and what the visitor has since made of it. */
export interface Shown {
  request: string;
  answer: Answer;
  candidate: Candidate;
}

/** Below this the engine warns. */
const LOW_CONFIDENCE = 0.5;

const code = byId("code");
const imports = byId("imports");
const refusal = byId("refusal");
const confidence = byId("confidence");
const warnings = byId("warnings");
const alternatives = byId("alternatives");

export function clearAnswer(): void {
  for (const element of [code, imports, refusal, confidence, warnings]) element.replaceChildren();
  clearWhy("Point at a name in the code to see why the model chose it.");
  alternatives.replaceChildren(hint("Other code that passed the check is listed here."));
}

/** Says why there is no code. That is an answer to the request, and no failure of the page. */
export function showRefusal(cause: string): void {
  refusal.replaceChildren(prose(sentence(cause)));
}

/** A draft is drawn by the style sheet, so that `#code` only ever holds finished code. */
export function showDraft(draft: string): void {
  if (draft) code.dataset.draft = draft.replace(/^\n/, "");
  else delete code.dataset.draft;
}

export function showEdited(source: Source, text: string): void {
  code.replaceChildren(...codeNodes(source, { code: text, mentions: [] }));
  confidence.replaceChildren("Edited");
  refusal.replaceChildren();
  warnings.replaceChildren();
  clearWhy("Names are explained only in code that the model wrote.");
  for (const button of alternatives.querySelectorAll("button")) button.ariaPressed = "false";
}

export function showAnswer(
  source: Source,
  { request, answer, candidate }: Shown,
  choose: (candidate: Candidate) => void,
): void {
  const point = (id: number): void => {
    const entity = source.entities[id];
    const reason = candidate.reasons.find((it) => it.entity === id);
    if (entity && reason) showWhy(source, entity, request, reason);
    for (const name of code.querySelectorAll<HTMLElement>(".entity")) {
      name.classList.toggle("pointed", name.dataset.entity === `${id}`);
    }
  };
  code.replaceChildren(...codeNodes(source, candidate, point));
  imports.textContent = candidate.imports.join("\n");
  const [first] = candidate.mentions;
  if (first) point(first.entity);
  else clearWhy("This code names nothing from the source.");

  const level = candidate.confidence < LOW_CONFIDENCE ? "low" : "high";
  confidence.title = "How often answers like this were right on held-out examples";
  confidence.replaceChildren(
    meter(candidate.confidence, level),
    h("span", {}, h("b", {}, percent(candidate.confidence)), " confidence"),
  );

  // The source's own warnings are listed with its catalog.
  const own = candidate.warnings.filter((warning) => !source.warnings.includes(warning));
  if (candidate !== answer)
    own.push("this is an alternative, which the model ranks below its answer");
  warnings.replaceChildren(...own.map((warning) => h("li", {}, prose(sentence(warning)))));

  const option = (one: Candidate): Node => {
    const button = h(
      "button",
      { "aria-pressed": `${one === candidate}` },
      h("span", {}, percent(one.confidence)),
      h("code", {}, ...codeNodes(source, one)),
    );
    button.onclick = (): void => {
      choose(one);
      alternatives.querySelector<HTMLElement>("[aria-pressed=true]")?.focus();
    };
    return button;
  };
  alternatives.replaceChildren(
    ...(answer.alternatives.length
      ? [answer, ...answer.alternatives].map(option)
      : [hint("No other code came close.")]),
  );
}
