// Connects the page's controls to the current tab.

import type { Language } from "namebound";
import { clearError } from "./answer.ts";
import { byId } from "./dom.ts";
import { showDevice } from "./engine.ts";
import { type Picked, chosen, dropped } from "./files.ts";
import { connectResult, isQueryRunning, stopQuery } from "./result.ts";
import { sort } from "./selection.ts";
import { clearFailure, clearNotices, showFailure } from "./source.ts";
import { say } from "./status.ts";
import { Tab } from "./tab.ts";
import { connectTheme } from "./theme.ts";
import { scrollWhy } from "./why.ts";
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

async function open(picked: Picked): Promise<void> {
  const drop = await sort(picked, tab.language, tab.card.selection?.kind);
  select(drop.kind?.language ?? tab.language);
  tab.card.add(drop);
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
byId("request").oninput = () => {
  clearError();
  clearFailure();
};
byId("restart").onclick = () => {
  tab.restart();
  byId("request").focus();
};
byId("cancel").onclick = () => tab.cancel();
addEventListener("keydown", ({ key, target, isComposing }) => {
  // There the key empties the search, or ends the composing.
  if (key !== "Escape" || target === byId("search") || isComposing) return;
  if (tab.language === "sql" && isQueryRunning()) stopQuery();
  else tab.cancel();
});

byId("copy").onclick = () => {
  const { language, copied } = tab;
  navigator.clipboard.writeText(copied).then(
    () => say(language, "Copied."),
    (error: unknown) => say(language, sentence(error)),
  );
};
byId("paste").onclick = () => tab.check();
addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text/plain");
  const isField = event.target instanceof Element && event.target.closest("input, textarea");
  if (isField || !text?.trim()) return;
  event.preventDefault();
  tab.check(text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"));
});
byId("edit").onclick = () => tab.toggleEditor();
byId("editor").oninput = () => tab.edit();
byId("editor").onkeydown = ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) void tab.run();
};
byId("code").onkeydown = scrollWhy;
byId("run").onclick = () => (isQueryRunning() ? stopQuery() : tab.run());
connectResult();

byId("search").oninput = () => tab.showCatalog();
byId("sample").onclick = () => {
  tab.card.openSample();
  byId("choose-files").focus();
};
byId("dismiss").onclick = () => {
  clearNotices();
  byId("choose-files").focus();
};
for (const id of ["files", "folder"]) {
  const input = byId<HTMLInputElement>(id);
  byId(`choose-${id}`).onclick = () => input.click();
  input.onchange = () => {
    if (input.files?.length) open(chosen(input.files)).catch(showFailure);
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
  dropped(event.dataTransfer).then(open).catch(showFailure);
});

byId("device").onchange = () => showDevice();
connectTheme();

enter();
// Without it the page still works, though only online.
if ("serviceWorker" in navigator)
  navigator.serviceWorker.register("offline.js").catch(console.warn);
