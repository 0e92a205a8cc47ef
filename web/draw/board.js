// Draws a board. It knows no rules: it shows the discs, moves and values that it is given.
//
// Its colours are attributes and not CSS, so that the element can be exported as a picture.

import { Disc, wantsLessMotion } from "draw/disc.js";
import { setAttributes, svg } from "draw/dom.js";
import { language, localize } from "draw/language.js";
import { caption, cross, describeValue, labelOf, marksOf } from "draw/marks.js";
import { CELL, emptyBoard, STYLES } from "draw/styles.js";

/**
 * @typedef {import("draw/marks.js").Value} Value
 *
 * @typedef {object} View
 * @property {string} board 64 of `X`, `O` and `-`, from a1.
 * @property {Color} [side] The side to move.
 * @property {string[]} [legal]
 * @property {string} [last] The square of the latest move.
 * @property {Value[]} [values]
 * @property {string} [good] A square to ring in gold.
 * @property {string} [bad] A square to ring in red.
 * @property {string[]} [line] Moves to number, in place of the values.
 * @property {number} [counted] Only the first so many discs of each colour are lit.
 *
 * @typedef {{ turns: number, mirrored: boolean }} Orientation
 */

/** The widths of the rim with and without its labels, in the units of the drawing. */
const RIM = 38;
const THIN_RIM = 8;
/** Each disc of a line starts to turn this many milliseconds after the one before it. */
const STAGGER = 60;
/** How long the cross on a refused square stays, in milliseconds. */
const REFUSAL = 900;
/** The opacity of a disc that has not been counted yet. */
const UNCOUNTED = 0.28;
/** How many moves of a line are numbered on the board. */
const NUMBERED_MOVES = 10;

/** The names of the squares, from a1 along the rows. */
export const SQUARES = Array.from({ length: 64 }, (_, at) => "abcdefgh"[at % 8] + (1 + (at >> 3)));

/** Each board numbers its gradients, since their ids are shared by the whole page. */
let boardsMade = 0;

/** @param {string} board */
export const countDiscs = (board) => ({
  black: board.split("X").length - 1,
  white: board.split("O").length - 1,
});

/**
 * The values of moves as the board shows them. The highest is marked.
 * @param {{ move: string, score: number, book?: boolean, firm?: boolean }[]} moves
 * @param {boolean} exact
 * @returns {Value[]}
 */
export function valuesOf(moves, exact) {
  const top = Math.max(...moves.map((it) => it.score));
  return moves.map((it) => ({
    move: it.move,
    ...describeValue(it, exact),
    best: it.score === top,
  }));
}

/**
 * What to draw on the position before a costly move.
 * @param {Judgement} judged
 * @returns {Partial<View>}
 */
export function mistakeMarks({ move, best, book, exact, choices = [] }) {
  // The judgement's own `book` is about the played move and the best one.
  const isBook = (/** @type {string} */ choice) => book && [move, best].includes(choice);
  const moves = choices.map((choice) => ({ book: isBook(choice.move), ...choice }));
  return { bad: move, good: best, values: valuesOf(moves, exact) };
}

/**
 * What a view shows on the square of this index.
 * @param {View} view
 * @param {number} at
 * @returns {import("draw/marks.js").Square}
 */
function squareIn(view, at) {
  const name = SQUARES[at];
  const line = view.line ?? [];
  const numbered = line.filter((it) => it !== "pass").slice(0, NUMBERED_MOVES);
  const step = numbered.indexOf(name) + 1;
  const isMovers = step === 0 || line.indexOf(name) % 2 === 0;
  return {
    name,
    symbol: view.board[at],
    isLegal: view.legal?.includes(name) ?? false,
    isLast: view.last === name,
    ring: (view.good === name && "good") || (view.bad === name && "bad") || null,
    value: view.values?.find((it) => it.move === name),
    showsLine: line.length > 0,
    step,
    mover: (view.side === "black") === isMovers ? "X" : "O",
  };
}

export class Board {
  #id = `board${boardsMade++}`;
  #rim;
  #ground = svg("g");
  #labels = svg("g", { "font-size": 21, "font-weight": 600, "aria-hidden": "true" });
  /** @type {View} */
  #view = { board: "-".repeat(SQUARES.length) };
  /** @type {Orientation} */
  #orientation = { turns: 0, mirrored: false };
  style = STYLES.felt;

  cells = SQUARES.map((square) => {
    const disc = new Disc();
    const marks = svg("g");
    const box = { x: -CELL / 2, y: -CELL / 2, width: CELL, height: CELL };
    const area = svg("rect", { class: "area", ...box, fill: "#fff", "fill-opacity": 0 });
    const element = svg("g", { "data-square": square }, area, disc.element, marks);
    // The key stands for all that the marks were last built from.
    return { square, disc, marks, element, key: "" };
  });

  rows = [0, 1, 2, 3, 4, 5, 6, 7].map((row) =>
    svg("g", {}, ...this.cells.slice(8 * row, 8 * row + 8).map((cell) => cell.element)),
  );

