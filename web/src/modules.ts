// The engine's two builds. Most visits need only the CPU's, which is about half the size.

import { STAMPS } from "./generated/stamps.js";
import type { Part, Store } from "./store.js";
import type { Device, LoadOptions } from "./types.js";

export const MODULES: Record<Device, Part[]> = {
  cpu: [{ url: new URL("./generated/cpu.bin", import.meta.url).href, ...STAMPS.cpu }],
  webgpu: STAMPS.webgpu,
};

export async function compile(
  device: Device,
  store: Store,
  { onProgress }: LoadOptions,
): Promise<WebAssembly.Module> {
  const subject = device === "cpu" ? "engine" : device;
  const parts = await store.fetch(MODULES[device], {
    onProgress: (loaded, total) => onProgress?.({ subject, loaded, total }),
  });
  return WebAssembly.compile(await new Blob(parts).arrayBuffer());
}
