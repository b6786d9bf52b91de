import { NameboundError } from "./error.js";
import { REPLACED, Thread } from "./thread.js";
import type { Device } from "./types.js";

/** One kind of work, done in turn by a thread that starts when it is needed. */
export class Lane {
  #thread?: Thread;
  #last: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(
    private readonly device: Device,
    private readonly module: () => Promise<WebAssembly.Module>,
  ) {}

  get thread(): Thread {
    if (this.#isClosed) throw new NameboundError("invalid", "the engine is closed");
    if (!this.#thread || this.#thread.hasEnded)
      this.#thread = new Thread(this.device, this.module());
    return this.#thread;
  }

  /** For work that need not wait its turn, and can be done again. */
  async atOnce<T>(work: (thread: Thread) => Promise<T>): Promise<T> {
    try {
      return await work(this.thread);
    } catch (error) {
      if (error !== REPLACED) throw error;
      return this.atOnce(work);
    }
  }

  inTurn<T>(work: (thread: Thread) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const result = this.#last.then(() => {
      signal?.throwIfAborted();
      return work(this.thread);
    });
    this.#last = result.catch(() => undefined);
    return result;
  }

  forget(source: number): void {
    this.#thread?.close(source);
  }

  /** Gives the thread's memory back, once the work that waits is done. */
  rest(): void {
    this.#last = this.#last.then(() => this.#thread?.end());
  }

  close(): void {
    this.#isClosed = true;
    this.#thread?.end();
  }
}
