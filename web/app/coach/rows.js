// The rows of the coach's lists and charts.

import { html } from "draw/dom.js";
import { t } from "draw/language.js";
import { rounded, title } from "draw/words.js";
import { attempt } from "../tasks.js";

/** @typedef {import("draw/dom.js").Child} Child */

/** The field and the message of each phase. */
const PHASES = /** @type {const} */ ([
  ["opening_loss", "phase-opening"],
  ["midgame_loss", "phase-midgame"],
  ["endgame_loss", "phase-endgame"],
]);

/** @param {Color} color */
export const stone = (color) =>
  html("span", { class: `stone ${color}`, role: "img", "aria-label": title(color) });

/**
 * A row that leads somewhere, with a line of small text below its own.
 * @param {Child[]} text
 * @param {string} detail
 * @param {string} figure
 * @param {() => Promise<unknown>} go
 */
export function linkRow(text, detail, figure, go) {
  const lines = [html("span", {}, ...text), detail && html("span", { class: "soft" }, detail)];
  const parts = [html("span", { class: "rest" }, ...lines), html("b", {}, figure)];
  return html("button", { class: "row", click: () => attempt(go) }, ...parts);
}

/**
 * A list under a heading.
 * @param {string} heading
 * @param {Child[]} rows
 * @param {string} ifEmpty What stands there in place of the rows if there are none.
 */
export function section(heading, rows, ifEmpty) {
  const content = rows.length > 0 ? rows : [html("p", { class: "soft" }, ifEmpty)];
  return html("section", { class: "list" }, html("h2", {}, heading), ...content);
}

/**
 * Names the colours of the bars, each with the discs of its phase.
 * @param {PhaseLosses} losses
 */
export function legend(losses) {
  const entry = (/** @type {(typeof PHASES)[number]} */ [field, name]) =>
    html("span", {}, html("i", { class: name }), `${t(name)} ${rounded(losses[field] ?? 0)}`);
  return html("p", { class: "phases" }, ...PHASES.map(entry));
}

/**
 * What a row of a chart holds: a label, a bar with a part for each phase, and the sum.
 * @param {Child[]} label
 * @param {PhaseLosses} losses
 * @param {number} largest The loss whose bar has the full width.
 */
export function barParts(label, losses, largest) {
  const parts = PHASES.map(([field, name]) => {
    const part = html("i", { class: name });
    part.style.width = `${(100 * (losses[field] ?? 0)) / Math.max(1, largest)}%`;
    return part;
  });
  const words = PHASES.map(([field, name]) => `${t(name)} ${rounded(losses[field] ?? 0)}`).join(
    ", ",
  );
  return [
    html("span", { class: "label" }, ...label),
    html("span", { class: "bar", role: "img", title: words, "aria-label": words }, ...parts),
    html("b", {}, `${Math.round(losses.loss)}`),
  ];
}
