// One language's state, and what the shared panel does while it is the current one.

import { type Candidate, type Language, NameboundError, type Source } from "namebound";
import {
  clearAnswer,
  showAlternatives,
  showCandidate,
  showDraft,
  showError,
  showKept,
  showRefusal,
} from "./answer.ts";
import { showCatalog } from "./catalog.ts";
import { Conversation, type Exchange, type OwnCode, hideConversation } from "./conversation.ts";
import { byId, h, prose } from "./dom.ts";
import { closeEditor, showEditor } from "./editor.ts";
import { DEVICE_NAMES, getEngine, showDevice } from "./engine.ts";
import { showPlaces } from "./places.ts";
import { clearResult, markResult, revealResult, runQuery } from "./result.ts";
import { SAMPLES, type Sample } from "./samples.ts";
import { type Change, SourceCard, clearFailure, clearNotices } from "./source.ts";
import { currentLanguage, say } from "./status.ts";
import { megabytes } from "./words.ts";

const panel = byId("panel");
const request = byId<HTMLTextAreaElement>("request");
const place = byId<HTMLSelectElement>("place");
const editor = byId<HTMLTextAreaElement>("editor");
const search = byId<HTMLInputElement>("search");

export class Tab {
  readonly card: SourceCard;
  readonly #sample: Sample;
  readonly #conversation = new Conversation();
  /** Whether the model reads a conversation. With any other, each request stands alone. */
  #converses = false;
  /** What the form held when the tab was left. */
  #typed: { request: string; place: string };
  /** All that the visitor wrote, oldest first. Nothing takes from it. */
  readonly #own: OwnCode[] = [];
  #shown?: Candidate | OwnCode;
  /** Whether the model's code is in the editor, where the first change makes it the visitor's. */
  #isEditing = false;
  /** It has no source while that is still being read. */
  #writing?: { text: string; stop: AbortController; source?: Source };

  constructor(readonly language: Language) {
    this.#sample = SAMPLES[language];
    this.#typed = { request: this.#sample.examples[0].request, place: "" };
    this.card = new SourceCard(language, (change) => this.#sourceChanged(change));
  }

  get #isCurrent(): boolean {
    return currentLanguage() === this.language;
  }

