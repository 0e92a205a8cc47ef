// Adds lines to a repertoire, for the coach and for the explorer.

import { t } from "draw/language.js";
import { title } from "draw/words.js";
import { notify } from "../tasks.js";

/**
 * @param {import("../engine.js").Engine} engine
 * @param {import("./due.js").Due} due
 * @param {Color} color
 * @param {(GameRecord | string)[]} games
 */
export async function addLines(engine, due, color, games) {
  const { added } = await engine.ask("add_lines", { color, games });
  due.announce();
  notify(t("lines-added", { count: added, side: title(color) }));
}
