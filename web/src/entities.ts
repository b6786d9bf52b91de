import { NameboundError, messageOf } from "./error.js";
import type { Catalog } from "./protocol.js";
import type { EntityLine, Language } from "./types.js";

/** Reads JSON Lines, as `namebound entities SOURCE --json --full` prints them. */
export function parseLines(text: string): EntityLine[] {
  return text.split("\n").flatMap((line, at) => {
    try {
      return line.trim() ? [JSON.parse(line.trim()) as EntityLine] : [];
    } catch (error) {
      const fix = "export the catalog with namebound entities SOURCE --json --full";
      const message = `line ${at + 1} is not JSON (${messageOf(error)}); ${fix}`;
      throw new NameboundError("invalid", message);
    }
  });
}

/** Turns the names by which entities refer to each other into places. */
export function catalogOf(
  language: Language,
  lines: readonly EntityLine[],
  properties: Record<string, string> = {},
): Catalog {
  const refuse = (id: number, fault: string): never => {
    const name = typeof lines[id]?.name === "string" ? ` (${JSON.stringify(lines[id].name)})` : "";
    throw new NameboundError("invalid", `entity ${id + 1}${name} ${fault}`);
  };
  const holders = new Map<string, number>();
  const functions = new Map<string, number>();
  const qualified = new Map<string, number>();
  const parents = lines.map((line, id) => {
    if (typeof line?.name !== "string" || typeof line.kind !== "string") {
      refuse(id, "needs a name and a kind");
    }
    const { name, kind, parent } = line;
    // A function may be named like its module, and holds only what is tagged as local.
    const [likely, other] = line.tags?.includes("local")
      ? [functions, holders]
      : [holders, functions];
    const place =
      parent == null
        ? null
        : (likely.get(parent) ??
          other.get(parent) ??
          refuse(id, `has the parent "${parent}", which must come first`));
    if (kind === "function" || kind === "method") functions.set(name, id);
    // A column may be named like a table, and holds nothing.
    else if (kind !== "column" && kind !== "flag") holders.set(name, id);
    qualified.set(parent == null ? name : `${parent}.${name}`, id);
    return place;
  });
  const entities = lines.map((line, id) => ({
    name: line.name,
    kind: line.kind,
    parent: parents[id] ?? null,
    aliases: line.aliases ?? [],
    description: line.description ?? "",
    links: (line.links ?? []).map(({ kind, target }) => ({
      kind,
      target: qualified.get(target) ?? refuse(id, `links to "${target}", which is no entity`),
    })),
    tags: line.tags ?? [],
    values: line.values ?? [],
    properties: line.properties ?? {},
  }));
  return { language, entities, warnings: [], properties };
}
