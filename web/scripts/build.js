// Builds the package into dist, around the modules that `cargo xtask site` put in src/generated.

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { packed, webgpuParts } from "./parts.js";

const cpu = packed(readFileSync("src/generated/cpu_bg.wasm"));
const stamps = { cpu: cpu.stamp, webgpu: webgpuParts().map(({ part }) => part) };
writeFileSync("src/generated/stamps.ts", `export const STAMPS = ${JSON.stringify(stamps)};\n`);

rmSync("dist", { recursive: true, force: true });
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" });
for (const name of ["cpu.js", "webgpu.js"]) {
  cpSync(`src/generated/${name}`, `dist/generated/${name}`);
}
// Not `.gz`, which some servers send as an encoding that the browser undoes.
writeFileSync("dist/generated/cpu.bin", cpu.bytes);
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) cpSync(`../${name}`, `dist/${name}`);
