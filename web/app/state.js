// What the page shows: one game, one position in it and one tab. Every change ends in `refresh`.

import { t } from "draw/language.js";
import { engineText } from "draw/translate.js";
import { Unanswered } from "./engine.js";
import { Game, newTarget } from "./game.js";
import { EditHistory } from "./history.js";
import { attempt, notify } from "./tasks.js";

/** @typedef {import("./game.js").Node} Node */

/**
 * What a tab adds to the board. Its `result` replaces Black's margin at the end of a game.
 * @typedef {Partial<import("draw/board.js").View> & { result?: number | null }} Additions
 */

/**
 * One of the page's tabs.
 * @typedef {object} Tab
 * @property {(isOpen: boolean) => void} update Draws its panel, and starts or stops its work.
 * @property {() => Additions} [view]
 * @property {(square: string) => string} [refusal] Why a square cannot be chosen, or empty if it
 *   can. By default the rules decide.
 * @property {(square: string) => unknown} choose What a click on a square does.
 * @property {() => "nothing" | "moves" | "moves and tools"} notation What is shown below it.
 * @property {Record<string, () => unknown>} [keys] What keys do while it is open.
 */

/**
 * One of the coach's pages.
 * @typedef {Tab & { receive: (files: File[]) => Promise<unknown> }} CoachPage
 */

export class State {
  tab = "play";
  /** The move under the pointer or the keyboard's cursor. */
  pointed = "";
  /**
   * The position that is being set up, if one is.
   * @type {SetUpPosition | null}
   */
  setup = null;
  /** How often the saved games have changed, here or in another browser tab. */
  changes = 0;
  history = new EditHistory();
  /** @type {(() => void)[]} */
  listeners = [];
  #otherTabs = new BroadcastChannel("saved games");
  #frame = 0;
  /** Counts the calls of `open`, so that only the latest takes effect. */
  #openings = 0;
  /**
   * Resolves once the edits under way have been answered. An action that builds on their results
   * waits for this, because a busy engine may answer after the user's next click.
   * @type {Promise<unknown>}
   */
  editsAnswered = Promise.resolve();