  get #code(): string {
    return this.#shown?.code ?? "";
  }

  /** The model's code, if that is what is shown. */
  get #candidate(): Candidate | undefined {
    return this.#shown && "mentions" in this.#shown ? this.#shown : undefined;
  }

  /** The code, below the imports that it needs. */
  get copied(): string {
    const imports = this.#candidate?.imports.join("\n");
    return imports ? `${imports}\n\n${this.#code}` : this.#code;
  }

  enter(): void {
    panel.dataset.language = this.language;
    panel.setAttribute("aria-labelledby", `tab-${this.language}`);
    byId("drop-hint").replaceChildren(prose(this.#sample.dropHint));
    request.value = this.#typed.request;
    say(this.language, "");
    clearNotices();
    this.#showSource(this.#typed.place);
    // The card has shown any failure.
    if (this.card.source) void this.#announce();
    else this.card.ready().catch(() => undefined);
    this.card.show();
  }

  leave(): void {
    this.cancel();
    this.#typed = { request: request.value, place: place.value };
  }

  /** Brings back the answer that the request was to follow. */
  cancel(): void {
    if (!this.#writing) return;
    this.#stop();
    const { current } = this.#conversation;
    if (current && !this.#shown) this.#pick(current.chosen);
  }

  /** Forgets the conversation. */
  restart(): void {
    this.#stop();
    this.#conversation.clear();
    this.#choose(undefined);
  }

  async generate(): Promise<void> {
    const text = request.value;
    if (!text.trim()) {
      if (!this.#writing) say(this.language, this.#sample.emptyHint);
      return request.focus();
    }
    this.#stop();
    clearFailure();
    const stop = new AbortController();
    const { signal } = stop;
    this.#writing = { text, stop };
    this.#begin(text);
    this.#choose(undefined);
    say(this.language, "Writing…");
    try {
      const source = await this.card.ready();
      const engine = await getEngine();
      this.#converses = await engine.readsHistory(this.language);
      signal.throwIfAborted();
      this.#writing.source = source;
      // A request can come before the page has learnt what the model reads.
      this.#begin(text);
      this.#show();
      const onDraft = (draft: string): void => {
        say(this.language, "Writing…");
        showDraft(draft);
      };
      const { history } = this.#conversation;
      const options = { signal, onDraft, history, place: place.value || undefined };
      const answer = await engine.generate(source, text, options);
      signal.throwIfAborted();
      this.#conversation.add({ request: text, source, answer, chosen: answer });
      this.#endWriting(true);
      say(
        this.language,
        `Written in ${answer.seconds.toFixed(2)} s on ${DEVICE_NAMES[answer.device]}.`,
      );
      // The visitor may have begun to write meanwhile.
      if (this.#code.trim()) return;
      this.#choose(answer);
      if (await this.run()) revealResult();
    } catch (failure) {
      if (signal.aborted) return;
      this.#endWriting(false);
      const isRefusal = failure instanceof NameboundError && failure.kind === "refused";
      if (isRefusal) showRefusal(failure.message);
      else showError(failure);
      say(this.language, "");
    }
  }

  /** Returns whether there are new rows. */
  async run(): Promise<boolean> {
    const { source } = this.card;
    if (this.language !== "sql" || !source || !this.#code.trim()) return false;
    return runQuery(await getEngine(), source, this.#code);
  }

  /** Opens the editor on new code of the visitor's own, which is no part of the conversation. */
  check(code = ""): void {
    const own = this.#own.find((it) => it.code === code) ?? { code };
    if (!this.#own.includes(own)) this.#own.push(own);
    this.#choose(own);
    editor.focus();
  }

  toggleEditor(): void {
    if (!this.#candidate) return this.check();
    this.#isEditing = !this.#isEditing;
    this.#show();
    if (this.#isEditing) editor.focus();
  }

  edit(): void {
    if (this.#candidate) {
      const own = { code: "" };
      this.#own.push(own);
      this.#shown = own;
      if (this.#conversation.current) this.#conversation.current.chosen = own;
    }
    // The check counts no byte-order mark.
    if (this.#shown) this.#shown.code = editor.value.replace(/^\ufeff/, "");
    this.#show();
  }

  showCatalog(): void {
    const { source } = this.card;
    const isOfSource = this.#conversation.current?.source === source;
    const mentions = isOfSource ? this.#candidate?.mentions : [];
    showCatalog(source, search.value, new Set(mentions?.map(({ entity }) => entity)));
  }

  /** Another candidate or edit of the answer in view, which a follow-up then builds on. */
  #pick(code: Candidate | OwnCode): void {
    if (this.#conversation.current && !this.#writing) this.#conversation.current.chosen = code;
    this.#choose(code);
    if (this.#candidate) void this.run();
  }

  #revisit(exchange: Exchange): void {
    this.#stop();
    this.#conversation.current = exchange;
    this.#pick(exchange.chosen);
  }

  #choose(code: Candidate | OwnCode | undefined): void {
    this.#shown = code;
    this.#isEditing = false;
    if (this.language === "sql" && !code) clearResult();
    this.#show();
  }

  /** A request moves from its box into the conversation, or else stands alone. */
  #begin(text: string): void {
    if (!this.#converses) this.#conversation.clear();
    else if (request.value === text) request.value = "";
  }

  #stop(): void {
    if (!this.#writing) return;
    this.#writing.stop.abort();
    this.#endWriting(false);
    say(this.language, "Cancelled.");
  }

  /** A request that got no answer goes back into the box. */
  #endWriting(isAnswered: boolean): void {
    if (!isAnswered && !request.value) request.value = this.#writing?.text ?? "";
    this.#writing = undefined;
    if (document.activeElement === byId("cancel")) byId("generate").focus();
    showDraft("");
    this.#show();
  }

  #sourceChanged(change: Change): void {
    if (change === "failed") {
      if (!this.#writing) say(this.language, "");
      return;
    }
    if (this.#writing?.source) this.#stop();
    if (this.language === "sql") clearResult();
    if (change === "replaced") {
      // What the visitor typed stays, and an example goes with its sample.
      const { examples } = this.#sample;
      const box = this.#isCurrent ? request.value : this.#typed.request;
      const text = box || (this.#conversation.history[0]?.request ?? "");
      const isTyped = text.trim() && examples.every((it) => it.request !== text);
      const otherwise = this.card.selection ? "" : examples[0].request;
      this.#typed.request = isTyped ? text : otherwise;
      if (this.#isCurrent) request.value = this.#typed.request;
      this.#conversation.clear();
      if (this.#candidate) this.#shown = undefined;
    }
    if (this.#candidate) void this.run();
    if (!this.#isCurrent) return;
    this.#showSource(place.value);
    void this.#announce();
  }

  async #announce(): Promise<void> {
    void showDevice();
    const engine = await getEngine();
    // A models folder that cannot be read is reported when a request needs it.
    const bytes = await engine.downloadSize(this.language).catch(() => undefined);
    this.#converses = await engine.readsHistory(this.language).catch(() => false);
    const size = bytes && `The first answer downloads a model of ${megabytes(bytes)}, once.`;
    const idle = bytes === 0 ? "The model is on this device, and works offline." : size || "";
    say(this.language, this.#writing ? "Writing…" : idle);
  }

  #showSource(chosenPlace: string): void {
    const { prompt, ownPrompt = prompt, examples, invented } = this.#sample;
    const isSample = !this.card.selection;
    byId("request-label").textContent = isSample ? prompt : ownPrompt;
    search.value = "";
    const chip = (label: string, title: string, use: () => void): HTMLElement =>
      Object.assign(h("button", { type: "button", title }, label), { onclick: use });
    const chips = examples.map(({ label, request: text }) =>
      chip(label, text, () => {
        this.restart();
        request.value = text;
        place.value = "";
        void this.generate();
      }),
    );
    const title = "Checks someone else's code, with no download";
    chips.push(chip("Spot invented names", title, () => this.check(invented)));
    byId("examples").replaceChildren(...(isSample ? chips : []));
    showPlaces(this.language, this.card.source, chosenPlace);
    this.#show();
  }

  #show(): void {
    if (!this.#isCurrent) return;
    const exchange = this.#shown && !this.#writing ? this.#conversation.current : undefined;
    const candidate = this.#candidate;
    const own = this.#own.filter(({ code }) => code.trim() && code !== this.#sample.invented);
    panel.classList.toggle("busy", this.#writing !== undefined);
    clearAnswer();
    if (this.#shown && (this.#isEditing || !candidate)) this.#showEditor();
    else closeEditor();
    if (exchange && candidate && !this.#isEditing) showCandidate(exchange, candidate);
    showAlternatives(exchange, own, this.#shown, (code) => this.#pick(code));

    const isOwn = this.#shown !== undefined && !candidate;
    // A Python body alone is no module, so it could not be checked.
    byId("edit").hidden = isOwn || this.language === "python";
    const other = isOwn ? exchange?.answer : own.at(-1);
    const text = isOwn ? "The model's answer is kept." : "Your own code is kept.";
    showKept(other && { text, show: () => this.#pick(other) });

    if (this.#converses) this.#conversation.show(this.#writing?.text, (it) => this.#revisit(it));
    else hideConversation();
    const follows = this.#converses && (this.#conversation.current ?? this.#writing);
    request.placeholder = follows ? "Follow it up, or ask something new" : this.#sample.placeholder;
    for (const id of ["copy", "run"]) byId<HTMLButtonElement>(id).disabled = !this.#code.trim();
    if (this.language === "sql") markResult(this.#code);
    this.showCatalog();
  }

  #showEditor(): void {
    const code = this.#code;
    showEditor(this.language, code, async () => {
      const source = await this.card.ready();
      const file = this.language === "python" ? place.value.split("::")[0] : undefined;
      return (await getEngine()).check(source, code, { file: file || undefined });
    });
  }
}
