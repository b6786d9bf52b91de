export type Language = "sql" | "shell" | "python";

export type Device = "cpu" | "webgpu";

/** `auto` is WebGPU where that gave the CPU's values in less time, and otherwise the CPU. */
export type DeviceChoice = Device | "auto";

export type ErrorKind =
  | "download"
  | "not_found"
  | "locked"
  | "invalid"
  | "unsupported"
  | "limit"
  /** The request was understood, and has no right answer. The message says why. */
  | "refused"
  | "model"
  /** The engine stopped, as when memory runs out. The next call starts it again. */
  | "fault"
  | "other";

export interface LoadOptions {
  /** The address of the `models` folder that `cargo xtask site` writes. */
  models: string | URL;
  /** The default is `auto`. */
  device?: DeviceChoice;
  /** Called while something comes from the network, and not when it comes from the cache. */
  onProgress?: (progress: Progress) => void;
  /** Called when a language's device, or the reason for it, changes. */
  onDevice?: (language: Language, status: DeviceStatus) => void;
}

export interface Progress {
  /** `webgpu` is the build of the engine for it, which `auto` fetches after an answer. */
  subject: Language | "engine" | "webgpu" | "manual";
  /** Bytes. */
  loaded: number;
  total: number;
}

export interface DeviceStatus {
  device: Device;
  /** Why, as a sentence for the user. */
  reason: string;
}

/** Contents by path, with `/` between folders. */
export type Files = Record<string, Blob | Uint8Array<ArrayBuffer> | string>;

/** A plugin's named options, such as `{ dialect: "postgres", include: ["order*"] }`. */
export type SourceOptions = Record<string, string | string[]>;

/** An entity as `namebound entities SOURCE --json --full` prints it. */
export interface EntityLine {
  /** Bare and unquoted: `unit price`, `--color`. */
  name: string;
  /** `table`, `column` or `metric`; `utility` or `flag`; `module`, `class`, `method` or `function`. */
  kind: string;
  /** The name of the earlier entity that holds this one. One at the top level wins over a namesake. */
  parent?: string | null;
  /** How many entities away the parent is, such as -1, if its name would lead to another. */
  parent_offset?: number;
  aliases?: string[];
  description?: string;
  /** A target is written after its parent: `{ kind: "foreign_key", target: "customers.id" }`. */
  links?: { kind: string; target: string; group?: string; offset?: number }[];
  /** Such as `number`, `text`, `time`, `primary_key` or `takes_value`. */
  tags?: string[];
  /** Every value that it takes, where those are few. */
  values?: string[];
  properties?: Record<string, string>;
}

/** A name that generated code may use. */
export interface Entity {
  /** Its place in {@link Source.entities}. */
  id: number;
  name: string;
  kind: string;
  parent: number | null;
  aliases: string[];
  description: string;
  links: { kind: string; target: number }[];
  tags: string[];
  values: string[];
  properties: Record<string, string>;
}

/** An earlier request, with its code as the user last had it. */
export interface Turn {
  request: string;
  code: string;
}

export interface GenerateOptions {
  /** Cancels the request, and any download for it. */
  signal?: AbortSignal;
  /** Where the code belongs: the utility `tar`, the file `app/orders.py` or the class `app/orders.py::Cart`. */
  place?: string;
  /** The conversation so far, oldest first, which the request may follow up. */
  history?: readonly Turn[];
  /** Is shown the likeliest draft after each step. SQL has no drafts. */
  onDraft?: (draft: string) => void;
}

/** A range of a string, as `slice` takes it. */
export interface Span {
  start: number;
  end: number;
}

/** Where code names an entity. */
export interface Mention extends Span {
  entity: number;
}

export interface Candidate {
  code: string;
  /** How often such an answer was right on held-out examples, from 0 to 1. */
  confidence: number;
  /** What the user should be shown with this code, such as that a command deletes files. */
  warnings: string[];
  /** The statements that must stand before the code, such as a Python body's imports. */
  imports: string[];
  /** In order, and never overlapping. */
  mentions: Mention[];
  /** One for each entity that the code uses. */
  reasons: Reason[];
}

export interface Answer extends Candidate {
  /** The entities that the code uses, each after its parent's name: `orders.total`. */
  entities: string[];
  /** The source's warnings that concern this answer, then its own. */
  warnings: string[];
  /** Other code that passed the check, best first. */
  alternatives: Candidate[];
  device: Device;
  /** The time that writing took, without downloading and loading. */
  seconds: number;
}

/** Why the code uses an entity. */
export interface Reason {
  entity: number;
  /** At the step that chose it. `null` if none did, as for the key of a join. */
  probability: number | null;
  /** The other entities that could have stood there, likeliest first. */
  runnersUp: { entity: number; probability: number }[];
  /** Words of the request, each with its share of the attention that the entity paid. */
  words: (Span & { weight: number })[];
}

export interface CheckOptions {
  /** The path of a Python module among the source's files, where its relative imports start. */
  file?: string;
}

/** What is wrong with some code, in the order of its text. */
export interface Report {
  /** What is certainly wrong, such as a name that does not exist. */
  problems: Finding[];
  /** What would run, and is probably not what was meant, or could not be checked. */
  warnings: Finding[];
}

/** Lines and columns count from 1, and a column is a code point. */
export interface Finding {
  message: string;
  line: number;
  column: number;
  endLine: number;
  /** The column after its last. */
  endColumn: number;
  /** What could stand there instead, best first. */
  suggestions: string[];
}

export interface RunOptions {
  signal?: AbortSignal;
  /** Rows past this many are left out. The default is 1,000. */
  rows?: number;
  /** A query that takes longer fails. The default is 10. */
  seconds?: number;
}

/** A whole number is a `bigint` only if a `number` cannot hold it. */
export type Value = null | number | bigint | string | Uint8Array;

export interface Rows {
  columns: string[];
  rows: Value[][];
  /** Whether rows were left out. */
  truncated: boolean;
}
