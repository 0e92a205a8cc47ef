// The drill that poses one side's mistakes again. It changes nothing in the game.

import { mistakeMarks } from "draw/board.js";
import { sentences, t } from "draw/language.js";
import { lineText, moveLabel, rounded, signed, title } from "draw/words.js";
import { recall, retain } from "../session.js";

const PLACE_KEY = "mistakes drill";

/**
 * One side's mistakes that have a good move to find.
 * @param {import("../game.js").Game} game
 * @param {Color} color
 */
export function mistakesOf({ review }, color) {
  const own = review?.moves.filter((judged) => judged.color === color) ?? [];
  return own.filter((judged) => judged.choices?.some(({ good }) => good));
}

/** @implements {Drill} */
export class MistakesDrill {
  /** The index of the mistake that is posed. */
  #at = 0;
  /** The move that the user has tried last, or empty. */
  #tried = "";
  #isRevealed = false;

  /**
   * @param {import("../state.js").State} state
   * @param {Judgement[]} mistakes
   */
  constructor(state, mistakes) {
    this.state = state;
    this.mistakes = mistakes;
    this.mainLineKey = state.game.mainLineKey;
  }

  /**
   * The drill of the game on the board that was left without being stopped, or null.
   * @param {import("../state.js").State} state
   */
  static resumed(state) {
    const place = recall(PLACE_KEY);
    if (place?.mainLineKey !== state.game.mainLineKey) return null;
    const drill = new MistakesDrill(state, mistakesOf(state.game, place.color));
    drill.#at = place.at;
    return drill.#mistake ? drill : null;
  }

  static forgetPlace() {
    retain(PLACE_KEY, null);
  }

  get #mistake() {
    return this.mistakes[this.#at];
  }

  /** The position before the mistake. */
  get #node() {
    return this.state.game.mainLine[this.#mistake.ply - 1];
  }

  get #triedChoice() {
    return this.#mistake.choices?.find((choice) => choice.move === this.#tried);
  }

  isCurrent() {
    return this.state.game.mainLineKey === this.mainLineKey;
  }

  /** @param {number} at */
  pose(at) {
    this.#at = at;
    this.#tried = "";
    this.#isRevealed = false;
    retain(PLACE_KEY, { mainLineKey: this.mainLineKey, color: this.#mistake.color, at });
    this.state.go(this.#node);
  }

  task() {
    const place = { number: this.#at + 1, count: this.mistakes.length };
    const played = { side: title(this.#mistake.color), move: moveLabel(this.#mistake) };
    return t("mistake-task", { ...place, ...played });
  }

  feedback() {
    const { best, best_score, exact, pv = [] } = this.#mistake;
    const choice = this.#triedChoice;
    if (choice?.good) {
      const last = this.#at + 1 === this.mistakes.length && t("mistake-last");
      const right = t("mistake-right", { move: choice.move, score: signed(choice.score, exact) });
      return { text: sentences(right, last), isGood: true };
    }
    if (this.#isRevealed) {
      const answer = { move: best, score: signed(best_score, exact), line: lineText(pv) };
      return { text: t("mistake-answer", answer), isGood: true };
    }
    if (!choice) return { text: "", isGood: true };
    const text = t("mistake-wrong", {
      move: choice.move,
      loss: rounded(best_score - choice.score),
    });
    return { text, isGood: false };
  }

  buttons() {
    const isAnswered = this.#isRevealed || Boolean(this.#triedChoice?.good);
    const reveal = () => {
      this.#isRevealed = true;
      this.state.refresh();
    };
    /** @type {DrillButton[]} */
    const buttons = [];
    if (this.#at + 1 < this.mistakes.length) {
      const click = () => this.pose(this.#at + 1);
      buttons.push({ label: isAnswered ? t("next") : t("skip"), click, isPrimary: isAnswered });
    }
    if (!isAnswered && this.state.node === this.#node) {
      buttons.push({ label: t("show-me"), click: reveal });
    } else {
      buttons.push({ label: t("try-again"), click: () => this.pose(this.#at) });
    }
    return buttons;
  }

  whyNoMove() {
    return this.state.node === this.#node ? "" : t("not-current");
  }

  view() {
    if (this.state.node !== this.#node) return { legal: [] };
    if (this.#isRevealed) return mistakeMarks(this.#mistake);
    const isWrong = this.#triedChoice?.good === false;
    return { bad: isWrong ? this.#tried : this.#mistake.move };
  }

  /** @param {string} square */
  async choose(square) {
    if (this.state.node !== this.#node || !this.state.lineAfter(square)) return;
    this.#tried = square;
    if (this.#triedChoice?.good) await this.state.tryMove(square);
    else this.state.refresh();
  }
}
