// Starts the page: makes its parts, hands each its state and its engine, and draws them all.

import { byId, setAttributes } from "draw/dom.js";
import { t } from "draw/language.js";
import { engineText } from "draw/translate.js";
import { pairing } from "draw/words.js";
import { setUpAppearance } from "./appearance.js";
import { banner, resendEdits, showAbsence, showTrouble } from "./banner.js";
import { clocks } from "./clocks.js";
import { Due } from "./coach/due.js";
import { ignoreDoubleClicks } from "./double-clicks.js";
import { pageEngine } from "./engine.js";
import { exportDialog } from "./export.js";
import { Game, newTarget } from "./game.js";
import { GameRunner } from "./game-runner.js";
import { setUpHeadingDialog } from "./heading-dialog.js";
import { Importer } from "./importer.js";
import { listenToKeys } from "./keys.js";
import { moveTools } from "./move-tools.js";
import { networkNotice } from "./network-notice.js";
import { notation } from "./notation.js";
import { Outbox } from "./outbox.js";
import {
  firstLinkedText,
  firstPlace,
  goToPlace,
  linkedText,
  placeInAddress,
  placeKeeper,
} from "./place.js";
import { prefer, preferences } from "./preferences.js";
import { whyIllegal } from "./refusals.js";
import { Reviewer } from "./reviewer.js";
import { Stage } from "./stage.js";
import { State } from "./state.js";
import { steps } from "./steps.js";
import { analyseTab } from "./tabs/analyse.js";
import { coachTab } from "./tabs/coach.js";
import { exploreTab } from "./tabs/explore.js";
import { gamesTab } from "./tabs/games.js";
import { learnTab } from "./tabs/learn.js";
import { playTab } from "./tabs/play.js";
import { practiseTab } from "./tabs/practise.js";
import { reviewTab } from "./tabs/review.js";
import { setupTab } from "./tabs/setup.js";
import { attempt, dismissNotice, notify } from "./tasks.js";
import { loadTexts } from "./texts.js";
import { toolbar } from "./toolbar.js";

/** @typedef {import("./engine.js").Engine} Engine */

const TAB_BUTTONS = [...byId("tabs").querySelectorAll("button")];
/** The lessons are a tab that has no button among the others. */
const TAB_NAMES = [...TAB_BUTTONS.map((button) => button.dataset.tab ?? ""), "learn"];

/** @param {State} state */
function drawHeadings({ tab, game: { record } }) {
  for (const button of TAB_BUTTONS) {
    setAttributes(button, { "aria-current": button.dataset.tab === tab && "page" });
  }
  const title = record.black || record.white ? `${pairing(record)} · Outflank` : "Outflank";
  if (document.title !== title) document.title = title;
}

/**
 * Makes every part of the page, and has them drawn after each change.
 * @param {State} state
 * @param {Engine} engine
 * @param {Importer} importer
 */
