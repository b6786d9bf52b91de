// The requests that the next one may follow up, listed above the request's box.

import type { Answer, Candidate, Source, Turn } from "namebound";
import { byId, h } from "./dom.ts";

/** Code that the visitor typed, pasted or edited. */
export interface OwnCode {
  code: string;
}

export interface Exchange {
  request: string;
  /** Whose entities the answer names. It may have been closed since. */
  source: Source;
  answer: Answer;
  /** What the visitor last made of the answer. */
  chosen: Candidate | OwnCode;
}

const list = byId("conversation");

export class Conversation {
  #exchanges: Exchange[] = [];
  /** The one in view. The next request follows it, and takes the place of any later ones. */
  current?: Exchange;

  get history(): Turn[] {
    return this.#earlier.map(({ request, chosen }) => ({ request, code: chosen.code }));
  }

  get #earlier(): Exchange[] {
    return this.current ? this.#exchanges.slice(0, this.#exchanges.indexOf(this.current) + 1) : [];
  }

  add(exchange: Exchange): void {
    this.#exchanges = [...this.#earlier, exchange];
    this.current = exchange;
  }

  clear(): void {
    this.#exchanges = [];
    this.current = undefined;
  }

  /** `waiting` is a request that has no answer yet. */
  show(waiting: string | undefined, revisit: (exchange: Exchange) => void): void {
    const item = (exchange: Exchange): HTMLElement => {
      const isCurrent = waiting === undefined && exchange === this.current;
      const button = h(
        "button",
        { type: "button", "aria-current": `${isCurrent}` },
        h("span", { class: "said" }, exchange.request),
        h("code", {}, exchange.chosen.code),
      );
      button.onclick = (): void => {
        revisit(exchange);
        list.querySelector<HTMLElement>("[aria-current=true]")?.focus();
      };
      return h("li", {}, button);
    };
    const items = (waiting === undefined ? this.#exchanges : this.#earlier).map(item);
    if (waiting !== undefined) items.push(h("li", {}, h("span", { class: "said" }, waiting)));
    list.replaceChildren(...items);
    list.scrollTop = list.scrollHeight;
    byId("restart").hidden = !items.length;
  }
}

export function hideConversation(): void {
  list.replaceChildren();
  byId("restart").hidden = true;
}
