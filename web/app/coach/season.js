// One player's games, and their reviews. It asks for those that the engine has not kept yet.

import { Unanswered } from "../engine.js";
import { openRecord } from "../importer.js";
import { prefer, preferences } from "../preferences.js";
import { causeText, LatestTask } from "../tasks.js";

/** Files of more bytes than this become the archive, which can hold any number of games. */
const LARGE_FILES = 200_000;
/** The season is summed up again after this many new reviews. */
const REVIEWS_AT_ONCE = 3;

export class Season {
  /** Whose games are wanted, and from where. */
  choice = preferences().season;
  /**
   * The games of the file that the user has chosen.
   * @type {GameRecord[] | null}
   */
  file = null;
  /**
   * What the engine has found for the choice.
   * @type {Answers["season"] | null}
   */
  found = null;
  /** Why it has found nothing, or empty. */
  fault = "";
  /** The pages that show it now. */
  #viewers = new Set();
  /** Whether the user has seen the charts of this choice, which start the reviews. */
  #wantsReviews = false;

  /**
   * @param {import("../state.js").State} state
   * @param {import("../engine.js").Engine} engine
   * @param {import("../importer.js").Importer} importer
   * @param {import("./due.js").Due} due
   */
  constructor(state, engine, importer, due) {
    this.state = state;
    this.engine = engine;
    this.importer = importer;
    this.due = due;
    this.task = new LatestTask(engine);
    if (!this.has(this.choice.source)) this.choice = { source: "saved", player: "", years: "" };
  }

  /** @param {string} source */
  has(source) {
    if (source === "file") return this.file !== null;
    return source !== "archive" || this.state.about.archive;
  }

  /** Whether a player must be named first. Elsewhere it is by default the one with the most games. */
  get needsPlayer() {
    return this.choice.source === "archive" && !this.choice.player;
  }

  /** @param {Season["choice"]} choice */
  choose(choice) {
    this.choice = choice;
    this.found = null;
    this.fault = "";
    prefer({ season: choice });
    this.state.refresh();
  }

  /** @param {File[]} files */
  async takeFiles(files) {
    const isLarge = files.reduce((bytes, file) => bytes + file.size, 0) > LARGE_FILES;
    if (isLarge) await this.importer.loadArchive(files);
    else this.file = (await this.importer.gamesIn(files)).games;
    this.choose({ source: isLarge ? "archive" : "file", player: "", years: "" });
  }

  /**
   * @param {"charts" | "repertoire"} page
   * @param {boolean} isOpen
   */
  follow(page, isOpen) {
    if (isOpen) this.#viewers.add(page);
    else this.#viewers.delete(page);
    if (page === "charts" && isOpen) this.#wantsReviews = true;
    // The reviews go on while the user looks at one of the games, but not while they play or train.
    const isInBackground = this.#wantsReviews && this.state.tab === "review";
    const isWanted = (this.#viewers.size > 0 || isInBackground) && !this.needsPlayer;
    const saves = this.choice.source === "saved" && this.#viewers.size > 0 && this.state.changes;
    const inputs = [this.choice, this.due.changes, this.#wantsReviews, saves];
    this.task.follow(isWanted && inputs, (signal) => this.#run(signal));
  }

  /** @param {AbortSignal} signal */
  async #run(signal) {
    const { source } = this.choice;
    const filter = {
      player: this.choice.player || undefined,
      years: this.choice.years || undefined,
    };
    try {
      let games = source === "file" ? this.file : null;
      if (source === "archive") ({ games } = await this.engine.ask("games_of", filter, signal));
      for (;;) {
        const found = await this.engine.ask("season", { ...filter, games }, signal);
        this.found = found;
        this.fault = "";
        this.state.refresh();
        if (found.waiting.length === 0 || !this.#wantsReviews) return;
        for (const index of found.waiting.slice(0, REVIEWS_AT_ONCE)) {
          const { game } = found.records[index - 1];
          const { fault } = await this.engine.ask("review", { game, keep: true }, signal);
          if (fault) throw new Error(fault);
        }
      }
    } catch (cause) {
      if (!(cause instanceof Error) || cause instanceof Unanswered) throw cause;
      this.fault = causeText(cause);
      this.state.refresh();
    }
  }

  /**
   * Shows one of the games just before a move.
   * @param {number} index The game's number in the season.
   * @param {number | null} ply The move, or null for the start.
   * @param {string} tab
   */
  async open(index, ply, tab) {
    if (!this.found) return;
    const { name, game } = this.found.records[index - 1];
    const before = (ply ?? 1) - 1;
    if (name) await this.state.open({ name }, { tab, line: game.moves.slice(0, before) });
    else await openRecord(this.state, this.engine, game, before, tab);
  }
}
