// The page's one engine, and the choice of its device.

import { type DeviceChoice, Namebound } from "namebound";
import { byId } from "./dom.ts";
import { currentLanguage, showProgress } from "./status.ts";

export const DEVICE_NAMES = { cpu: "the CPU", webgpu: "WebGPU" };

const choice = byId<HTMLSelectElement>("device");
let loading: Promise<Namebound> | undefined;

/** A failed download is tried again by the next call. */
export function getEngine(): Promise<Namebound> {
  return (loading ??= Namebound.load({
    models: "models/",
    onProgress: showProgress,
    onDevice: () => void showDevice(),
  }).then(
    (engine) => Object.assign(engine, { device: choice.value as DeviceChoice }),
    (error: unknown) => {
      loading = undefined;
      throw error;
    },
  ));
}

export async function showDevice(): Promise<void> {
  const engine = await loading?.catch(() => undefined);
  if (!engine) return;
  engine.device = choice.value as DeviceChoice;
  const { device, reason } = engine.deviceStatus(currentLanguage());
  byId("device-status").textContent = `Runs on ${DEVICE_NAMES[device]}. ${reason}`;
}
