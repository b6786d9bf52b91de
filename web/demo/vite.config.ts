import { createHash } from "node:crypto";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Plugin, defineConfig } from "vite";

const target = process.env.CARGO_TARGET_DIR ?? join(import.meta.dirname, "../../target");
const outDir = join(target, "site");
const README = "readme.txt";

/** The page links to `PROJECT_URL`, or without one to its own copy of the README. */
function linkProject(): Plugin {
  const address = process.env.PROJECT_URL ? new URL(process.env.PROJECT_URL).href : `./${README}`;
  return {
    name: "link-project",
    transformIndexHtml: (html) => html.replaceAll("PROJECT_URL", () => address),
    generateBundle() {
      const text = readFileSync(join(import.meta.dirname, "../../README.md"), "utf8");
      // The mark tells a browser the encoding, which few hosts do for text.
      this.emitFile({ type: "asset", fileName: README, source: `\ufeff${text}` });
    },
  };
}

/** Writes the service worker, with the list of what it keeps. */
function offline(): Plugin {
  const digest = (contents: string | Buffer): string =>
    createHash("sha256").update(contents).digest("base64");
  return {
    name: "offline",
    apply: "build",
    closeBundle() {
      const assets = readdirSync(join(outDir, "assets")).filter((name) => !name.endsWith(".bin"));
      const paths = ["icon.svg", "credits.txt", README, ...assets.map((name) => `assets/${name}`)];
      const checked = paths.map((path) => {
        return { path, integrity: `sha256-${digest(readFileSync(join(outDir, path)))}` };
      });
      // Some hosts add to a page, so that one has no checksum.
      const files = JSON.stringify([{ path: "./" }, ...checked]);
      const release = digest(files + readFileSync(join(outDir, "index.html"), "utf8"));
      const worker = readFileSync(join(import.meta.dirname, "offline.js"), "utf8");
      const constants = `const RELEASE = "${release}";\nconst FILES = ${files};\n`;
      writeFileSync(join(outDir, "offline.js"), constants + worker);
    },
  };
}

/** A font that comes late would move the text, so both are asked for with the page. */
function preloadFonts(): Plugin {
  return {
    name: "preload-fonts",
    transformIndexHtml: (_, { bundle = {} }) =>
      Object.keys(bundle)
        .filter((path) => path.endsWith(".woff2"))
        .map((path) => ({
          tag: "link",
          attrs: { rel: "preload", as: "font", href: `./${path}`, crossorigin: true },
          injectTo: "head",
        })),
  };
}

export default defineConfig({
  base: "./",
  appType: "mpa",
  build: { outDir, emptyOutDir: false, assetsInlineLimit: 0, target: "es2022" },
  worker: { format: "es" },
  plugins: [linkProject(), preloadFonts(), offline()],
});
