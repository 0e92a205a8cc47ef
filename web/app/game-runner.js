// Runs a live game while this browser tab holds its lock: the clocks, and the computer's moves.

import { Unanswered } from "./engine.js";
import { GameLock } from "./game-lock.js";
import { recall, retain } from "./session.js";
import { attempt, causeText, LatestTask, MOVE_PAUSE, notify, pause } from "./tasks.js";

/** The name of the game that this browser tab last ran is retained under this key. */
const RUNNING_KEY = "running";
/** With fewer seconds than this on its clock, the computer makes no pause. */
const HURRY = 30;
/** The engine imitates a player for this many moves, so the archive is not needed after them. */
const IMITATED_MOVES = 24;

export class GameRunner {
  /** @type {GameLock | null} */
  #lock = null;
  /**
   * The live game that the lock is for, as it was last seen.
   * @type {import("./game.js").Game | null}
   */
  #game = null;
  #isWanted = false;

  /**
   * @param {import("./state.js").State} state
   * @param {import("./engine.js").Engine} engine
   */
  constructor(state, engine) {
    this.state = state;
    this.engine = engine;
    this.reply = new LatestTask(engine);
    this.restart = new LatestTask(engine);
    this.flag = new LatestTask(engine);
    addEventListener("pagehide", () => this.#stop());
    // A closing tab's last edit may reach the storage only after the browser has freed its lock.
    state.outbox.onOthersPause(() => this.#catchUp());
  }

  /** Which browser tab runs the game on the board. */
  get holder() {
    return this.#lock?.holder ?? "nowhere";
  }

  /**
   * Lets a timed game run as soon as it is opened. Otherwise it waits for the user.
   * @param {string} name
   */
  expect(name) {
    retain(RUNNING_KEY, name);
  }

  /** Runs the game here, even if another browser tab is running it. */
  async take() {
    await this.#lock?.take();
  }

  /**
   * The seconds on a side's clock, or null if the game has no clocks.
   * @param {Color} color
   */
  timeLeft(color) {
    const { clocks, turn } = this.state.game.play ?? {};
    if (!clocks) return null;
    const since = turn === color && this.holder !== "nowhere" ? clocks.running_since : null;
    const used = since === null ? 0 : Math.max(0, Date.now() - since) / 1000;
    return Math.max(0, clocks[color] - used);
  }

  /** @param {boolean} isWanted Whether the user is in the place where games are played. */
  update(isWanted) {
    const { game } = this.state;
    const isLive = Boolean(game.play?.turn) && !game.isDiscarded;
    this.#followLock(isLive ? game : null, isWanted && this.engine.isOnline);
    const turn = this.holder === "here" ? game.play?.turn : null;
    const isComputers = turn ? !game.play?.humans[turn] : false;
    this.reply.follow(isComputers && [game.mainLineKey], (signal) => this.#answer(signal));
    const isPaused = Boolean(turn) && game.play?.clocks?.running_since === null;
    this.restart.follow(isPaused && [game.name], () => this.state.send([{ do: "run" }]));
    this.checkFlag();
  }

  /** Has the engine end the game if the mover's time is up. */
  checkFlag() {
    const { game } = this.state;
    const turn = game.play?.turn;
    const hasFallen = this.holder === "here" && turn ? this.timeLeft(turn) === 0 : false;
    this.flag.follow(hasFallen && [game], () => this.state.send([{ do: "check_flag" }]));
  }

  /**
   * @param {import("./game.js").Game | null} game
   * @param {boolean} isWanted
   */
  #followLock(game, isWanted) {
    const last = this.#game;
    if (game?.name === last?.name && isWanted === this.#isWanted) {
      this.#game = game;
      // Another tab's edit may mean that it has started to run the game.
      if (game !== last && this.holder === "nowhere") this.#lock?.watch();
      return;
    }
    this.#stop();
    this.#game = game;
    this.#isWanted = isWanted;
    this.#lock = game && new GameLock(game.name, this.#events(game.name));
    const runsAtOnce = !game?.play?.clocks || recall(RUNNING_KEY) === game.name;
    if (isWanted && runsAtOnce) this.#lock?.ask();
    else this.#lock?.watch();
  }

  /**
   * @param {string} name
   * @returns {import("./game-lock.js").LockEvents}
   */
  #events(name) {
    const { state } = this;
    return {
      gained: (isTakeover) => {
        this.expect(name);
        // A clock that no tab was running has been left on by a crash, and nobody is charged for it.
        const isLeftOn = !isTakeover && typeof state.game.play?.clocks?.running_since === "number";
        if (isLeftOn) attempt(() => state.send([{ do: "run" }]));
        else state.refresh();
      },
      lost: () => retain(RUNNING_KEY, null),
      freed: () => this.#catchUp(),
      changed: () => state.refresh(),
    };
  }

  /** Saves what a tab that has closed could not, and shows the game with it. */
  #catchUp() {
    const { state } = this;
    attempt(() => state.outbox.rescue().then(() => state.reload()));
  }

  /** Stops the clocks if they run here, and lets go of the lock. */
  #stop() {
    const game = this.#game;
    if (this.holder === "here" && game?.play?.clocks) {
      attempt(() => this.state.send([{ do: "pause" }], { target: game.target }));
    }
    this.#lock?.release();
  }

  /**
   * Plays the computer's move.
   * @param {AbortSignal} signal
   */
  async #answer(signal) {
    const { game } = this.state;
    const clock = this.timeLeft(game.end.side);
    const fields = {
      position: game.end.position,
      level: game.play?.level,
      human: game.play?.human,
      clock,
      increment: game.play?.clocks?.increment,
    };
    const isHurried = clock !== null && clock < HURRY;
    const waited = pause(isHurried ? 0 : MOVE_PAUSE, signal);
    const [{ move }] = await Promise.all([this.#chooseMove(fields, signal), waited]);
    if (move) await this.state.send([{ do: "play", line: [...game.end.moves(), move] }]);
  }

  /**
   * In the opening, the computer may imitate a player of the archive. If the archive no longer has
   * that player, the game goes on without.
   * @param {object} fields
   * @param {AbortSignal} signal
   */
  async #chooseMove(fields, signal) {
    const { game, about } = this.state;
    const player = game.play?.opens_like;
    if (player && about.archive && game.end.number < IMITATED_MOVES) {
      try {
        return await this.engine.ask("move", { ...fields, opens_like: player }, signal);
      } catch (cause) {
        if (!(cause instanceof Error) || cause instanceof Unanswered) throw cause;
        notify(causeText(cause));
      }
    }
    return this.engine.ask("move", fields, signal);
  }
}
