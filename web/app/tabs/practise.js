// The tab that offers the drills, and runs one.

import { byId, fill, html, setAttributes, write } from "draw/dom.js";
import { t } from "draw/language.js";
import { COLORS, nameOf } from "draw/words.js";
import { offerRange, onSubmit, setFields } from "../forms.js";
import { whyIllegal } from "../refusals.js";
import { LatestTask } from "../tasks.js";
import { EndgameDrill, setEndgame } from "./endgame-drill.js";
import { MistakesDrill, mistakesOf } from "./mistakes-drill.js";

const USUAL_EMPTIES = 8;

/**
 * @param {import("../state.js").State} state
 * @param {import("../engine.js").Engine} engine
 * @param {import("../reviewer.js").Reviewer} reviewer
 * @returns {import("../state.js").Tab}
 */
export function practiseTab(state, engine, reviewer) {
  const form = byId("endgame", HTMLFormElement);
  const finding = new LatestTask(engine);
  /** @type {Drill | null} */
  let drill = null;
  /** The name of the endgame whose drill the user has stopped. */
  let stoppedEndgame = "";
  /** The size of the endgame that is being looked for, or 0. */
  let wantedEmpties = 0;

  /** @param {number} empties */
  function findEndgame(empties) {
    wantedEmpties = empties;
    state.refresh();
  }

  /** @param {Drill | null} next */
  function changeDrill(next) {
    drill?.follow?.(false);
    drill = next;
  }

  function stop() {
    changeDrill(null);
    MistakesDrill.forgetPlace();
    stoppedEndgame = state.game.name;
    wantedEmpties = 0;
    state.refresh();
  }

  /**
   * The button that starts the drill of one side's mistakes.
   * @param {Color} color
   */
  function offer(color) {
    const mistakes = mistakesOf(state.game, color);
    const click = () => {
      const started = new MistakesDrill(state, mistakes);
      changeDrill(started);
      started.pose(0);
    };
    const name = nameOf(state.game.record, color);
    return html(
      "button",
      { click, disabled: mistakes.length === 0 },
      html("span", { class: `stone ${color}` }),
      t("mistakes-of", { name, count: mistakes.length }),
    );
  }

  function drawOffers() {
    const { game } = state;
    const { review } = game;
    const canReview = game.end.ply > 0 && !game.endgame;
    if (canReview) reviewer.request();
    const waiting = canReview ? t("reviewing") : t("mistakes-none-yet");
    write(byId("mistakes-state"), review ? t("mistakes-ready") : waiting);
    fill(byId("replay"), [game], () => (review ? COLORS.map(offer) : []));
  }

  /** @param {Drill} running */
  function drawDrill(running) {
    const { text, isGood } = running.feedback();
    write(byId("task"), running.task());
    write(setAttributes(byId("feedback"), { class: isGood ? "praise" : "costly" }), text);
    const buttons = [...running.buttons(), { label: t("stop"), click: stop, isPrimary: false }];
    const labels = buttons.map(({ label }) => label).join();
    fill(byId("drill-buttons"), [running, state.node, labels], () =>
      buttons.map(({ label, click, isPrimary }) =>
        html("button", { click, class: isPrimary && "primary" }, label),
      ),
    );
  }

  offerRange(form, "empties", state.about.endgames);
  setFields(form, { empties: USUAL_EMPTIES });
  onSubmit(form, async ({ empties }) => findEndgame(Number(empties)));

  return {
    update(isOpen) {
      const { endgame, name } = state.game;
      if (!drill?.isCurrent()) {
        const isEndgame = endgame && name !== stoppedEndgame;
        if (isEndgame) changeDrill(new EndgameDrill(state, engine, endgame, findEndgame));
        else changeDrill(MistakesDrill.resumed(state));
      }
      drill?.follow?.(isOpen);
      if (!isOpen) wantedEmpties = 0;
      finding.follow(wantedEmpties > 0 && [wantedEmpties], async (signal) => {
        await setEndgame(state, engine, wantedEmpties, signal);
        findEndgame(0);
      });
      if (!isOpen) return;
      byId("setting").hidden = wantedEmpties === 0;
      byId("drill").hidden = !drill;
      byId("drills").hidden = Boolean(drill);
      if (drill) drawDrill(drill);
      else drawOffers();
    },
    view: () => drill?.view() ?? {},
    refusal: (square) => drill?.whyNoMove() || whyIllegal(state.node.info, square),
    choose: (square) => (drill ? drill.choose(square) : state.tryMove(square)),
    notation: () => (drill ? "nothing" : "moves"),
  };
}