function assemble(state, engine, importer) {
  const runner = new GameRunner(state, engine);
  const reviewer = new Reviewer(state, engine);
  const due = new Due(state, engine);
  /** @type {Record<string, import("./state.js").Tab>} */
  const tabs = {
    play: playTab(state, engine, runner, importer),
    analyse: analyseTab(state, engine),
    setup: setupTab(state),
    review: reviewTab(state, engine, reviewer),
    explore: exploreTab(state, engine, importer, due),
    practise: practiseTab(state, engine, reviewer),
    coach: coachTab(state, engine, importer, due),
    games: gamesTab(state, engine, importer),
    learn: learnTab(state, engine),
  };
  const openTab = () => tabs[state.isSettingUp ? "setup" : state.tab];

  const tabAndGame = () => `${state.tab} ${state.game.name}`;
  /** Why the latest square was refused, and in which tab and game. */
  let refusal = { reason: "", shownIn: "" };
  function dismissRefusal() {
    if (refusal.reason && byId("toast").textContent === refusal.reason) dismissNotice();
    refusal = { reason: "", shownIn: "" };
  }

  /**
   * Hands a square to the open tab, or says why it cannot be played.
   * @param {string} square
   */
  function chooseNow(square) {
    const tab = openTab();
    const reason = tab.refusal?.(square) ?? whyIllegal(state.node.info, square);
    dismissRefusal();
    if (!reason) return tab.choose(square);
    refusal = { reason, shownIn: tabAndGame() };
    notify(reason);
    stage.board.refuse(square);
  }

  // Each square waits for the one before it, so that no move of a quick series is lost.
  /** @type {Promise<unknown>} */
  let lastChoice = Promise.resolve();
  /** @param {string} square */
  function choose(square) {
    const choice = lastChoice.then(() => chooseNow(square));
    lastChoice = choice.catch(() => {});
    attempt(() => choice);
  }

  const stage = new Stage(state, choose);
  const stepper = steps(state);
  const tools = moveTools(state, engine);
  const commonKeys = { ...toolbar(stage.board), ...stepper.keys };

  function drawOpenTab() {
    if (refusal.shownIn !== tabAndGame()) dismissRefusal();
    const open = openTab();
    for (const [name, tab] of Object.entries(tabs)) {
      byId(`panel-${name}`).hidden = tab !== open;
      tab.update(tab === open);
    }
    stage.draw(open.view?.() ?? {});
    byId("notation").hidden = open.notation() === "nothing";
    byId("move-tools").hidden = open.notation() !== "moves and tools";
  }

  for (const button of TAB_BUTTONS) {
    button.onclick = () => {
      state.openTab(button.dataset.tab ?? "play");
      byId("content").scrollTop = 0;
    };
  }
  // Where the moves are hidden, nobody would see what Undo has changed.
  const undoKeys = () => (openTab().notation() === "nothing" ? {} : tools.keys);
  listenToKeys(() => ({ ...commonKeys, ...undoKeys(), ...openTab().keys }), choose);
  setUpHeadingDialog(state);
  setUpAppearance(state, stage.board);
  importer.listen();
  state.listeners.push(
    drawOpenTab,
    () => drawHeadings(state),
    banner(state, engine),
    networkNotice(engine),
    clocks(state, runner),
    notation(state),
    tools.draw,
    stepper.draw,
    exportDialog(state, engine, reviewer, stage),
    () => reviewer.update(),
    placeKeeper(state),
  );
}

/** @param {Outbox} outbox */
async function rescueEdits(outbox) {
  for (const fault of await outbox.rescue()) {
    notify(t("still-not-saved", { cause: engineText(fault) }));
  }
}

/**
 * Opens the games of the command line. A single game opens once, and not again in each new tab.
 * @param {State} state
 * @param {Engine} engine
 * @param {Importer} importer
 */
async function openInput(state, engine, importer) {
  const { input, started } = state.about;
  const isNew = started !== preferences().opened;
  if (input === 0 || (input === 1 && !isNew)) return;
  const found = await engine.ask("input");
  prefer({ opened: started });
  if (isNew) await importer.openGames(found, t("source-input"));
  else importer.listed = { ...found, name: t("source-input") };
}

/** @param {Engine} engine */
async function start(engine) {
  const link = firstLinkedText();
  const outbox = new Outbox(engine);
  const blank = newTarget();
  const [about, view] = await Promise.all([
    engine.ask("about"),
    outbox.send(blank, []),
    rescueEdits(outbox),
  ]);
  const state = new State(outbox, about, new Game(view, blank));
  const importer = new Importer(state, engine);
  await goToPlace(state, engine, firstPlace(), TAB_NAMES);
  await openInput(state, engine, importer);
  // A link that opened later would take the user out of whatever tab they had gone to meanwhile.
  if (link !== null) await attempt(() => importer.openText(link));
  assemble(state, engine, importer);
  window.onhashchange = () => {
    const text = linkedText();
    if (text !== null) attempt(() => importer.openText(text));
    else attempt(() => goToPlace(state, engine, placeInAddress(), TAB_NAMES));
  };
  // Another browser may have changed the game while this page was hidden.
  document.onvisibilitychange = () => {
    if (!document.hidden) attempt(() => state.reload());
    state.refresh();
  };
  state.refresh();
  return state;
}

const engine = pageEngine();
/** @type {State | undefined} */
let state;
let isStarting = false;

async function onConnectionChange() {
  if (!state) {
    if (!engine.isOnline) return showAbsence(engine, t("engine-is-away"));
    showTrouble("");
    // An engine may change its network while the page starts, which must not start it twice.
    if (isStarting) return;
    isStarting = true;
    try {
      state = await start(engine);
    } finally {
      isStarting = false;
    }
    return;
  }
  state.refresh();
  if (!engine.isOnline) return;
  await resendEdits(state);
  await rescueEdits(state.outbox);
  state.about = await engine.ask("about");
  await state.reload();
}

await loadTexts();
ignoreDoubleClicks();
if (engine.isInBrowser) showAbsence(engine, "");
engine.connect(() => attempt(onConnectionChange));
