// One language's state, and what the shared panel does while it is the current one.

import {
  type Candidate,
  type Language,
  type Namebound,
  NameboundError,
  type Source,
} from "namebound";
import {
  type Shown,
  clearAnswer,
  showAnswer,
  showDraft,
  showEdited,
  showRefusal,
} from "./answer.ts";
import { showCatalog, sizeOf } from "./catalog.ts";
import { byId, h, prose } from "./dom.ts";
import { DEVICE_NAMES, getEngine, showDevice } from "./engine.ts";
import { type Picked, nameOf, openPicked } from "./files.ts";
import { placesOf } from "./places.ts";
import { clearResult, runQuery, stopQuery } from "./result.ts";
import { type Example, SAMPLES, type Sample } from "./samples.ts";
import { say } from "./status.ts";
import { megabytes, sentence } from "./words.ts";

const panel = byId("panel");
const request = byId<HTMLTextAreaElement>("request");
const place = byId<HTMLSelectElement>("place");
const editor = byId<HTMLTextAreaElement>("editor");
const search = byId<HTMLInputElement>("search");
const error = byId("error");
const sourceError = byId("source-error");

export class Tab {
  readonly #sample: Sample;
  #source?: Source;
  /** Of the visitor's own files, if they are what is open. */
  #name?: string;
  #opening?: Promise<void>;
  #typed: { request: string; place?: string };
  #shown?: Shown;
  #edited?: string;
  #writing?: AbortController;

  constructor(readonly language: Language) {
    this.#sample = SAMPLES[language];
    this.#typed = this.#sample.examples[0];
  }

