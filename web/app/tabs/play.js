// The tab in which a game is played. The engine keeps its rules, and this only shows and asks.

import { byId, setAttributes, write } from "draw/dom.js";
import { t } from "draw/language.js";
import { nameOf, opposite } from "draw/words.js";
import { ClosingCount } from "../closing-count.js";
import { Unanswered } from "../engine.js";
import { onSubmit } from "../forms.js";
import { whyIllegal } from "../refusals.js";
import { matchText, winnerText } from "../results.js";
import { recall, retain } from "../session.js";
import { attempt, LatestTask } from "../tasks.js";
import { Values } from "../values.js";
import { drawOpening } from "../xot.js";
import { NewGameForm, today } from "./new-game.js";

/** The latest unfinished game's name is retained, since a drill may replace it on the board. */
const UNFINISHED_KEY = "unfinished game";

/**
 * @param {import("../state.js").State} state
 * @param {import("../engine.js").Engine} engine
 * @param {import("../game-runner.js").GameRunner} runner
 * @param {import("../importer.js").Importer} importer
 * @returns {import("../state.js").Tab}
 */
export function playTab(state, engine, runner, importer) {
  const form = new NewGameForm(state, importer);
  const hints = new Values(state, engine, { move_time: 1 });
  const resignDialog = byId("resign-dialog", HTMLDialogElement);
  const count = new ClosingCount(state, byId("play-tally"));
  const checkingUnfinished = new LatestTask(engine);
  let wantsHints = false;
  /** The name of the game over which the user has opened the form, or empty. */
  let formOver = "";

  const showsForm = () => !state.game.play || formOver === state.game.name;
  const isRunningHere = () => runner.holder === "here";

  /** Whether a person is to move in the position on the board, in a game that can go on here. */
  function isPersonsTurn() {
    const { game, node } = state;
    const turn = game.play?.turn;
    const canGoOn = runner.holder !== "elsewhere" && !game.isDiscarded;
    return Boolean(turn && game.play?.humans[turn]) && node === game.end && canGoOn;
  }

  /**
   * @param {Target} target
   * @param {Setup} setup
   */
  async function start(target, setup) {
    runner.expect(target.name);
    await state.open(target, { tab: "play", edits: [{ do: "start", setup }] });
  }

  async function startWithChoices() {
    const { target, setup } = form.choices();
    // This fails with the nearest names if the archive has no such player.
    if (setup.opens_like) await engine.ask("explore", { player: setup.opens_like, depth: 1 });
    await start(target, setup);
  }

  /** @type {Promise<void> | null} */
  let starting = null;
  /** A move that is made while the game is still starting belongs to it, and starts no other. */
  function startFromForm() {
    starting ??= startWithChoices().finally(() => {
      starting = null;
    });
    return starting;
  }

  async function startNextGame() {
    await state.editsAnswered;
    const next = state.game.play?.next;
    if (!next) return;
    const game = { ...next.game, date: today() };
    const startsPair = (next.setup.margins?.length ?? 0) % 2 === 0;
    if (next.setup.listed && startsPair) game.moves = drawOpening();
    await start({ name: next.name, game }, next.setup);
  }

  /** @param {string} move */
  async function play(move) {
    const line = state.lineAfter(move);
    if (!line || !isPersonsTurn()) return;
    if (runner.holder === "nowhere") await runner.take();
    await state.send([{ do: "play", line }]);
  }

  function takeBack() {
    const { game } = state;
    if (!game.play?.can_take_back || !isRunningHere()) return;
    state.go(game.end);
    attempt(() => state.send([{ do: "take_back", line: game.end.moves() }]));
  }

  function noteUnfinishedGame() {
    const { play, name, isDiscarded } = state.game;
    if (play?.turn && !isDiscarded) retain(UNFINISHED_KEY, name);
    else if (name === recall(UNFINISHED_KEY)) retain(UNFINISHED_KEY, null);
  }

  /** The game may have been finished, discarded or deleted while another one was on the board. */
  async function forgetGameIfOver() {
    const name = recall(UNFINISHED_KEY);
    const view = await state.outbox.send({ name }, []).catch((cause) => {
      if (cause instanceof Unanswered) throw cause;
    });
    if ((view?.play?.turn && !view.discarded) || name !== recall(UNFINISHED_KEY)) return;
    retain(UNFINISHED_KEY, null);
    state.refresh();
  }

  function toggleHints() {
    wantsHints = !wantsHints;
    state.refresh();
  }

  /** @param {string} name */
  function showFormOver(name) {
    formOver = name;
    state.refresh();
  }

  /** @param {PlayView} play */
  function headline(play) {
    const { game, node } = state;
    if (!play.turn) return winnerText(game.record, play);
    if (runner.holder === "elsewhere") return t("in-another-tab");
    if (runner.holder === "nowhere" || !engine.isOnline) return t("paused");
    if (!play.humans[play.turn]) return t("thinking");
    if (node !== game.end) return t("not-current");
    const isAgainstComputer = !play.humans[opposite(play.turn)];
    if (isAgainstComputer) return t("your-move");
    return t("to-move", { side: nameOf(game.record, play.turn) });
  }

  /** @param {PlayView} play */
  function drawGame(play) {
    const { game, node } = state;
    const isLive = play.turn !== null;
    const isWaiting = runner.holder === "elsewhere" || runner.holder === "nowhere";
    write(byId("play-state"), headline(play));
    write(byId("match-score"), play.match ? matchText(game.record, play.match) : "");
    const canTakeBack = play.can_take_back && isRunningHere();
    setAttributes(byId("take-back"), { hidden: !isLive, disabled: !canTakeBack });
    setAttributes(byId("hint"), { hidden: !isLive, "aria-pressed": `${wantsHints}` });
    setAttributes(byId("resign"), { hidden: !isLive, disabled: !isRunningHere() });
    byId("resume").hidden = !isLive || !isWaiting || game.isDiscarded || !engine.isOnline;
    write(byId("resume"), runner.holder === "elsewhere" ? t("play-here") : t("go-on"));
    byId("to-game").hidden = !isLive || node === game.end;
    byId("next-game").hidden = !play.next;
    byId("to-review").hidden = isLive;
    byId("hint-legend").hidden = !isLive || !wantsHints;
    const margin = game.end.info.result;
    count.show(margin === null ? null : { node: game.end, margin });
  }

  /** Why no move at all can be played now, or empty. */
  function whyNoMove() {
    const { game, node } = state;
    if (showsForm())
      return !game.play && form.startsWithMoveOnBoard() ? "" : t("illegal-press-start");
    if (isPersonsTurn()) return "";
    if (!game.play?.turn) return t("illegal-game-over");
    if (game.isDiscarded) return t("is-discarded");
    if (runner.holder === "elsewhere") return t("in-another-tab");
    return t(node === game.end ? "illegal-not-your-turn" : "not-current");
  }

  onSubmit(form.element, startFromForm);
  byId("new-game").onclick = () => showFormOver(state.game.name);
  byId("keep-game").onclick = () => showFormOver("");
  byId("to-unfinished-game").onclick = () =>
    attempt(() => state.open({ name: recall(UNFINISHED_KEY) }, { tab: "play" }));
  byId("take-back").onclick = takeBack;
  byId("hint").onclick = toggleHints;
  byId("to-review").onclick = () => state.openTab("review");
  byId("to-game").onclick = () => state.go(state.game.end);
  byId("resume").onclick = () => attempt(() => runner.take());
  byId("resign").onclick = () => resignDialog.showModal();
  byId("confirm-resign").onclick = () => {
    state.go(state.game.end);
    attempt(() => state.send([{ do: "resign" }]));
  };
  byId("next-game").onclick = () => attempt(startNextGame);

  return {
    update(isOpen) {
      if (formOver !== state.game.name) formOver = "";
      noteUnfinishedGame();
      const isPlaying = isOpen && !showsForm();
      runner.update(isPlaying);
      hints.follow(isPlaying && wantsHints && isPersonsTurn());
      if (!isRunningHere()) resignDialog.close();
      if (!isPlaying) count.hide();
      const offersUnfinished = isOpen && !state.game.play && recall(UNFINISHED_KEY) !== null;
      checkingUnfinished.follow(offersUnfinished && [state.changes], forgetGameIfOver);
      if (!isOpen) return;
      form.element.hidden = isPlaying;
      if (!isPlaying) form.draw();
      byId("playing").hidden = !isPlaying;
      byId("keep-game").hidden = !state.game.play;
      byId("to-unfinished-game").hidden = !offersUnfinished;
      if (isPlaying && state.game.play) drawGame(state.game.play);
    },
    view() {
      if (whyNoMove()) return { legal: [], ...count.view() };
      return wantsHints && !showsForm() ? hints.view() : {};
    },
    refusal: (square) => whyNoMove() || whyIllegal(state.node.info, square),
    async choose(square) {
      if (!state.lineAfter(square)) return;
      if (!showsForm()) return play(square);
      if (form.element.reportValidity()) {
        await startFromForm();
        await play(square);
      }
    },
    notation: () => (showsForm() ? "nothing" : "moves"),
    keys: { u: takeBack, i: toggleHints },
  };
}
