// What passes between the page and a worker.

import type {
  Answer,
  Candidate,
  Device,
  Entity,
  ErrorKind,
  Finding,
  Language,
  Rows,
  Turn,
} from "./types.js";

export interface Catalog {
  language: Language;
  entities: Omit<Entity, "id">[];
  warnings: string[];
  properties: Record<string, string>;
}

export interface FileOrigin {
  /** `PLUGIN:LOCATION` */
  source: string;
  files: [string, Blob][];
  options: Record<string, string[]>;
}

/** Entities as JSON Lines or as a JSON array. */
export interface CatalogLines {
  language: Language;
  lines: string;
  properties: Record<string, string>;
}

/** All that a worker needs to open a source, so that any worker can, at any time. */
export type Origin = { id: number } & (FileOrigin | { catalog: CatalogLines });

export interface RawCandidate extends Omit<Candidate, "mentions"> {
  used: number[];
}

export interface RawAnswer extends RawCandidate, Pick<Answer, "entities" | "seconds"> {
  alternatives: RawCandidate[];
  /** Each weighed entity, with its highest probability at any step. */
  scores: [number, number][];
}

export interface RawFinding extends Omit<Finding, "endLine" | "endColumn"> {
  end_line: number;
  end_column: number;
}

export type RawReport = Record<"problems" | "warnings", RawFinding[]>;

export interface Methods {
  start(device: Device, module: WebAssembly.Module): void;
  open(origin: Origin): void;
  catalog(source: number): Catalog;
  check(source: number, code: string, file?: string): RawReport;
  close(source: number): void;
  /** `bundle` is empty if the worker has the one of that `name`. */
  load(language: Language, pack: ArrayBuffer[], name: string, bundle: ArrayBuffer[]): void;
  generate(
    source: number,
    language: Language,
    request: string,
    place: string | undefined,
    history: Turn[],
  ): RawAnswer;
  run(origin: Origin & FileOrigin, sql: string, rows?: number, seconds?: number): Rows;
}

export type Call =
  { id: number; method: keyof Methods; parameters: unknown[] } | { id: number; cancel: true };

export type Reply =
  | { id: number; result: unknown }
  | { id: number; draft: string }
  | { id: number; kind: ErrorKind; message: string }
  | { crash: string };
