// Games as the rows of a list, and searching such a list.

import { html } from "draw/dom.js";
import { language, t } from "draw/language.js";
import { storedName } from "draw/translate.js";
import { pairing, signed } from "draw/words.js";
import { attempt } from "./tasks.js";

/** @typedef {Heading & { moves: string[] }} ListedGame */

/**
 * @param {Heading} game
 * @param {() => Promise<unknown>} open
 * @param {string} more What to say after its event and date.
 */
export function gameRow(game, open, more = "") {
  const about = [storedName(game.event), game.date, more].filter(Boolean).join(" · ");
  const result = game.result === null ? "" : signed(game.result, true);
  return html(
    "button",
    { class: "row", click: () => attempt(open) },
    html(
      "span",
      { class: "rest" },
      html("span", {}, pairing(game)),
      html("span", { class: "soft" }, about),
    ),
    html("b", { title: t("black-margin") }, result),
  );
}

/** @param {ListedGame} game */
const squaresOf = (game) => game.moves.filter((move) => move !== "pass");

/**
 * The length of a game in words. Players do not count passes.
 * @param {ListedGame} game
 */
export const lengthOf = (game) => t("move-count", { count: squaresOf(game).length });

/** @param {string} text */
const withoutAccents = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** @type {WeakMap<ListedGame, { language: string, heading: string, transcript: string }>} */
const searchTexts = new WeakMap();

/** @param {ListedGame} game */
function searchTextsOf(game) {
  const known = searchTexts.get(game);
  if (known?.language === language()) return known;
  const names = [game.black, game.white, game.event].map(storedName);
  const texts = {
    language: language(),
    heading: withoutAccents([...names, game.date].join(" ")),
    transcript: squaresOf(game).join(""),
  };
  searchTexts.set(game, texts);
  return texts;
}

/**
 * Returns the test of whether a game matches a search. A search that consists of moves finds the
 * games that have them in a row. Otherwise each word must be in the names, the event or the date.
 * @param {string} search
 * @returns {(game: ListedGame) => boolean}
 */
export function matcher(search) {
  const text = withoutAccents(search);
  const words = text.split(/[\s,]+/);
  const squares = text.replace(/pass|\b\d+\.|[\s,.-]/g, "");
  const isMoves = /^([a-h][1-8])+[a-h]?$/.test(squares);
  return (game) => {
    const { heading, transcript } = searchTextsOf(game);
    if (isMoves && transcript.includes(squares)) return true;
    return words.every((word) => heading.includes(word));
  };
}
