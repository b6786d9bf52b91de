// Writes code on the CPU or on WebGPU, each in a thread of its own, and decides between them.

import { NameboundError, messageOf } from "./error.js";
import { Lane } from "./lane.js";
import { MODULES, compile } from "./modules.js";
import { agree, probeOf } from "./probe.js";
import type { Origin, RawAnswer } from "./protocol.js";
import type { ModelParts, Store } from "./store.js";
import type { Thread } from "./thread.js";
import type {
  Device,
  DeviceChoice,
  DeviceStatus,
  GenerateOptions,
  Language,
  LoadOptions,
} from "./types.js";

/** What checking the GPU showed: how many times as fast as the CPU it is, or why it is no use. */
type Verdict = { speed: number } | { fault: string };

const CHOICES = ["auto", "cpu", "webgpu"];

interface Adapter {
  name: string;
  isSoftware: boolean;
}

export class Writers {
  readonly #gpu: Lane;
  #choice: DeviceChoice = "auto";
  readonly #verdicts = new Map<Language, Verdict>();
  readonly #checks = new Map<Language, Promise<void>>();
  #isClosed = false;

  private constructor(
    readonly cpu: Lane,
    private readonly store: Store,
    private readonly adapter: Adapter | undefined,
    private readonly options: LoadOptions,
  ) {
    this.#gpu = new Lane("webgpu", () => compile("webgpu", store, options));
    this.choice = options.device ?? "auto";
  }

  static async start(cpu: Lane, store: Store, options: LoadOptions): Promise<Writers> {
    return new Writers(cpu, store, await findAdapter(), options);
  }

  get choice(): DeviceChoice {
    return this.#choice;
  }

  /** A new choice gives a GPU that failed another try. */
  set choice(choice: DeviceChoice) {
    if (choice === this.#choice) return;
    if (!CHOICES.includes(choice)) {
      throw new NameboundError("invalid", `the device "${choice}" is not auto, cpu or webgpu`);
    }
    for (const [language, verdict] of this.#verdicts) {
      if (!("fault" in verdict)) continue;
      this.#verdicts.delete(language);
      this.#checks.delete(language);
    }
    this.#choice = choice;
  }

  status(language: Language): DeviceStatus {
    const cpu = (reason: string): DeviceStatus => ({ device: "cpu", reason });
    const verdict = this.#verdicts.get(language);
    if (this.#choice === "cpu") return cpu("The CPU was chosen.");
    if (!this.adapter) return cpu("This browser offers no WebGPU.");
    if (this.#choice === "auto" && this.adapter.isSoftware) {
      return cpu("This browser's WebGPU is emulated in software.");
    }
    if (!verdict) {
      const when = this.#choice === "auto" ? "after the first answer" : "before the next answer";
      const checked = this.#checks.has(language) ? "being checked" : `checked ${when}`;
      return cpu(`WebGPU is ${checked}.`);
    }
    if ("fault" in verdict) return cpu(`WebGPU is not used: ${verdict.fault}.`);
    const isFaster = verdict.speed > 1;
    const times = (isFaster ? verdict.speed : 1 / verdict.speed).toFixed(1);
    const pace = isFaster ? `${times} times as fast` : `in ${times} times as long`;
    const device = isFaster || this.#choice === "webgpu" ? "webgpu" : "cpu";
    return { device, reason: `WebGPU gave the CPU's values, ${pace}.` };
  }

  async parts(language: Language): Promise<ModelParts> {
    const { models } = await this.store.index();
    if (Object.hasOwn(models, language) && models[language]) return models[language];
    const known = Object.keys(models).join(", ");
    const message = `the models folder has no model for "${language}", only for ${known}`;
    throw new NameboundError("not_found", message);
  }

  async write(
    language: Language,
    origin: Origin,
    request: string,
    options: GenerateOptions,
  ): Promise<RawAnswer & { device: Device }> {
    const on = async (device: Device): Promise<RawAnswer & { device: Device }> => ({
      ...(await this.#writeOn(device, language, origin, request, options)),
      device,
    });
    if (this.adapter && this.#choice === "webgpu") {
      // Here the download can still be cancelled, which the shared check cannot.
      await this.cpu.inTurn((it) => this.#load(it, language, options.signal));
      await this.#check(language);
    }
    if (this.status(language).device === "webgpu") {
      try {
        return await on("webgpu");
      } catch (error) {
        if (!(error instanceof NameboundError) || !isOfDevice(error)) throw error;
        const answer = await on("cpu");
        this.#decide(language, { fault: error.message });
        return answer;
      }
    }
    const answer = await on("cpu");
    if (this.#choice === "auto" && this.adapter?.isSoftware === false) {
      this.#check(language).catch(() => undefined);
    }
    return answer;
  }

  forget(source: number): void {
    this.cpu.forget(source);
    this.#gpu.forget(source);
  }

  close(): void {
    this.#isClosed = true;
    this.cpu.close();
    this.#gpu.close();
  }

  #writeOn(
    device: Device,
    language: Language,
    origin: Origin,
    request: string,
    { signal, place, history = [], onDraft }: GenerateOptions = {},
  ): Promise<RawAnswer> {
    const lane = device === "cpu" ? this.cpu : this.#gpu;
    // A caller's turns may hold more, which a worker could not be sent.
    const turns = history.map(({ request, code }) => ({ request, code }));
    return lane.inTurn(async (thread) => {
      await this.#load(thread, language, signal);
      await thread.open(origin);
      const options = { signal, onDraft };
      return thread.call("generate", [origin.id, language, request, place, turns], options);
    }, signal);
  }

  async #load(thread: Thread, language: Language, signal?: AbortSignal): Promise<void> {
    if (thread.languages.has(language)) return;
    const { pack, bundle } = await this.parts(language);
    // Shell and Python have one bundle, of which a worker holds one copy.
    const name = bundle.map(({ sha256 }) => sha256).join();
    const parts = [...thread.languages.values()].includes(name) ? pack : [...pack, ...bundle];
    const onProgress = (loaded: number, total: number): void =>
      this.options.onProgress?.({ subject: language, loaded, total });
    const transfer = await this.store.fetch(parts, { signal, onProgress });
    const [first, rest] = [transfer.slice(0, pack.length), transfer.slice(pack.length)];
    await thread.call("load", [language, first, name, rest], { transfer });
    thread.languages.set(language, name);
  }

  /** Once for each adapter, engine and model, since the verdict is kept with the downloads. */
  #check(language: Language): Promise<void> {
    let check = this.#checks.get(language);
    if (!check) {
      check = this.#judge(language).then(
        (verdict) => this.#decide(language, verdict),
        (error: unknown) => {
          this.#checks.delete(language);
          throw error;
        },
      );
      this.#checks.set(language, check);
      this.options.onDevice?.(language, this.status(language));
    }
    return check;
  }

