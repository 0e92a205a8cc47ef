// How much of the coach's training is due. Every browser tab learns when that changes.

import { LatestTask } from "../tasks.js";

/** A timer waits at most this many milliseconds, as a much longer one would fire at once. */
const LONGEST_WAIT = 3_600_000;

export class Due {
  /** @type {DueCounts | null} */
  counts = null;
  /** How often the coach's progress has changed, here or in another browser tab. */
  changes = 0;
  /** How often something has fallen due while the page was open. */
  #alarms = 0;
  #timer = 0;
  #otherTabs = new BroadcastChannel("coach");

  /**
   * @param {import("../state.js").State} state
   * @param {import("../engine.js").Engine} engine
   */
  constructor(state, engine) {
    this.state = state;
    this.engine = engine;
    this.counting = new LatestTask(engine);
    this.#otherTabs.onmessage = () => {
      this.changes++;
      state.refresh();
    };
  }

  get total() {
    return this.counts ? this.counts.due_moves + this.counts.due_puzzles : 0;
  }

  /** Is called after each change to the coach's progress. */
  announce() {
    this.changes++;
    this.#otherTabs.postMessage("changed");
    this.state.refresh();
  }

  update() {
    this.counting.follow([this.changes, this.#alarms], async (signal) => {
      const counts = await this.engine.ask("due", { at: Date.now() }, signal);
      this.counts = counts;
      clearTimeout(this.#timer);
      if (counts.next_due !== null) {
        const wait = Math.min(LONGEST_WAIT, counts.next_due - Date.now());
        this.#timer = setTimeout(() => this.#ring(), wait);
      }
      this.state.refresh();
    });
  }

  #ring() {
    this.#alarms++;
    this.state.refresh();
  }
}
