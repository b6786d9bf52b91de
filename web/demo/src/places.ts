// Where a request can be placed.

import type { Entity, Source } from "namebound";

/** The utilities of a manual, or the files and classes of a project: `app/orders.py::Cart`. */
export function placesOf({ entities }: Source): string[] {
  const placeOf = ({ kind, name, parent, properties }: Entity): string | undefined => {
    if (kind === "module" || kind === "utility") return properties.file ?? name;
    const holder = kind === "class" && parent !== null ? entities[parent] : undefined;
    const outer = holder && placeOf(holder);
    return outer && outer + (holder.kind === "module" ? "::" : ".") + name;
  };
  return entities.flatMap((entity) => placeOf(entity) ?? []);
}
