// Where a request can be placed.

import type { Entity, Language, Source } from "namebound";
import { byId } from "./dom.ts";

const menu = byId<HTMLSelectElement>("place");

/** Fills the menu, and keeps `chosen` if the source has it. */
export function showPlaces(language: Language, source: Source | undefined, chosen: string): void {
  const isPython = language === "python";
  const names = source ? placesOf(source).sort() : [];
  byId("place-field").hidden = language === "sql";
  byId("place-label").textContent = isPython ? "In" : "Start with";
  menu.replaceChildren(new Option(isPython ? "no particular file" : "any utility", ""));
  for (const name of names) menu.add(new Option(name.replace(/(.*)::(.*)/, "$1, class $2"), name));
  menu.value = names.includes(chosen) ? chosen : "";
}

/** The utilities of a manual, or the files and classes of a project: `app/orders.py::Cart`. */
function placesOf({ entities }: Source): string[] {
  const placeOf = ({ kind, name, parent, properties }: Entity): string | undefined => {
    if (kind === "module" || kind === "utility") return properties.file ?? name;
    const holder = kind === "class" && parent !== null ? entities[parent] : undefined;
    const outer = holder && placeOf(holder);
    return outer && outer + (holder.kind === "module" ? "::" : ".") + name;
  };
  return entities.flatMap((entity) => placeOf(entity) ?? []);
}
