// The drill in which an endgame is to be won against perfect defence.
//
// All that it says follows from the moves on the board, so it stays true when the user steps back.

import { sentences, t } from "draw/language.js";
import { lineText, title } from "draw/words.js";
import { newTarget } from "../game.js";
import { recall, retain } from "../session.js";
import { LatestTask, MOVE_PAUSE, pause } from "../tasks.js";

/** @typedef {import("../game.js").Node} Node */

/** The game's name and its position after the drill's latest move are retained under this key. */
const REACHED_KEY = "endgame reached";

/**
 * One of the user's moves, beside the best one.
 * @typedef {object} Attempt
 * @property {Node} from
 * @property {ScoredMove} played
 * @property {ScoredMove} best
 */

/**
 * Finds an endgame and shows it. It is saved only once a move has been played in it.
 * @param {import("../state.js").State} state
 * @param {import("../engine.js").Engine} engine
 * @param {number} empties
 * @param {AbortSignal} signal
 */
export async function setEndgame(state, engine, empties, signal) {
  const { position, score } = await engine.ask("endgame", { empties }, signal);
  const color = position.endsWith("X") ? "black" : "white";
  const names = { black: "Outflank", white: "Outflank", [color]: "You" };
  const record = { ...names, start: position, event: `Endgame of ${empties} empties` };
  await state.open(newTarget(record, { endgame: { color, promised: score } }), { tab: "practise" });
}

/** @param {Attempt} attempt */
const isSlip = ({ played, best }) => played.score < best.score;

/** @param {Attempt} attempt */
const losesWin = ({ played, best }) => best.score > 0 && played.score <= 0;

/** @param {Attempt} attempt */
function judgement(attempt) {
  const { played, best } = attempt;
  const { move } = played;
  if (!isSlip(attempt)) return t("move-perfect", { move });
  if (losesWin(attempt)) return t("move-loses-win", { move });
  return t("move-gives-up", { move, count: best.score - played.score });
}

/** @implements {Drill} */
export class EndgameDrill {
  /**
   * The values of all moves, best first, in each position in which the user has been to move.
   * @type {Map<string, ScoredMove[]>}
   */
  #solved = new Map();
  /** @type {{ name: string, position: string } | null} */
  #reached = recall(REACHED_KEY);
  /**
   * The slip that the user has asked to see on the board.
   * @type {Attempt | null}
   */
  #revealed = null;

  /**
   * @param {import("../state.js").State} state
   * @param {import("../engine.js").Engine} engine
   * @param {NonNullable<ClientState["endgame"]>} endgame
   * @param {(empties: number) => void} another Sets another endgame.
   */
  constructor(state, engine, { color, promised }, another) {
    this.state = state;
    this.engine = engine;
    this.name = state.game.name;
    this.color = color;
    this.promised = promised;
    this.another = another;
    this.solving = new LatestTask(engine);
    this.defence = new LatestTask(engine);
  }

  isCurrent() {
    return this.state.game.name === this.name;
  }

