// The panel that says why the code has a name.

import type { Entity, Reason, Source } from "namebound";
import { byId, h, hint, meter } from "./dom.ts";
import { fullName, percent, tone } from "./words.ts";

/** A word with less of the strongest word's attention than this is not marked. */
const FAINTEST = 0.15;
const LINE_PIXELS = 20;

const panel = byId("why");

export function clearWhy(text: string): void {
  panel.replaceChildren(hint(text));
}

/** For a key on a name in the code: Tab would move on to the next name before it got here. */
export function scrollWhy(event: KeyboardEvent): void {
  const description = panel.querySelector<HTMLElement>(".description");
  if (!description) return;
  const page = description.clientHeight - LINE_PIXELS;
  const steps: Record<string, number> = {
    ArrowDown: LINE_PIXELS,
    ArrowUp: -LINE_PIXELS,
    PageDown: page,
    PageUp: -page,
  };
  const step = steps[event.key];
  if (event.key === "Enter" || event.key === " ") description.focus();
  else if (step && description.scrollHeight > description.clientHeight)
    description.scrollTop += step;
  else return;
  event.preventDefault();
}

export function showWhy(source: Source, entity: Entity, request: string, reason: Reason): void {
  const part = (title: Node | string, ...body: Node[]): Node =>
    h("div", {}, h("h3", {}, title), ...body);
  const name = h("span", { class: `entity ${tone(entity)}` }, fullName(source, entity));
  panel.replaceChildren(
    part(
      `The ${entity.kind.replaceAll("_", " ")}`,
      h("p", { class: "name" }, name),
      h(
        "p",
        { class: "description", tabindex: "0", role: "group", "aria-label": "Description" },
        entity.description || "It has no description.",
      ),
    ),
  );
  // A model that spells its names weighs none of them as a whole.
  if (source.language !== "sql" && reason.probability === null) return;
  panel.append(
    part("Words that led to it", markedWords(request, reason)),
    part("Names that could stand there", rivals(source, reason)),
  );
}

function markedWords(request: string, { words }: Reason): Node {
  const strongest = Math.max(...words.map(({ weight }) => weight));
  if (!(strongest > 0)) return hint("No word of the request points to it alone.");
  const line = h("p", { class: "marked" });
  const marked = words.filter(({ weight }) => weight >= strongest * FAINTEST);
  let done = 0;
  for (const { start, end, weight } of marked) {
    const look = {
      style: `--share: ${weight / strongest}`,
      title: `This word counted for ${percent(weight)}`,
    };
    line.append(request.slice(done, start), h("mark", look, request.slice(start, end)));
    done = end;
  }
  line.append(request.slice(done));
  // Few screen readers speak marks.
  const best = marked.toSorted((left, right) => right.weight - left.weight).slice(0, 3);
  const spoken = best.map(({ start, end }) => request.slice(start, end)).join(", ");
  line.ariaHidden = "true";
  const look = {
    class: "words",
    tabindex: "0",
    role: "group",
    "aria-label": "Words of the request",
  };
  return h("div", look, line, h("p", { class: "unseen" }, spoken));
}

function rivals(source: Source, { entity, probability, runnersUp }: Reason): Node {
  if (probability === null) {
    return hint(
      "The model did not pick it. It follows from the columns, and from how their tables are linked.",
    );
  }
  const row = (one: Reason["runnersUp"][0]): Node => {
    const name = fullName(source, source.entities[one.entity] as Entity);
    return h(
      "li",
      one.entity === entity ? { class: "chosen" } : {},
      h("span", { title: name }, name),
      meter(one.probability),
      h("span", {}, percent(one.probability)),
    );
  };
  return h("ol", { class: "rivals" }, ...[{ entity, probability }, ...runnersUp].map(row));
}
