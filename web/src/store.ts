// Downloads. Nothing is used or kept until its size and checksum are right.

import { NameboundError, abortable, messageOf } from "./error.js";
import type { Language } from "./types.js";

/** A file, or one of the pieces into which a large one is cut. */
export interface Part {
  url: string;
  /** As it is sent and kept. */
  size: number;
  sha256: string;
  /** Many static hosts compress nothing this large, so a part can come compressed. */
  gzip?: boolean;
}

export interface ModelParts {
  pack: Part[];
  bundle: Part[];
  readsHistory?: boolean;
}

/** What `index.json` in the models folder holds. */
export interface Index {
  format: number;
  models: Partial<Record<Language, ModelParts>>;
  manual: Part[];
}

export interface FetchOptions {
  signal?: AbortSignal;
  onProgress?: (loaded: number, total: number) => void;
}

/** A part on its way, with a listener for each call that waits for it. */
interface Transfer {
  done: Promise<ArrayBuffer>;
  stop: AbortController;
  listeners: Set<(loaded: number) => void>;
}

/** Format 1 is the same without compressed parts. */
const FORMATS = [1, 2];
const INDEX = "index.json";
const NOTES = "notes/";
/** A request that takes a cancelled one's place within this time takes over its download. */
const HANDOVER_MS = 1000;

export class Store {
  #index?: Promise<Index>;
  readonly #transfers = new Map<string, Transfer>();

  private constructor(
    private readonly folder: URL,
    private readonly modules: Part[],
    private readonly cache: Cache | undefined,
  ) {}

  static async open(models: string | URL, modules: Part[]): Promise<Store> {
    if (!isSecureContext) {
      const message = "downloads can be checked only on https or localhost; serve the page there";
      throw new NameboundError("unsupported", message);
    }
    const folder = new URL(models, location.href);
    if (!folder.pathname.endsWith("/")) folder.pathname += "/";
    // A browser may refuse storage. That only costs the next visit a download.
    const cache = await caches.open(`namebound ${folder.href}`).catch(() => undefined);
    return new Store(folder, modules, cache);
  }

