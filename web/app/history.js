// What Undo and Redo do in this browser tab. It survives a reload.

import { recall, retain } from "./session.js";

const KEY = "history";
/** How many steps can be undone, in all games together. */
const MOST_STEPS = 300;

/** @typedef {"undo" | "redo"} Direction */

export class EditHistory {
  /**
   * The edits for each direction, each with its game's name. The next one is last.
   * @type {Record<Direction, { name: string, edit: Edit }[]>}
   */
  #steps = recall(KEY) ?? { undo: [], redo: [] };

  /**
   * @param {Direction} direction
   * @param {string} name
   */
  has(direction, name) {
    return this.#steps[direction].some((step) => step.name === name);
  }

  /**
   * Removes a game's next step, and returns its edit.
   * @param {Direction} direction
   * @param {string} name
   */
  take(direction, name) {
    const steps = this.#steps[direction];
    const at = steps.findLastIndex((step) => step.name === name);
    const edit = at < 0 ? undefined : steps.splice(at, 1)[0].edit;
    this.#store();
    return edit;
  }

  /**
   * @param {Direction} direction
   * @param {string} name
   * @param {Edit} edit
   */
  put(direction, name, edit) {
    this.#steps[direction] = [...this.#steps[direction], { name, edit }].slice(-MOST_STEPS);
    this.#store();
  }

  /**
   * Notes how to undo a new edit. The keystrokes of one comment make one step.
   * @param {string} name
   * @param {Edit} undo
   */
  record(name, undo) {
    this.#steps.redo = this.#steps.redo.filter((step) => step.name !== name);
    const last = this.#steps.undo.at(-1);
    if (last?.name === name && last.edit.do === "comment" && undo.do === "comment") {
      const goesOn = `${last.edit.line}` === `${undo.line}` && last.edit.was === undo.text;
      const isErased = undo.was === "";
      if (goesOn && !isErased) {
        last.edit.was = undo.was;
        this.#store();
        return;
      }
    }
    this.put("undo", name, undo);
  }

  #store() {
    retain(KEY, this.#steps);
  }
}