  /** @param {Node} node */
  #isUsersTurn(node) {
    return node.side === this.color && node.info.legal.length > 0;
  }

  /**
   * Whether the drill has got to this position, and the user has not stepped back to it.
   * @param {Node} node
   */
  #isLatest(node) {
    const { name, position } = this.#reached ?? {};
    return node.children.length === 0 || (name === this.name && position === node.position);
  }

  /**
   * The user's moves that lead to the board, as far as they have been solved.
   * @returns {Attempt[]}
   */
  #attempts() {
    return this.state.node.path().flatMap(({ parent: from, move }) => {
      const moves = from && move !== "pass" ? this.#solved.get(from.position) : undefined;
      const played = moves?.find((it) => it.move === move);
      return from && moves && played ? [{ from, played, best: moves[0] }] : [];
    });
  }

  /** Once the endgame is over, this is the move that lost the win, or else the first slip. */
  #culprit() {
    if (this.state.node.info.result === null) return undefined;
    return this.#attempts().find(losesWin) ?? this.#attempts().find(isSlip);
  }

  /** The slip whose position is on the board, if the user has asked to see it. */
  #shownSlip() {
    return this.#revealed?.from.position === this.state.node.position ? this.#revealed : null;
  }

  task() {
    const { result } = this.state.node.info;
    const { promised } = this;
    if (result !== null) {
      const own = this.color === "black" ? result : -result;
      if (own >= promised) return t("endgame-perfect", { margin: own });
      if (own === 0) return t("endgame-drawn", { promised });
      return t(own > 0 ? "endgame-won" : "endgame-lost", { margin: Math.abs(own), promised });
    }
    const left = this.#attempts().at(-1)?.played.score ?? promised;
    const side = title(this.color);
    if (left >= promised) return t("endgame-task", { side, margin: promised });
    if (left > 0) return t("endgame-still", { side, margin: left });
    return t(left === 0 ? "endgame-draw-left" : "endgame-loss-left", { margin: -left });
  }

  feedback() {
    const slip = this.#shownSlip() ?? this.#culprit();
    if (slip) {
      const { move, score, pv } = slip.best;
      const better = t("move-wins", { move, margin: score, line: lineText(pv, pv.length) });
      return { text: sentences(judgement(slip), better), isGood: false };
    }
    const last = this.#attempts().at(-1);
    // A perfect move is not praised while an earlier slip still spoils the result.
    const spoilt = this.#attempts().findLast(isSlip);
    const judged = spoilt ?? last;
    return { text: judged ? judgement(judged) : "", isGood: !spoilt };
  }

  buttons() {
    const { game, node } = this.state;
    /** @type {(from: Node, revealed?: Attempt) => () => void} */
    const goBack = (from, revealed) => () => {
      this.#revealed = revealed ?? null;
      this.state.go(from);
    };
    const culprit = this.#culprit();
    const firstSlip = this.#attempts().find(isSlip);
    const empties = game.root.info.board.split("-").length - 1;
    /** @type {DrillButton[]} */
    const buttons = [];
    if (culprit) {
      buttons.push({ label: t("retry-from-there"), click: goBack(culprit.from), isPrimary: true });
      buttons.push({ label: t("show-me"), click: goBack(culprit.from, culprit) });
    } else if (firstSlip) {
      buttons.push({ label: t("take-it-back"), click: goBack(firstSlip.from) });
    }
    if (node.parent) buttons.push({ label: t("start-again"), click: goBack(game.root) });
    buttons.push({ label: t("another"), click: () => this.another(empties) });
    return buttons;
  }

  whyNoMove() {
    const { node } = this.state;
    if (this.#isUsersTurn(node) || node.info.legal.length === 0) return "";
    return t(this.#isLatest(node) ? "illegal-not-your-turn" : "not-current");
  }

  view() {
    if (!this.#isUsersTurn(this.state.node)) return { legal: [] };
    const slip = this.#shownSlip();
    return slip ? { bad: slip.played.move, good: slip.best.move, line: slip.best.pv } : {};
  }

  /** @param {string} move */
  async #make(move) {
    const line = this.state.lineAfter(move);
    if (!line) return;
    /** @type {Edit[]} */
    const edits = [
      { do: "add", line },
      { do: "promote", line },
    ];
    await this.state.send(edits, { line });
    this.#reached = { name: this.name, position: this.state.node.position };
    retain(REACHED_KEY, this.#reached);
    this.state.refresh();
  }

  /** @param {string} square */
  async choose(square) {
    if (this.#isUsersTurn(this.state.node)) await this.#make(square);
  }

  /** @param {boolean} isOpen */
  follow(isOpen) {
    const { game, node } = this.state;
    const unsolved = [game.root, ...node.path()].find(
      (it) => this.#isUsersTurn(it) && !this.#solved.has(it.position),
    )?.position;
    this.solving.follow(isOpen && unsolved !== undefined && [unsolved], async (signal) => {
      const fields = { position: unsolved, solve: true, moves: "all", lines: true };
      const { moves = [] } = await this.engine.ask("analyze", fields, signal);
      this.#solved.set(unsolved ?? "", moves);
      this.state.refresh();
    });

    // The defence waits while the user steps back through moves that were played before.
    const isDefendersTurn = node.side !== this.color && node.info.legal.length > 0;
    const isDue = isOpen && isDefendersTurn && this.#isLatest(node);
    this.defence.follow(isDue && [node.position], async (signal) => {
      const solved = this.engine.ask("analyze", { position: node.position, solve: true }, signal);
      const [{ move }] = await Promise.all([solved, pause(MOVE_PAUSE, signal)]);
      if (move) await this.#make(move);
    });
  }
}
