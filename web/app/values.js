// The values of all moves in the position on the board, as they deepen.

import { valuesOf } from "draw/board.js";
import { html } from "draw/dom.js";
import { describeValue, kindText } from "draw/marks.js";
import { LatestTask } from "./tasks.js";

/** How many positions' values are remembered. */
const MOST_POSITIONS = 2000;

export class Values {
  /**
   * The latest analysis of each position, the oldest first.
   * @type {Map<string, Analysis>}
   */
  #found = new Map();
  /** The network that those values came from. */
  #network = "";

  /**
   * @param {import("./state.js").State} state
   * @param {import("./engine.js").Engine} engine
   * @param {object} limits The fields of a request that limit its search.
   */
  constructor(state, engine, limits) {
    this.state = state;
    this.engine = engine;
    this.limits = limits;
    this.task = new LatestTask(engine);
  }

  get current() {
    return this.#found.get(this.state.node.position);
  }

  /**
   * Starts or stops the search. It never runs while the page is hidden.
   * @param {boolean} isWanted
   */
  follow(isWanted) {
    if (this.#network !== this.engine.network) this.#found.clear();
    this.#network = this.engine.network;
    const { position, info } = this.state.node;
    const isDue = isWanted && !document.hidden && info.legal.length > 0 && !this.current?.exact;
    this.task.follow(isDue && [position], async (signal) => {
      const keep = (/** @type {Analysis} */ found) => this.#keep(position, found);
      const fields = { position, moves: "all", lines: true, book: true, ...this.limits };
      keep(await this.engine.ask("analyze", fields, signal, keep));
    });
  }

  /**
   * @param {string} position
   * @param {Analysis} found
   */
  #keep(position, found) {
    // On a second visit, the old values stay until the search has got as far again.
    const isShallower = found.depth < (this.#found.get(position)?.depth ?? 0);
    if (isShallower && !found.exact) return;
    this.#found.set(position, found);
    const [oldest] = this.#found.keys();
    if (this.#found.size > MOST_POSITIONS) this.#found.delete(oldest);
    this.state.refreshSoon();
  }

  /** The values for the board, or the line of the move that is pointed at. */
  view() {
    const { moves = [], exact = false } = this.current ?? {};
    const line = moves.find((it) => it.move === this.state.pointed)?.pv;
    return { values: valuesOf(moves, exact), line };
  }
}

/**
 * A value for a row of a list, in the colours that it has on the board.
 * @param {Parameters<typeof describeValue>[0]} scored
 * @param {boolean} exact
 */
export function scoreBadge(scored, exact) {
  const { text, kind } = describeValue(scored, exact);
  return html("span", { class: `score ${kind}`, title: kindText(kind) }, text);
}