  get #isCurrent(): boolean {
    return panel.dataset.language === this.language;
  }

  get code(): string {
    return this.#edited ?? this.#shown?.candidate.code ?? "";
  }

  /** The code, below the imports that it needs. */
  get copied(): string {
    const imports = this.#shown?.candidate.imports.join("\n");
    return imports ? `${imports}\n\n${this.code}` : this.code;
  }

  enter(): void {
    panel.dataset.language = this.language;
    panel.setAttribute("aria-labelledby", `tab-${this.language}`);
    byId("request-label").textContent = this.#sample.prompt;
    byId("drop-hint").replaceChildren(prose(this.#sample.dropHint));
    request.placeholder = this.#sample.placeholder;
    request.value = this.#typed.request;
    say("");
    this.#showSource();
    if (this.#source) void this.#announce();
    else if (!this.#opening) this.openSample();
  }

  leave(): void {
    this.cancel();
    stopQuery();
    this.#typed = { request: request.value, place: place.value };
  }

  openSample(): void {
    this.#open(undefined, (engine) => this.#sample.open(engine));
  }

  openFiles(picked: Picked): void {
    this.#open(nameOf(picked), (engine) => openPicked(engine, this.language, picked));
  }

  cancel(): void {
    if (!this.#writing) return;
    this.#writing.abort();
    this.#setWriting(undefined);
    say("Cancelled.");
  }

  async generate(): Promise<void> {
    this.cancel();
    const writing = new AbortController();
    const { signal } = writing;
    const text = request.value;
    this.#setWriting(writing);
    this.#show(undefined);
    say("Writing…");
    try {
      if (!this.#source && !this.#opening) this.openSample();
      await this.#opening;
      signal.throwIfAborted();
      if (!this.#source) throw new Error(sourceError.textContent);
      const onDraft = (draft: string): void => {
        say("Writing…");
        showDraft(draft);
      };
      const options = { signal, onDraft, place: place.value || undefined };
      const answer = await (await getEngine()).generate(this.#source, text, options);
      this.#setWriting(undefined);
      this.#show({ request: text, answer, candidate: answer });
      say(`Written in ${answer.seconds.toFixed(2)} s on ${DEVICE_NAMES[answer.device]}.`);
    } catch (failure) {
      if (signal.aborted) return;
      this.#setWriting(undefined);
      if (failure instanceof NameboundError && failure.kind === "refused")
        showRefusal(failure.message);
      else error.replaceChildren(prose(sentence(failure)));
      say("");
    }
  }

  async run(): Promise<void> {
    if (this.language !== "sql" || !this.#source || !this.code.trim()) return;
    await runQuery(await getEngine(), this.#source, this.code);
  }

  toggleEditor(): void {
    this.#setEditing(editor.hidden === true);
    editor.value = this.code;
    if (!editor.hidden) editor.focus();
  }

  edit(): void {
    this.#edited = editor.value;
    if (this.#source) showEdited(this.#source, this.#edited);
    this.#enableActions();
  }

  showCatalog(): void {
    const used = new Set(this.#shown?.candidate.mentions.map(({ entity }) => entity));
    showCatalog(this.#source, search.value, used);
  }

  /** A source that fails to open leaves the one before it in place. */
  #open(name: string | undefined, open: (engine: Namebound) => Promise<Source>): void {
    const attempt = async (): Promise<void> => {
      try {
        const source = await open(await getEngine());
        const isFirst = !this.#source && name === undefined;
        this.#source?.close();
        [this.#source, this.#name] = [source, name];
        if (!isFirst) {
          this.cancel();
          this.#shown = this.#edited = undefined;
          this.#typed = name === undefined ? this.#sample.examples[0] : { request: "" };
          if (this.#isCurrent) request.value = this.#typed.request;
        }
        if (!this.#isCurrent) return;
        this.#showSource();
        await this.#announce();
      } catch (failure) {
        if (!this.#isCurrent) return;
        sourceError.replaceChildren(prose(sentence(failure)));
        sourceError.parentElement?.scrollTo(0, 0);
        byId("source-size").textContent = this.#source ? sizeOf(this.#source) : "Not open";
        say("");
      }
    };
    sourceError.textContent = "";
    byId("source-size").textContent = `Reading ${name ?? "the sample"}…`;
    const opening = (this.#opening ?? Promise.resolve()).then(attempt).then(() => {
      if (this.#opening === opening) this.#opening = undefined;
    });
    this.#opening = opening;
  }

  async #announce(): Promise<void> {
    void showDevice();
    // A models folder that cannot be read is reported when a request needs it.
    const bytes = await (await getEngine()).downloadSize(this.language).catch(() => undefined);
    if (!this.#isCurrent) return;
    if (this.#writing) say("Writing…");
    else if (bytes) say(`The first answer downloads a model of ${megabytes(bytes)}, once.`);
    else say(bytes === 0 ? "The model is on this device, and works offline." : "");
  }

  #showSource(): void {
    const isSample = this.#name === undefined;
    byId("source-name").textContent = this.#name ?? this.#sample.name;
    byId("source-size").textContent = this.#source ? sizeOf(this.#source) : "Reading…";
    byId("sample").hidden = isSample;
    sourceError.textContent = search.value = "";
    const examples = isSample ? this.#sample.examples : [];
    byId("examples").replaceChildren(...examples.map((example) => this.#exampleButton(example)));
    this.#showPlaces();
    this.#show(this.#shown, this.#edited);
  }

  #exampleButton(example: Example): HTMLElement {
    const button = h("button", { type: "button", title: example.request }, example.label);
    button.onclick = (): void => {
      this.#typed = example;
      request.value = example.request;
      place.value = "";
      void this.generate();
    };
    return button;
  }

  #showPlaces(): void {
    const isPython = this.language === "python";
    const names = this.#source ? placesOf(this.#source) : [];
    byId("place-field").hidden = this.language === "sql";
    byId("place-label").textContent = isPython ? "In" : "Start with";
    place.replaceChildren(new Option(isPython ? "no particular file" : "any utility", ""));
    for (const name of names.sort()) place.add(new Option(name, name));
    place.value = names.includes(this.#typed.place ?? "") ? (this.#typed.place ?? "") : "";
  }

  #show(shown: Shown | undefined, edited?: string): void {
    [this.#shown, this.#edited] = [shown, edited];
    error.textContent = "";
    this.#setEditing(false);
    clearAnswer();
    clearResult();
    if (this.#source && shown) {
      showAnswer(this.#source, shown, (candidate: Candidate) =>
        this.#show({ ...shown, candidate }),
      );
    }
    if (this.#source && edited !== undefined) showEdited(this.#source, edited);
    this.#enableActions();
    this.showCatalog();
    if (edited === undefined) void this.run();
  }

  #enableActions(): void {
    for (const id of ["copy", "run"]) byId<HTMLButtonElement>(id).disabled = !this.code.trim();
  }

  #setEditing(isEditing: boolean): void {
    editor.hidden = !isEditing;
    byId("edit").ariaPressed = `${isEditing}`;
  }

  #setWriting(writing: AbortController | undefined): void {
    this.#writing = writing;
    if (!writing && document.activeElement === byId("cancel")) byId("generate").focus();
    panel.classList.toggle("busy", writing !== undefined);
    showDraft("");
  }
}
