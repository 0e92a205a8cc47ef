// Reviews the main line of the game on the board, and saves the review with the game.

import { LatestTask } from "./tasks.js";

export class Reviewer {
  /** The `mainLineKey` of the game whose review has been asked for. */
  #wanted = "";
  /**
   * The review under way. It has a place for each move, which is empty until that is judged.
   * @type {(Judgement | undefined)[]}
   */
  #draft = [];

  /**
   * @param {import("./state.js").State} state
   * @param {import("./engine.js").Engine} engine
   */
  constructor(state, engine) {
    this.state = state;
    this.engine = engine;
    this.task = new LatestTask(engine);
  }

  /** The judgements of the main line so far, by ply. */
  get judgements() {
    const { judgements, mainLineKey } = this.state.game;
    return judgements ?? (this.#wanted === mainLineKey ? this.#draft : []);
  }

  /** Has the game reviewed, unless it has been. That goes on until the main line changes. */
  request() {
    const { game } = this.state;
    if (this.#wanted === game.mainLineKey) return;
    this.#wanted = game.mainLineKey;
    this.#draft = Array.from({ length: game.end.ply });
  }

  update() {
    const { game } = this.state;
    const isDue = this.#wanted === game.mainLineKey && !game.review && game.end.ply > 0;
    this.task.follow(isDue && [game.mainLineKey], (signal) => this.#run(signal));
  }

  /** @param {AbortSignal} signal */
  async #run(signal) {
    const { game } = this.state;
    // The event and the tags say whether the first moves were drawn for the players.
    const { start, moves, event, tags } = game.record;
    const fields = { game: { start, moves, event, tags }, annotated: true, keep: true };
    const review = await this.engine.ask("review", fields, signal, (judged) => {
      this.#draft = this.#draft.with(judged.ply - 1, judged);
      this.state.refresh();
    });
    await this.state.send([{ do: "review", line: game.end.moves(), review }]);
  }
}
