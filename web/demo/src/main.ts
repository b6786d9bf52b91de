// Connects the page's controls to the current tab.

import type { Language } from "namebound";
import { byId } from "./dom.ts";
import { showDevice } from "./engine.ts";
import { type Picked, chosen, dropped, languageOf } from "./files.ts";
import { stopQuery } from "./result.ts";
import { say } from "./status.ts";
import { Tab } from "./tab.ts";
import { sentence } from "./words.ts";

const LANGUAGES = ["sql", "shell", "python"] as const;
const tabs = { sql: new Tab("sql"), shell: new Tab("shell"), python: new Tab("python") };
let tab = tabs[inAddress()];

function inAddress(): Language {
  return LANGUAGES.find((language) => location.hash === `#${language}`) ?? "sql";
}

function enter(): void {
  for (const language of LANGUAGES) {
    const isCurrent = language === tab.language;
    byId(`tab-${language}`).ariaSelected = `${isCurrent}`;
    byId(`tab-${language}`).tabIndex = isCurrent ? 0 : -1;
  }
  tab.enter();
}

function select(language: Language): void {
  if (language === tab.language) return;
  tab.leave();
  tab = tabs[language];
  history.replaceState(null, "", `#${language}`);
  enter();
}

function open(picked: Picked): void {
  select(languageOf(picked, tab.language));
  tab.openFiles(picked);
}

for (const language of LANGUAGES) byId(`tab-${language}`).onclick = () => select(language);
addEventListener("hashchange", () => select(inAddress()));
byId("tabs").onkeydown = (event) => {
  const at = LANGUAGES.indexOf(tab.language);
  const places: Record<string, number> = { ArrowLeft: at + 2, ArrowRight: at + 1, Home: 0, End: 2 };
  const language = LANGUAGES[(places[event.key] ?? NaN) % LANGUAGES.length];
  if (!language) return;
  event.preventDefault();
  select(language);
  byId(`tab-${language}`).focus();
};

byId("ask").onsubmit = (event) => {
  event.preventDefault();
  void tab.generate();
};
byId("request").onkeydown = (event) => {
  const isNewLine = tab.language === "python" ? !event.ctrlKey && !event.metaKey : event.shiftKey;
  if (event.key !== "Enter" || event.isComposing || isNewLine) return;
  event.preventDefault();
  void tab.generate();
};
byId("cancel").onclick = () => tab.cancel();
addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !stopQuery()) tab.cancel();
});

byId("copy").onclick = () =>
  navigator.clipboard.writeText(tab.copied).then(
    () => say("Copied."),
    (error: unknown) => say(sentence(error)),
  );
byId("edit").onclick = () => tab.toggleEditor();
byId("editor").oninput = () => tab.edit();
byId("editor").onkeydown = ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) void tab.run();
};
byId("run").onclick = () => (byId("run").textContent === "Stop" ? stopQuery() : tab.run());

byId("search").oninput = () => tab.showCatalog();
byId("sample").onclick = () => {
  tab.openSample();
  byId("choose-files").focus();
};
for (const id of ["files", "folder"]) {
  const input = byId<HTMLInputElement>(id);
  byId(`choose-${id}`).onclick = () => input.click();
  input.onchange = () => {
    if (input.files?.length) open(chosen(input.files));
    input.value = "";
  };
}
addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dragging");
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  dropped(event.dataTransfer).then(open, (error: unknown) => {
    byId("source-error").textContent = sentence(error);
  });
});

byId("device").onchange = () => showDevice().then(say);
const theme = byId<HTMLSelectElement>("theme");
theme.onchange = () => (document.documentElement.style.colorScheme = theme.value);

enter();
// Without it the page still works, though only online.
if ("serviceWorker" in navigator)
  navigator.serviceWorker.register("offline.js").catch(console.warn);