  /**
   * @param {import("./outbox.js").Outbox} outbox
   * @param {About} about
   * @param {Game} game
   */
  constructor(outbox, about, game) {
    this.outbox = outbox;
    this.about = about;
    this.game = game;
    /** The position on the board. */
    this.node = game.root;
    this.#otherTabs.onmessage = ({ data: name }) => {
      this.changes++;
      if (name === this.game.name) attempt(() => this.reload());
      this.refresh();
    };
  }

  /** Whether the board shows a position that is being set up, in place of the game. */
  get isSettingUp() {
    return this.tab === "analyse" && this.setup !== null;
  }

  refresh() {
    for (const listener of this.listeners) listener();
  }

  /** Refreshes at the next frame. This suits the steps of a search, which come faster than that. */
  refreshSoon() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.refresh());
  }

  /** @param {string} move */
  point(move) {
    if (this.pointed === move) return;
    this.pointed = move;
    this.refresh();
  }

  /** @param {string} tab */
  openTab(tab) {
    const { lesson } = this.game;
    if (lesson && tab !== "learn") {
      attempt(() => this.#leaveLessons(lesson.before, tab));
      return;
    }
    this.tab = tab;
    // Play shows the game as it stands, whatever has been tried in the other tabs.
    this.go(tab === "play" && this.game.play ? this.game.end : this.node);
  }

  /**
   * Returns to the game that the lessons have replaced, or to an empty board if that has gone.
   * @param {BeforeLessons} before
   * @param {string} tab
   */
  async #leaveLessons({ target, line, setup }, tab) {
    await this.open(target, { tab, line }).catch(() => this.open(newTarget(), { tab }));
    if (this.game.lesson) return;
    this.setup = setup;
    this.openTab(this.tab);
  }

  /** @param {Node | null | undefined} node */
  go(node) {
    if (!node) return;
    this.node = this.game.root.follow(node.moves()).afterPass();
    this.pointed = "";
    this.refresh();
  }

  /**
   * Shows another game.
   * @param {Target} target
   * @param {object} how
   * @param {string} [how.tab] By default it is the one that suits the game.
   * @param {string[]} [how.line] The moves to put on the board. By default it is the main line.
   * @param {Edit[]} [how.edits] Edits to make first.
   */
  async open(target, { tab, line, edits = [] } = {}) {
    if (!this.outbox.engine.isOnline) throw new Unanswered();
    const opening = ++this.#openings;
    const view = await this.outbox.send(target, edits, line);
    if (edits.length > 0) this.announce(view.name);
    const refusal = view.outcomes.find((outcome) => outcome.error);
    if (refusal) throw new Error(refusal.error);
    if (opening !== this.#openings) return;
    this.game = new Game(view, target);
    this.tab = tab ?? this.game.usualTab;
    this.setup = null;
    this.go(line ? this.game.root.follow(line) : this.game.end);
  }

  /**
   * Tells this browser tab and the others that a saved game has changed.
   * @param {string} name
   */
  announce(name) {
    this.changes++;
    this.#otherTabs.postMessage(name);
  }

  /**
   * Makes edits that Undo does not cover, and shows the result.
   * @param {Edit[]} edits
   * @param {object} how
   * @param {Target} [how.target] By default it is the game on the board.
   * @param {string[]} [how.line] The moves to put on the board then. They are not added to the game.
   */
  async send(edits, { target = this.game.target, line } = {}) {
    const from = this.node.moves();
    const isOnTrial = target.name === this.game.name && this.node.info.trial;
    const trial = isOnTrial ? this.node.end().moves() : undefined;
    const isSaving = edits.length > 0 || this.outbox.editsOf(target.name).length > 0;
    const view = await this.outbox.send(target, edits, line ?? trial);
    if (isSaving && !view.fault) this.announce(view.name);
    if (view.name === this.game.name) {
      const hasStayed = `${this.node.moves()}` === `${from}`;
      this.#show(new Game(view, target), hasStayed ? line : undefined);
    }
    this.refresh();
    return view.outcomes;
  }

  /**
   * Replaces the game by a newer description of it.
   * @param {Game} game
   * @param {string[]} [line] Where the board goes. By default it stays, or follows the play.
   */
  #show(game, line) {
    const followsPlay = this.tab === "play" && this.node === this.game.end;
    const before = this.node;
    this.game = game;
    this.node = followsPlay && !line ? game.end : game.root.follow(line ?? before.moves());
    this.node = this.node.afterPass();
    if (this.node.position !== before.position) this.pointed = "";
  }

  /** Fetches the game again, and sends any edits of it that are still unsaved. */
  reload() {
    return this.send([]);
  }

  /**
   * Makes an edit that Undo can take back.
   * @param {Edit} edit
   * @param {string[]} [line] The moves to put on the board then.
   */
  edit(edit, line) {
    const answered = this.#editWithUndo(edit, line);
    this.editsAnswered = Promise.allSettled([this.editsAnswered, answered]).then(() => null);
    return answered;
  }

  /**
   * @param {Edit} edit
   * @param {string[]} [line]
   */
  async #editWithUndo(edit, line) {
    const { name } = this.game;
    const [{ undo, error }] = await this.send([edit], { line });
    if (error) notify(t("not-done", { cause: engineText(error) }));
    if (undo) this.history.record(name, undo);
    this.refresh();
  }

  /** @param {import("./history.js").Direction} direction */
  async undoOrRedo(direction) {
    await this.editsAnswered;
    const { name } = this.game;
    if (!this.outbox.engine.isOnline) return;
    const edit = this.history.take(direction, name);
    if (!edit) return;
    const [{ undo, error }] = await this.send([edit]);
    if (error) notify(t("not-done", { cause: engineText(error) }));
    if (undo) this.history.put(direction === "undo" ? "redo" : "undo", name, undo);
    const hasPlace = "line" in edit && name === this.game.name;
    this.go(hasPlace ? this.game.root.follow(edit.line) : this.node);
  }

  /**
   * The line after a move from the position on the board, or null if it cannot be played now.
   * @param {string} move
   */
  lineAfter(move) {
    const canPlay = this.outbox.engine.isOnline && this.node.info.legal.includes(move);
    return canPlay ? [...this.node.moves(), move] : null;
  }

  /**
   * Plays a move in analysis, and adds it to the game's tree.
   * @param {string} move
   */
  async addMove(move) {
    const line = this.lineAfter(move);
    const known = this.node.children.find((child) => child.move === move && !child.info.trial);
    if (known) this.go(known);
    else if (line) await this.edit({ do: "add", line }, line);
  }

  /**
   * Plays a move on the board only, and leaves the game as it is.
   * @param {string} move
   */
  async tryMove(move) {
    const line = this.lineAfter(move);
    if (line) await this.send([], { line });
  }

  /**
   * A node's comment, with what has been typed but not saved yet.
   * @param {Node} node
   */
  commentOn(node) {
    let { comment } = node.info;
    for (const edit of this.outbox.editsOf(this.game.name)) {
      if (edit.do === "comment" && `${edit.line}` === `${node.moves()}`) comment = edit.text;
    }
    return comment;
  }
}
