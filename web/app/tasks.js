// Work that goes on in the background, and the notices that say when it fails.

import { byId, html } from "draw/dom.js";
import { t } from "draw/language.js";
import { engineText } from "draw/translate.js";
import { Unanswered } from "./engine.js";

/** How long a notice stays, in milliseconds. */
const NOTICE = 7000;

/** The computer takes at least this many milliseconds over a move, so that each can be seen. */
export const MOVE_PAUSE = 450;

/** A failure whose message is in the page's language already. Any other is the engine's. */
export class PageError extends Error {}

/** @param {Error} cause */
export const causeText = (cause) =>
  cause instanceof PageError ? cause.message : engineText(cause.message);

let noticeTimer = 0;

export function dismissNotice() {
  byId("toast").replaceChildren();
}

/**
 * Shows a notice for a few seconds.
 * @param {string} text
 * @param {() => Promise<unknown>} [undo] What its Undo button does, if it is to have one.
 */
export function notify(text, undo) {
  const toast = byId("toast");
  toast.replaceChildren(text);
  if (undo) {
    const click = () => {
      dismissNotice();
      attempt(undo);
    };
    toast.append(html("button", { click }, t("undo")));
  }
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(dismissNotice, NOTICE);
}

/**
 * Starts `work`, and shows a notice if it fails. A request that got no answer needs none: either
 * it was given up, or the page already says that the engine has gone.
 * @param {() => Promise<unknown>} work
 * @returns {Promise<unknown>} It resolves when the work has ended, however that went.
 */
export function attempt(work) {
  return work().catch((cause) => {
    if (!(cause instanceof Unanswered)) notify(causeText(cause));
  });
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  if (signal.aborted) throw new Unanswered();
}

/**
 * Runs one task at a time, for the latest inputs. It starts again when the engine is back, or has
 * changed its network.
 */
export class LatestTask {
  /** @type {unknown[]} */
  #inputs = [];
  #controller = new AbortController();

  /** @param {import("./engine.js").Engine} engine */
  constructor(engine) {
    this.engine = engine;
  }

  /**
   * Stops the task under way and starts `work`, unless the inputs are the same as last time.
   * @param {unknown[] | false} inputs False if no task is wanted.
   * @param {(signal: AbortSignal) => Promise<unknown>} work
   */
  follow(inputs, work) {
    const wanted = this.engine.isOnline && inputs ? [...inputs, this.engine.network] : [];
    const last = this.#inputs;
    if (wanted.length === last.length && wanted.every((it, at) => it === last[at])) return;
    this.#inputs = wanted;
    this.#controller.abort();
    this.#controller = new AbortController();
    if (wanted.length > 0) attempt(() => work(this.#controller.signal));
  }
}
