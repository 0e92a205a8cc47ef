// Makes the coach's pages.

import { repertoirePage } from "./repertoire.js";
import { Season } from "./season.js";
import { seasonPage } from "./season-page.js";
import { trainingPage } from "./training.js";

/**
 * @param {import("../state.js").State} state
 * @param {import("../engine.js").Engine} engine
 * @param {import("../importer.js").Importer} importer
 * @param {import("./due.js").Due} due
 * @param {(name: string) => void} open Shows the page of this name.
 * @returns {Record<string, import("../state.js").CoachPage>}
 */
export function coachPages(state, engine, importer, due, open) {
  const season = new Season(state, engine, importer, due);
  return {
    training: trainingPage(state, engine, due),
    season: seasonPage(state, engine, season, due, open),
    repertoire: repertoirePage(state, engine, importer, season, due),
  };
}
