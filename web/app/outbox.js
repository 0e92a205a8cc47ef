// Sends edits to the engine, and keeps each in the browser's storage until it has been saved.
//
// Every edit has a serial number, and the engine skips one that it has seen. So any edit can be
// sent again, also by another tab after this one has closed.

import { Unanswered } from "./engine.js";

/** Each page's edits are stored under this prefix and its own random name. */
const EDITS = "edits ";
/** Release 0.2.0 stored whole unsaved games under this prefix. */
const DRAFT = "draft ";

/**
 * @typedef {object} Entry
 * @property {Target} target
 * @property {Edit & { serial: number, at: number }} edit
 */

export class Outbox {
  #source = crypto.randomUUID();
  #serial = 0;
  /** @type {Entry[]} */
  #entries = [];
  /** Why the latest edits could not be saved, or empty. */
  fault = "";

  /** @param {import("./engine.js").Engine} engine */
  constructor(engine) {
    this.engine = engine;
  }

  get isEmpty() {
    return this.#entries.length === 0;
  }

  /** The games that have unsaved edits. */
  targets() {
    return [...new Map(this.#entries.map(({ target }) => [target.name, target])).values()];
  }

  /**
   * The unsaved edits of a game, the oldest first.
   * @param {string} name
   */
  editsOf(name) {
    return this.#entries.filter(({ target }) => target.name === name).map(({ edit }) => edit);
  }

  /**
   * Adds `edits`, and sends them after the game's other unsaved ones.
   * @param {Target} target
   * @param {Edit[]} edits
   * @param {string[]} [line] Moves to show without adding them.
   * @returns {Promise<GameView>} The game, with the outcomes of only these edits.
   */
  async send(target, edits, line) {
    const earlier = this.editsOf(target.name).length;
    for (const edit of edits) {
      this.#entries.push({ target, edit: { ...edit, serial: ++this.#serial, at: Date.now() } });
    }
    const sent = this.editsOf(target.name);
    if (edits.length > 0) this.#store();
    const request = { ...target, source: this.#source, edits: sent, line };
    const view = await this.engine.ask("edit", request).catch((cause) => {
      if (sent.length > 0 && !(cause instanceof Unanswered)) this.fault = cause.message;
      throw cause;
    });
    if (view.fault) {
      this.fault = view.fault;
    } else if (sent.length > 0) {
      this.#entries = this.#entries.filter(({ edit }) => !sent.includes(edit));
      if (this.isEmpty) this.fault = "";
      this.#store();
    }
    return { ...view, outcomes: view.outcomes.slice(earlier) };
  }

  #store() {
    const key = EDITS + this.#source;
    try {
      if (this.isEmpty) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify(this.#entries));
    } catch {
      // The browser's storage is full. The edits are still in memory, and are sent from there.
    }
  }

  /** @param {() => void} listener Is called when another page stores an edit that stops clocks. */
  onOthersPause(listener) {
    addEventListener("storage", ({ key, newValue }) => {
      /** @type {Entry[]} */
      const entries = key?.startsWith(EDITS) && newValue ? JSON.parse(newValue) : [];
      if (entries.some(({ edit }) => edit.do === "pause")) listener();
    });
  }

  /**
   * Saves the edits that other pages have left in the browser's storage.
   * @returns {Promise<string[]>} The reasons why some could not be saved.
   */
  async rescue() {
    const faults = [];
    for (const [key, text] of Object.entries(localStorage)) {
      const isOthers = key.startsWith(EDITS) && key !== EDITS + this.#source;
      if (!isOthers && !key.startsWith(DRAFT)) continue;
      try {
        if (isOthers) await this.#resend(key.slice(EDITS.length), JSON.parse(text));
        else await this.engine.ask("save", JSON.parse(text));
        // A page that is still open may have added more in the meantime.
        if (localStorage.getItem(key) === text) localStorage.removeItem(key);
      } catch (cause) {
        if (cause instanceof Unanswered || !(cause instanceof Error)) throw cause;
        faults.push(cause.message);
      }
    }
    return faults;
  }

  /**
   * @param {string} source
   * @param {Entry[]} entries
   */
  async #resend(source, entries) {
    for (const { target, edit } of entries) {
      const { fault } = await this.engine.ask("edit", { ...target, source, edits: [edit] });
      if (fault) throw new Error(fault);
    }
  }
}