  async #judge(language: Language): Promise<Verdict> {
    const { pack } = await this.parts(language);
    const stamps = [...MODULES.webgpu, ...pack].map(({ sha256 }) => sha256);
    const key = [...stamps, this.adapter?.name, navigator.userAgent].join(" ");
    const known = await this.store.note<Verdict>(key);
    if (known) return known;
    const { origin, request } = probeOf(language);
    const timed = async (device: Device): Promise<RawAnswer> => {
      // The first run compiles the code, on either device. An emulator loses even without that.
      if (!this.adapter?.isSoftware) await this.#writeOn(device, language, origin, request);
      return this.#writeOn(device, language, origin, request);
    };
    const cpu = await timed("cpu");
    let gpu: RawAnswer;
    try {
      gpu = await timed("webgpu");
    } catch (error) {
      // Not kept: the GPU may only have been short of memory today.
      return { fault: messageOf(error) };
    }
    const verdict = agree(cpu, gpu)
      ? { speed: cpu.seconds / gpu.seconds }
      : { fault: "its values differ from the CPU's" };
    await this.store.keepNote(key, verdict);
    return verdict;
  }

  #decide(language: Language, verdict: Verdict): void {
    if (this.#isClosed) return;
    this.#verdicts.set(language, verdict);
    const needsGpu = (it: Language): boolean =>
      !this.#verdicts.has(it) || this.status(it).device === "webgpu";
    if (![...this.#checks.keys()].some(needsGpu)) this.#gpu.rest();
    this.options.onDevice?.(language, this.status(language));
  }
}

/** Whether the CPU might not fail in the same way. */
function isOfDevice({ kind }: NameboundError): boolean {
  return ["fault", "model", "download"].includes(kind);
}

async function findAdapter(): Promise<Adapter | undefined> {
  const options = { powerPreference: "high-performance" } as const;
  const adapter = "gpu" in navigator ? await navigator.gpu.requestAdapter(options) : null;
  if (!adapter) return undefined;
  const { vendor, architecture, device, isFallbackAdapter } = adapter.info;
  return {
    name: [vendor, architecture, device].join("/"),
    // Older browsers leave it out.
    isSoftware: Boolean(isFallbackAdapter),
  };
}
