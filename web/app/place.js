// Remembers where the page is, so that a reload or its address leads back there.

import { engineText } from "draw/translate.js";
import { recall, retain } from "./session.js";
import { notify } from "./tasks.js";

const KEY = "view";
/** Browsers limit how often the address may change, so it waits this many milliseconds. */
const ADDRESS_DELAY = 300;

/**
 * @typedef {object} Place
 * @property {string} [tab]
 * @property {Target} [target] Without one, it is the latest saved game.
 * @property {string[]} [line]
 * @property {import("./state.js").State["setup"]} [setup]
 */

/** A link carries a game after this, as any text that could be pasted. */
const LINK = "#game=";

/** @param {string} text */
export const linkTo = (text) => new URL(LINK + encodeURIComponent(text), location.href).href;

/** The text of the game that the address carries, or null. */
export function linkedText() {
  if (!location.hash.startsWith(LINK)) return null;
  const text = location.hash.slice(LINK.length);
  try {
    return decodeURIComponent(text);
  } catch {
    // A link that was cut short is handed to the engine as it is, which says what is wrong.
    return text;
  }
}

/**
 * The place that the address names.
 * @returns {Place}
 */
export function placeInAddress() {
  if (linkedText() !== null) return {};
  const [tab, name, moves] = location.hash.slice(1).split("/");
  return { tab, target: name ? { name } : undefined, line: moves?.split(".").filter(Boolean) };
}

/**
 * The place that was retained before a reload. The address may lag behind it.
 * @returns {Place | null}
 */
function placeBeforeReload() {
  const [navigation] = performance.getEntriesByType("navigation");
  const isReload = /** @type {PerformanceNavigationTiming} */ (navigation)?.type === "reload";
  return isReload ? recall(KEY) : null;
}

/**
 * The place to start at.
 * @returns {Place}
 */
export function firstPlace() {
  return placeBeforeReload() ?? placeInAddress();
}

/** The text of the game to start with, or null. A reload does not open a link a second time. */
export const firstLinkedText = () => (placeBeforeReload() ? null : linkedText());

/**
 * Goes to a place. If its game cannot be opened, a notice says why and the board stays as it is.
 * @param {import("./state.js").State} state
 * @param {import("./engine.js").Engine} engine
 * @param {Place} place
 * @param {string[]} tabs The names of all tabs.
 */
export async function goToPlace(state, engine, place, tabs) {
  const tab = tabs.find((name) => name === place.tab);
  let { target, line } = place;
  if (!target) {
    const latest = (await engine.ask("saved")).games.find((game) => game.error === undefined);
    target = latest && { name: latest.name };
    line = undefined;
  }
  if (target)
    await state.open(target, { tab, line }).catch((cause) => notify(engineText(cause.message)));
  state.setup = place.setup ?? null;
  state.openTab(tab ?? state.tab);
}

/**
 * Returns the function that notes the page's place after each change.
 * @param {import("./state.js").State} state
 */
export function placeKeeper(state) {
  let stored = "";
  let timer = 0;
  return () => {
    const { tab, game, node, setup } = state;
    const line = node.moves();
    const place = { tab, target: game.target, line, setup };
    const text = JSON.stringify(place);
    if (text === stored) return;
    stored = text;
    retain(KEY, place);
    const address = `#${tab}/${game.isSaved ? game.name : ""}/${line.join(".")}`;
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", address), ADDRESS_DELAY);
  };
}