  index(): Promise<Index> {
    return (this.#index ??= this.#readIndex().catch((error: unknown) => {
      this.#index = undefined;
      throw error;
    }));
  }

  /** The bytes that {@link fetch} would have to download. */
  async missing(parts: Part[]): Promise<number> {
    const kept = new Set((await this.cache?.keys())?.map((request) => request.url));
    return sum(parts.filter((part) => !kept.has(this.#address(part.url))));
  }

  async fetch(parts: Part[], { signal, onProgress }: FetchOptions = {}): Promise<ArrayBuffer[]> {
    const contents: ArrayBuffer[] = [];
    const total = sum(parts);
    for (const [at, part] of parts.entries()) {
      signal?.throwIfAborted();
      const address = this.#address(part.url);
      const before = sum(parts.slice(0, at));
      const listener = (own: number): void => onProgress?.(before + own, total);
      const kept = this.#transfers.has(address) ? undefined : await this.#kept(address, part);
      const bytes = kept ?? (await this.#join(address, part, listener, signal));
      contents.push(part.gzip ? await gunzip(bytes) : bytes);
    }
    return contents;
  }

  /** A small fact that an earlier visit worked out. */
  async note<T>(key: string): Promise<T | undefined> {
    const kept = await this.cache?.match(this.#address(NOTES + encodeURIComponent(key)));
    return (await kept?.json()) as T | undefined;
  }

  keepNote(key: string, value: unknown): Promise<void> {
    return this.#keep(this.#address(NOTES + encodeURIComponent(key)), Response.json(value));
  }

  #address(url: string): string {
    return new URL(url, this.folder).href;
  }

  async #kept(address: string, part: Part): Promise<ArrayBuffer | undefined> {
    const bytes = await (await this.cache?.match(address))?.arrayBuffer().catch(() => undefined);
    if (bytes && (await sha256(bytes)) === part.sha256) return bytes;
    await this.cache?.delete(address);
  }

  /** Waits for a part, which is downloaded once however many calls want it. */
  async #join(
    address: string,
    part: Part,
    listener: (loaded: number) => void,
    signal?: AbortSignal,
  ): Promise<ArrayBuffer> {
    signal?.throwIfAborted();
    const { done, stop, listeners } = this.#transfers.get(address) ?? this.#start(address, part);
    listeners.add(listener);
    try {
      // A copy, since each caller hands its own to a worker.
      return (await abortable(done, signal)).slice(0);
    } finally {
      listeners.delete(listener);
      if (signal?.aborted) setTimeout(() => listeners.size || stop.abort(), HANDOVER_MS);
    }
  }

  #start(address: string, part: Part): Transfer {
    const stop = new AbortController();
    const listeners: Transfer["listeners"] = new Set();
    const tell = (loaded: number): void => listeners.forEach((listener) => listener(loaded));
    const forget = (): void => {
      if (this.#transfers.get(address)?.stop === stop) this.#transfers.delete(address);
    };
    stop.signal.onabort = forget;
    const done = download(address, part, stop.signal, tell)
      .then((bytes) => this.#keep(address, new Response(bytes)).then(() => bytes))
      .finally(forget);
    const transfer = { done, stop, listeners };
    this.#transfers.set(address, transfer);
    return transfer;
  }

  /** A full disk is no reason to refuse an answer. */
  async #keep(address: string, response: Response): Promise<void> {
    await this.cache?.put(address, response).catch(() => undefined);
  }

  /** The server's index, or without a server the last good one. */
  async #readIndex(): Promise<Index> {
    const address = this.#address(INDEX);
    let index: Index;
    try {
      const response = await request(address);
      index = parseIndex(await response.text());
    } catch (error) {
      const kept = await this.cache?.match(address);
      if (kept) return (await kept.json()) as Index;
      throw failure(address, error);
    }
    await this.#keep(address, Response.json(index));
    await this.#dropAllBut(index);
    return index;
  }

  async #dropAllBut({ models, manual }: Index): Promise<void> {
    const weights = Object.values(models).flatMap(({ pack, bundle }) => [...pack, ...bundle]);
    const urls = [INDEX, ...[...this.modules, ...manual, ...weights].map((part) => part.url)];
    const wanted = new Set(urls.map((url) => this.#address(url)));
    for (const { url } of (await this.cache?.keys()) ?? []) {
      if (!wanted.has(url) && !url.startsWith(this.#address(NOTES))) await this.cache?.delete(url);
    }
  }
}

function sum(parts: Part[]): number {
  return parts.reduce((total, part) => total + part.size, 0);
}

const WEB_PAGE = "the server sent a web page in its place";

function isWebPage(start: string): boolean {
  return /^\s*<(!doctype|html|head|body)/i.test(start);
}

function parseIndex(text: string): Index {
  if (isWebPage(text)) throw new Error(WEB_PAGE);
  const index = JSON.parse(text) as Index;
  if (!FORMATS.includes(index.format))
    throw new Error("it is not an index that this release can read");
  return index;
}

async function request(address: string, signal?: AbortSignal): Promise<Response> {
  // The browser's own cache would keep a bad answer, and hold a second copy of a good one.
  const response = await fetch(address, { cache: "no-store", signal }).catch(() => {
    throw new Error("the server cannot be reached");
  });
  if (!response.ok) throw new Error(`the server answered with status ${response.status}`);
  return response;
}

async function download(
  address: string,
  part: Part,
  signal: AbortSignal,
  onProgress: (loaded: number) => void,
): Promise<ArrayBuffer> {
  const bytes = new Uint8Array(part.size);
  let loaded = 0;
  try {
    const reader = (await request(address, signal)).body?.getReader();
    onProgress(0);
    // A broken connection is told as a short file is.
    const next = (): Promise<{ value?: Uint8Array }> | undefined =>
      reader?.read().catch(() => ({}));
    for (let chunk; (chunk = (await next())?.value);) {
      const isPage = !loaded && isWebPage(new TextDecoder().decode(chunk.subarray(0, 100)));
      if (isPage || loaded + chunk.length > part.size) {
        await reader?.cancel();
        throw new Error(isPage ? WEB_PAGE : `it is longer than its ${part.size} bytes`);
      }
      bytes.set(chunk, loaded);
      onProgress((loaded += chunk.length));
    }
    if (loaded < part.size) throw new Error(`only ${loaded} of its ${part.size} bytes arrived`);
    if ((await sha256(bytes.buffer)) !== part.sha256) throw new Error("its checksum is wrong");
    return bytes.buffer;
  } catch (error) {
    signal.throwIfAborted();
    throw failure(address, error);
  }
}

function gunzip(bytes: ArrayBuffer): Promise<ArrayBuffer> {
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}

function failure(address: string, cause: unknown): NameboundError {
  const name = new URL(address).pathname.split("/").pop();
  const message = `cannot download ${name}: ${messageOf(cause)}; it was not kept, so try again`;
  return new NameboundError("download", message);
}

async function sha256(bytes: ArrayBuffer): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
