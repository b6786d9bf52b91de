import { NameboundError } from "./error.js";
import type { Call, Methods, Origin, Reply } from "./protocol.js";
import type { Device, GenerateOptions, Language } from "./types.js";

type CallOptions = Pick<GenerateOptions, "signal" | "onDraft"> & { transfer?: Transferable[] };

interface Waiting extends CallOptions {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** What a call fails with when another, cancelled, would not stop. */
export const REPLACED = new Error("the worker was replaced");

/** A worker hears nothing while it reads a long prompt. After this, a new one is ready sooner. */
const PATIENCE_MS = 1000;

/** A worker with its own instance of the engine. All that it holds can be made again. */
export class Thread {
  /** The models that it has loaded, each with the name of its bundle. */
  readonly languages = new Map<Language, string>();
  readonly #sources = new Set<number>();
  readonly #waiting = new Map<number, Waiting>();
  readonly #worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  readonly #started: Promise<unknown>;
  #calls = 0;
  #end?: Error;

  constructor(device: Device, module: Promise<WebAssembly.Module>) {
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#receive(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#crash(event.message || "its worker did not load");
    };
    this.#started = module.then((it) => this.#send("start", [device, it], {}));
    this.#started.catch((error: Error) => this.end(error));
  }

  get hasEnded(): boolean {
    return this.#end !== undefined;
  }

  /** A signal asks the worker to stop, and the call settles when it has, or has been ended. */
  async call<Name extends keyof Methods>(
    method: Name,
    parameters: Parameters<Methods[Name]>,
    options: CallOptions = {},
  ): Promise<ReturnType<Methods[Name]>> {
    await this.#started;
    options.signal?.throwIfAborted();
    return (await this.#send(method, parameters, options)) as ReturnType<Methods[Name]>;
  }

  async open(origin: Origin): Promise<void> {
    if (this.#sources.has(origin.id)) return;
    await this.call("open", [origin]);
    this.#sources.add(origin.id);
  }

  close(source: number): void {
    if (this.#sources.delete(source)) this.call("close", [source]).catch(() => undefined);
  }

  /** Stops the worker at once, and fails what waits for it. */
  end(reason: Error = new NameboundError("invalid", "the engine is closed")): void {
    this.#end ??= reason;
    this.#worker.terminate();
    for (const waiting of this.#waiting.values()) waiting.reject(this.#end);
    this.#waiting.clear();
  }

  #crash(cause: string): void {
    const fix = "it may have run out of memory, so try again or use a smaller source";
    this.end(new NameboundError("fault", `the engine stopped (${cause}); ${fix}`));
  }

  #send(method: keyof Methods, parameters: unknown[], options: CallOptions): Promise<unknown> {
    if (this.#end) return Promise.reject(this.#end);
    const id = this.#calls++;
    const cancel = (): void => {
      this.#worker.postMessage({ id, cancel: true } satisfies Call);
      setTimeout(() => this.#waiting.has(id) && this.end(REPLACED), PATIENCE_MS);
    };
    options.signal?.addEventListener("abort", cancel);
    return new Promise((resolve, reject) => {
      this.#worker.postMessage({ id, method, parameters } satisfies Call, options.transfer ?? []);
      this.#waiting.set(id, { ...options, resolve, reject });
    }).finally(() => options.signal?.removeEventListener("abort", cancel));
  }

  #receive(reply: Reply): void {
    if ("crash" in reply) return this.#crash(reply.crash);
    const waiting = this.#waiting.get(reply.id);
    if ("draft" in reply) {
      if (!waiting?.signal?.aborted) waiting?.onDraft?.(reply.draft);
      return;
    }
    this.#waiting.delete(reply.id);
    if ("kind" in reply) waiting?.reject(new NameboundError(reply.kind, reply.message));
    else waiting?.resolve(reply.result);
  }
}
