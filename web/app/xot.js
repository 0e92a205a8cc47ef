// The user's own list of openings for XOT starts. The browser keeps it.

import { t } from "draw/language.js";
import { PageError } from "./tasks.js";

const KEY = "xot openings";
const USUAL_START = `${"-".repeat(27)}OX------XO${"-".repeat(27)} X`;

/** The openings, each as its moves with spaces between them. */
export const listedOpenings = () => localStorage.getItem(KEY)?.split("\n") ?? [];

/** @param {Games} found What a file holds. It is refused whole if any of it is no opening. */
export function keepOpenings({ games, errors }) {
  if (errors.length > 0) throw new Error(errors[0]);
  const isOpening = (/** @type {GameRecord} */ game) =>
    game.start === USUAL_START && game.moves.length > 0 && game.result === null;
  const number = games.findIndex((game) => !isOpening(game)) + 1;
  if (number > 0) throw new PageError(t("xot-no-opening", { number }));
  localStorage.setItem(KEY, games.map((game) => game.moves.join(" ")).join("\n"));
}

/** The moves of a random opening of the list. */
export function drawOpening() {
  const openings = listedOpenings();
  if (openings.length === 0) throw new PageError(t("xot-no-list"));
  return openings[Math.floor(Math.random() * openings.length)].split(" ");
}
