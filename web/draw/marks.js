// What is drawn on top of a square: values, dots, rings and the numbers of a line.

import { svg } from "draw/dom.js";
import { t } from "draw/language.js";
import { signed } from "draw/words.js";

/**
 * @typedef {object} Value
 * @property {string} move
 * @property {string} text
 * @property {"estimate" | "proof" | "book" | "firm" | "drawn" | "share"} kind
 * @property {boolean} best
 *
 * All that a square shows.
 * @typedef {object} Square
 * @property {string} name
 * @property {string} symbol `X`, `O` or `-`.
 * @property {boolean} isLegal
 * @property {boolean} isLast
 * @property {"good" | "bad" | null} ring
 * @property {Value} [value]
 * @property {boolean} showsLine Whether the board numbers a line, in place of the values.
 * @property {number} step Its number in that line, or 0.
 * @property {"X" | "O"} mover Who would play here.
 */

const GOLD = "#ffd166";
const RED = "#ff6b5b";
/** The colours of the plates, for the kinds of value that have one. */
const PLATES = {
  proof: "#6a3a9e",
  book: "#2b62b8",
  firm: "#173a75",
  drawn: "#173a75",
  estimate: "",
  share: "",
};
/** The outline of a firm value's plate. */
const FIRM_EDGE = "#a9c8ff";
const KINDS = {
  estimate: "value-estimate",
  proof: "value-proof",
  book: "value-book",
  firm: "value-firm",
  drawn: "value-drawn",
  share: "value-share",
};

/** @param {Value["kind"]} kind */
export const kindText = (kind) => t(KINDS[kind]);

/**
 * How a move's value is written, and what it rests on.
 * @param {{ score: number, book?: boolean, firm?: boolean }} scored
 * @param {boolean} exact Whether the values that are not the book's are proven.
 * @returns {Pick<Value, "text" | "kind">}
 */
export function describeValue({ score, book, firm }, exact) {
  if (firm && score === 0) return { text: "=", kind: "drawn" };
  if (firm) return { text: signed(score, true), kind: "firm" };
  return { text: signed(score, exact), kind: book ? "book" : exact ? "proof" : "estimate" };
}

/**
 * @param {string} text
 * @param {import("draw/dom.js").Attributes} attributes
 */
export const caption = (text, attributes) =>
  svg("text", { "text-anchor": "middle", dy: "0.35em", ...attributes }, text);

/**
 * The colour of a plate's outline, or false if it has none.
 * @param {Value["kind"]} kind
 * @param {boolean} isBold
 */
function outlineOf(kind, isBold) {
  if (isBold && PLATES[kind] !== "") return "#fff";
  return (kind === "firm" || kind === "drawn") && FIRM_EDGE;
}

/**
 * @param {Value} value
 * @param {boolean} isBold
 */
function plate({ text, kind, best }, isBold) {
  const fill = PLATES[kind] || (isBold ? "#000" : "none");
  const shape = { x: -41, y: -24, width: 82, height: 48, rx: kind === "proof" ? 24 : 7, fill };
  const type = { "font-size": text.length > 4 ? 25 : 31, "font-weight": best ? 800 : 550 };
  const stroke = outlineOf(kind, isBold);
  return svg(
    "g",
    { class: `value ${kind}` },
    svg("rect", { ...shape, stroke, "stroke-width": 3 }),
    caption(text, { ...type, fill: best ? GOLD : "#fff" }),
  );
}

/**
 * A dark edge keeps a ring visible on every surface.
 * @param {"good" | "bad"} kind
 * @param {number} width
 */
function ring(kind, width) {
  const circle = { r: 48 - width / 2, fill: "none" };
  const stroke = kind === "good" ? GOLD : RED;
  return [
    svg("circle", { ...circle, stroke: "#000", opacity: 0.45, "stroke-width": width + 4 }),
    svg("circle", { ...circle, class: kind, stroke, "stroke-width": width }),
  ];
}

/** The cross on a square that cannot be played. */
export function cross() {
  const path = { d: "M-19-19 19 19M19-19-19 19", "stroke-linecap": "round" };
  return svg(
    "g",
    { class: "refused" },
    svg("path", { ...path, stroke: "#000", opacity: 0.55, "stroke-width": 16 }),
    svg("path", { ...path, stroke: RED, "stroke-width": 10 }),
  );
}

/**
 * @param {Square} square
 * @param {string} fill The paint of the mover's discs.
 * @param {boolean} isBold
 */
export function marksOf(square, fill, isBold) {
  const { step, value } = square;
  const marks = [];
  if (step > 0) {
    const ink = square.mover === "X" ? "#fff" : "#111";
    const number = caption(`${step}`, { "font-size": 34, "font-weight": 700, fill: ink });
    marks.push(svg("g", { class: "step" }, svg("circle", { r: 32, fill, opacity: 0.72 }), number));
  } else if (value && !square.showsLine) {
    marks.push(plate(value, isBold));
  } else if (square.isLegal) {
    const size = isBold ? { r: 14 } : { r: 11, opacity: 0.6 };
    marks.push(svg("circle", { class: "dot", fill, ...size }));
  }
  if (square.isLast) marks.push(svg("circle", { class: "last", r: isBold ? 13 : 8, fill: RED }));
  if (square.ring) marks.push(...ring(square.ring, value || step > 0 ? 6 : 12));
  return marks;
}

/**
 * What a screen reader says of a square.
 * @param {Square} square
 */
export function labelOf({ name, symbol, isLegal, isLast, value, ring }) {
  const empty = isLegal ? "square-legal" : "square-empty";
  const facts = [
    name,
    t({ X: "square-black", O: "square-white" }[symbol] ?? empty),
    isLast && t("square-last"),
    value && `${value.text} ${kindText(value.kind)}`,
    ring && t(ring === "good" ? "square-good" : "square-bad"),
  ];
  return facts.filter(Boolean).join(", ");
}
