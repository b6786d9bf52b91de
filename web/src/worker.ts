// The worker's side: it hands each call to the engine.

import { messageOf } from "./error.js";
import * as cpu from "./generated/cpu.js";
import * as webgpu from "./generated/webgpu.js";
import type {
  Call,
  Catalog,
  FileOrigin,
  Methods,
  RawAnswer,
  RawReport,
  Reply,
} from "./protocol.js";
import type { ErrorKind, Language, Rows } from "./types.js";

interface Context {
  id: number;
  isCancelled: boolean;
}

type Handlers = {
  [Name in keyof Methods]: (
    this: Context,
    ...parameters: Parameters<Methods[Name]>
  ) => ReturnType<Methods[Name]> | Promise<ReturnType<Methods[Name]>>;
};

let engine: typeof cpu | typeof webgpu;
const sources = new Map<number, cpu.Source>();
const writers = new Map<Language, cpu.Writer>();
const bundles = new Map<string, cpu.Weights>();
const running = new Map<number, Context>();
let database: { id: number; opened: cpu.Database } | undefined;

function send(reply: Reply): void {
  postMessage(reply);
}

function known<K, V>(map: Map<K, V>, key: K): V {
  const value = map.get(key);
  if (!value) throw Object.assign(new Error("the source is closed"), { kind: "invalid" });
  return value;
}

function joined(parts: ArrayBuffer[]): cpu.Bytes {
  const bytes = new engine.Bytes(parts.reduce((size, part) => size + part.byteLength, 0));
  for (const part of parts.splice(0)) bytes.append(new Uint8Array(part));
  return bytes;
}

async function read({ files }: FileOrigin): Promise<cpu.Files> {
  const contents = await Promise.all(
    files.map(async ([path, blob]) => {
      const bytes = await blob.arrayBuffer().catch(() => {
        const message = `${path} cannot be read, and may have changed; open it again`;
        throw Object.assign(new Error(message), { kind: "other" });
      });
      return { path, bytes };
    }),
  );
  const tree = new engine.Files();
  for (const { path, bytes } of contents) tree.add(path, new Uint8Array(bytes));
  return tree;
}

const handlers: Handlers = {
  async start(device, module) {
    engine = device === "cpu" ? cpu : webgpu;
    await engine.default({ module_or_path: module });
    engine.on_panic((crash: string) => send({ crash }));
  },

  async open(origin) {
    const source =
      "catalog" in origin
        ? engine.Source.of_lines(
            origin.catalog.language,
            origin.catalog.lines,
            JSON.stringify(origin.catalog.properties),
          )
        : engine.Source.open(origin.source, await read(origin), JSON.stringify(origin.options));
    sources.set(origin.id, source);
  },

  catalog: (source) => JSON.parse(known(sources, source).catalog()) as Catalog,

  check: (source, code, file) => JSON.parse(known(sources, source).check(code, file)) as RawReport,

  close(source) {
    sources.get(source)?.free();
    sources.delete(source);
  },

  async load(language, pack, name, bundle) {
    const weights = bundles.get(name) ?? new engine.Weights(joined(bundle));
    bundles.set(name, weights);
    writers.set(language, await engine.Writer.load(joined(pack), weights.share()));
  },

  async generate(source, language, request, place, history) {
    const watch = (draft: string): boolean => {
      // SQL is written as tokens, and has no text until it is finished.
      if (draft) send({ id: this.id, draft });
      return !this.isCancelled;
    };
    const start = performance.now();
    const writer = known(writers, language);
    const turns = JSON.stringify(history);
    const writing = writer.answer(known(sources, source), request, place, watch, turns);
    const answer = JSON.parse((await writing) as string) as RawAnswer;
    return { ...answer, seconds: (performance.now() - start) / 1000 };
  },

  async run(origin, sql, rows, seconds) {
    if (database?.id !== origin.id) {
      database?.opened.free();
      database = undefined;
      database = { id: origin.id, opened: engine.Database.open(origin.source, await read(origin)) };
    }
    return database.opened.query(sql, rows, seconds) as Rows;
  },
};

async function serve(id: number, method: keyof Methods, parameters: unknown[]): Promise<void> {
  const context = { id, isCancelled: false };
  running.set(id, context);
  try {
    send({ id, result: (await Reflect.apply(handlers[method], context, parameters)) as unknown });
  } catch (error) {
    // Only the engine's own errors have a kind. After any other, its state is unknown.
    const { kind } = error as { kind?: ErrorKind };
    send(kind ? { id, kind, message: messageOf(error) } : { crash: messageOf(error) });
  } finally {
    running.delete(id);
  }
}

addEventListener("message", ({ data: call }: MessageEvent<Call>) => {
  if ("method" in call) void serve(call.id, call.method, call.parameters);
  else Object.assign(running.get(call.id) ?? {}, { isCancelled: true });
});
addEventListener("unhandledrejection", ({ reason }) => send({ crash: messageOf(reason) }));