  /** @param {boolean} labelled Whether it has a rim with the letters and numbers. */
  constructor(labelled = true) {
    this.#rim = labelled ? RIM : THIN_RIM;
    const whole = 8 * CELL + 2 * this.#rim;
    const attributes = {
      class: "board",
      role: "img",
      "data-label": "board",
      viewBox: `${-this.#rim} ${-this.#rim} ${whole} ${whole}`,
      "font-family": "Inter, system-ui, sans-serif",
    };
    const parts = [this.#ground, labelled && this.#labels, ...this.rows];
    this.element = localize(svg("svg", attributes, ...parts));
    this.orient(this.#orientation);
    this.restyle(this.style);
  }

  /** @param {import("draw/styles.js").Style} style */
  restyle(style) {
    this.style = style;
    this.#ground.replaceChildren(emptyBoard(style, this.#rim, this.#id));
    setAttributes(this.#labels, { fill: style.label });
    for (const [at, cell] of this.cells.entries()) {
      cell.disc.show(this.#paintOf(this.#view.board[at]));
      cell.key = "";
    }
    this.show(this.#view);
  }

  /**
   * The column and row in which the square of this index is drawn.
   * @param {number} index
   */
  place(index) {
    let [x, y] = [index % 8, index >> 3];
    for (let turn = 0; turn < this.#orientation.turns % 4; turn++) [x, y] = [7 - y, x];
    return [this.#orientation.mirrored ? 7 - x : x, y];
  }

  /** @param {Orientation} orientation */
  orient(orientation) {
    this.#orientation = orientation;
    // After a quarter turn the digits run along the top, and the letters down the side.
    const across = orientation.turns % 2;
    this.#labels.replaceChildren();
    this.cells.forEach(({ element, square }, index) => {
      const [x, y] = this.place(index).map((at) => (at + 0.5) * CELL);
      element.setAttribute("transform", `translate(${x} ${y})`);
      if (y < CELL) this.#labels.append(caption(square[across], { x, y: -RIM / 2 }));
      if (x < CELL) this.#labels.append(caption(square[1 - across], { x: -RIM / 2, y }));
    });
  }

  /** @param {View} view */
  show(view) {
    const before = this.#view.board;
    this.#view = view;
    const added = SQUARES.flatMap((_, at) =>
      before[at] === "-" && view.board[at] !== "-" ? at : [],
    );
    const isMove = added.length === 1 && SQUARES[added[0]] === view.last;
    const animates = isMove && !wantsLessMotion();
    /** @type {Record<string, number>} */
    const seen = { X: 0, O: 0, "-": 0 };
    this.cells.forEach(({ disc }, at) => {
      const symbol = view.board[at];
      const isUncounted = ++seen[symbol] > (view.counted ?? Infinity);
      setAttributes(disc.element, { opacity: isUncounted && UNCOUNTED });
      this.#mark(at, squareIn(view, at));
      if (before[at] === symbol) return;
      disc.show(this.#paintOf(symbol));
      if (animates) this.#animate(at, added[0], before[at]);
    });
  }

  /**
   * Crosses a square out for a moment.
   * @param {string} square
   */
  refuse(square) {
    const mark = cross();
    this.cells[SQUARES.indexOf(square)]?.element.append(mark);
    setTimeout(() => mark.remove(), REFUSAL);
  }

  /** @param {string} symbol */
  #fillOf(symbol) {
    return `url(#${this.#id}${symbol})`;
  }

  /** @param {string} symbol */
  #paintOf(symbol) {
    return symbol === "-" ? null : { ...this.style.faces[symbol], fill: this.#fillOf(symbol) };
  }

  /**
   * Turns a disc over, away from the move. The further it is from the move, the later it turns.
   * @param {number} at The index of its square.
   * @param {number} origin The index of the move's square.
   * @param {string} was What was on its square before.
   */
  #animate(at, origin, was) {
    const { disc } = this.cells[at];
    if (at === origin) disc.land();
    const from = this.#paintOf(was);
    const to = this.#paintOf(this.#view.board[at]);
    if (!from || !to) return;
    const [dx, dy] = this.place(at).map((part, axis) => part - this.place(origin)[axis]);
    const direction = (180 / Math.PI) * Math.atan2(dy, dx);
    disc.turnOver(from, to, direction, STAGGER * Math.max(Math.abs(dx), Math.abs(dy)));
  }

  /**
   * Draws what lies on top of a square, and labels it for screen readers.
   * @param {number} at
   * @param {import("draw/marks.js").Square} square
   */
  #mark(at, square) {
    const cell = this.cells[at];
    const key = JSON.stringify([square, language()]);
    if (key === cell.key) return;
    cell.key = key;
    const isBold = this.style.isBold ?? false;
    cell.marks.replaceChildren(...marksOf(square, this.#fillOf(square.mover), isBold));
    setAttributes(cell.element, {
      class: square.isLegal && "legal",
      "aria-label": labelOf(square),
    });
  }
}
